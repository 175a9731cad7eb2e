#include "base/quantity.hpp"

#include <gmock/gmock.h>

#include "tailwave/error.hpp"

namespace tailwave {
namespace {

using ::testing::ElementsAre;

TEST(Numbers, AreReadAsUsersTypeThem) {
  for (const char* million : {"1000000", "1_000_000", "1e6", "1M", "1000k", " 1 M ", "10^6"}) {
    EXPECT_EQ(parse_number(million), 1e6) << million;
  }
  EXPECT_EQ(parse_number("1Mi"), parse_number("2^20"));
  EXPECT_EQ(parse_number("1.1M"), 1'100'000);
  for (const char* bad : {"", "M", "1X", "nan", "inf", "1e999", "2^9999", "0x10", "1.2.3", "2^"}) {
    EXPECT_THROW(parse_number(bad), InputError) << bad;
  }
}

TEST(Ranges, EndOnTheirLastValue) {
  EXPECT_THAT(parse_range("1k:1M:x10"), ElementsAre(1e3, 1e4, 1e5, 1e6));
  EXPECT_THAT(parse_range("0.1:0.3:+0.1"), ElementsAre(0.1, 0.2, 0.3));
  EXPECT_EQ(parse_range("0.1:4:+0.1").size(), 40U);
  EXPECT_THAT(parse_range("2:4"), ElementsAre(2, 3, 4));
  for (const char* bad : {"4:1", "1:4:x1", "0:4:x2", "1:4:+0", "1:4:2", "1:1G", "1:2:+1:3"}) {
    EXPECT_THROW(parse_range(bad), InputError) << bad;
  }
}

TEST(Percentages, AreNeverGuessed) {
  EXPECT_EQ(parse_percentage("0.25%"), 0.0025);
  EXPECT_EQ(parse_percentage("5"), 0.05);
  EXPECT_THROW(parse_percentage("0.05"), InputError);
}

TEST(Times, TakeUnits) {
  EXPECT_EQ(parse_seconds("500ms"), 0.5);
  EXPECT_EQ(parse_seconds("2"), 2);
  EXPECT_THROW(parse_seconds("-1s"), InputError);
}

}  // namespace
}  // namespace tailwave
