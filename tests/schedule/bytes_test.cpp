#include "schedule/bytes.hpp"

#include <gtest/gtest.h>

#include <bitset>
#include <random>

namespace tailwave {
namespace {

using Model = std::bitset<2048>;

Model model_of(const Bytes& bytes) {
  Model model;
  for (const Lines& lines : bytes) {
    for (Address byte = lines.begin; byte < lines.end; ++byte) {
      model[byte] = ((lines.mask >> (byte % line_bytes)) & 1) != 0;
    }
  }
  return model;
}

/// Byte by byte, which gives the one form that a set can have.
Bytes from_model(const Model& model) {
  Bytes bytes;
  for (Address byte = 0; byte < model.size(); ++byte) {
    append(bytes, Extent{byte, byte + (model[byte] ? 1 : 0)});
  }
  return bytes;
}

Model random_model(std::mt19937& random) {
  Model model;
  for (auto parts = random() % 4; parts > 0; --parts) {
    const std::size_t begin = random() % 1000;
    const std::size_t end = begin + (random() % 500);
    const std::size_t stride = 1 + (random() % 4);
    for (std::size_t byte = begin; byte < end; byte += stride) {
      model.set(byte);
    }
  }
  return model;
}

TEST(Bytes, BehaveAsSets) {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    const Model a = random_model(random);
    const Model b = random_model(random);
    const Bytes x = from_model(a);
    const Bytes y = from_model(b);
    ASSERT_EQ(model_of(x), a);
    EXPECT_EQ(x | y, from_model(a | b));
    EXPECT_EQ(x & y, from_model(a & b));
    EXPECT_EQ(x - y, from_model(a & ~b));
    EXPECT_EQ(count(x), a.count());
    const Address distance = random() % 400;
    EXPECT_EQ(shifted(x, distance), from_model(a << distance));
    EXPECT_EQ(shifted(shifted(x, distance), -distance), x);
  }
}

TEST(Bytes, KeepALongStretchOrAChannelSmall) {
  const Extent stretch{1001, Address{1} << 40};
  EXPECT_EQ(bytes_of(stretch).size(), 2U);
  EXPECT_EQ(hull(bytes_of(stretch)), stretch);
  Bytes channel;
  for (Address byte = 2; byte < 64'000; byte += 4) {
    append(channel, Extent{byte, byte + 1});
  }
  EXPECT_EQ(channel.size(), 1U);
}

}  // namespace
}  // namespace tailwave
