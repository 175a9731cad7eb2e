#include <gmock/gmock.h>

#include "base/units.hpp"
#include "report/render/csv.hpp"
#include "report/render/markdown.hpp"
#include "report/render/terminal.hpp"

namespace tailwave {
namespace {

Table sample() {
  return {
      .columns = {{"name", "Name"},
                  {"total_ns", "Time", Style::nanoseconds},
                  {"share", "", Style::share},
                  {"", "Unknown"}},
      .rows = {{"a,\"b\"", 1'800'000'000'000'000'001, 0.5, {}}, {"=1+1", 1500, std::nullopt, {}}}};
}

TEST(Csv, KeepsTextAsTextAndNumbersExact) {
  EXPECT_EQ(to_csv(sample(), CsvStyle::plain),
            "name,total_ns,share\r\n\"a,\"\"b\"\"\",1800000000000000001,0.5\r\n'=1+1,1500,\r\n");
}

TEST(Terminal, AlignsTheColumnsThatHaveValues) {
  EXPECT_EQ(to_terminal(sample()),
            "  Name           Time\n"
            "  a,\"b\"  1800000000 s\n"
            "  =1+1        1.50 µs\n");
}

TEST(Markdown, NeverTurnsANameIntoMarkup) {
  Markdown page;
  page.table({.columns = {{"", "Name"}}, .rows = {{"<b>a|b</b>\n[x](y) _z_ my_kernel"}}});
  page.paragraph("1. first");
  page.bullets({"- x", "1.5x"});
  EXPECT_EQ(page.text(), R"(| Name |
|---|
| \<b\>a\|b\</b\> \[x\](y) \_z\_ my_kernel |

1\. first

- \- x
- 1.5x
)");
}

TEST(Units, KeepThreeDigits) {
  EXPECT_EQ(format_duration(999.4), "999 ns");
  EXPECT_EQ(format_duration(999'900), "1.00 ms");
  EXPECT_EQ(format_duration(-12'340), "-12.3 µs");
  EXPECT_EQ(format_bytes(120e6), "120 MB");
  EXPECT_EQ(format_share(-0.001), "0%");
}

}  // namespace
}  // namespace tailwave
