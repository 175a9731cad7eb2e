#include "runner/watch.hpp"

#include <gtest/gtest.h>

namespace tailwave {
namespace {

struct Watched {
  double share = 0;
  int probes = 0;
};

/// 31 rounds of 2 ms. From `first` to `last`, another process takes half the GPU, and they take 40.
Watched watch(int first, int last) {
  Watched watched;
  bool loaded = false;
  DisturbanceWatch watch([&] {
    ++watched.probes;
    return loaded ? 0.5 : 0;
  });
  for (int round = 1; round <= 31; ++round) {
    loaded = round >= first && round <= last;
    watch.after_round(loaded ? 40'000'000 : 2'000'000);
  }
  watched.share = watch.foreign_share();
  return watched;
}

TEST(DisturbanceWatch, SeldomLooksAtAQuietGpu) {
  EXPECT_EQ(watch(0, 0).share, 0);
  EXPECT_EQ(watch(0, 0).probes, 3);
}

TEST(DisturbanceWatch, FindsEveryLoadThatHoldsTheMedianRoundAndNoOther) {
  for (int first = 1; first <= 31; ++first) {
    for (int last = first; last <= 31; ++last) {
      EXPECT_EQ(watch(first, last).share, last - first + 1 >= 16 ? 0.5 : 0) << first << '-' << last;
    }
  }
}

}  // namespace
}  // namespace tailwave
