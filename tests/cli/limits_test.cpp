#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sqlite3.h>

#include "support/program.hpp"

namespace tailwave::testing {
namespace {

using ::testing::HasSubstr;
using Words = std::vector<std::string>;

#ifdef TAILWAVE_SANITIZED
constexpr bool sanitized = true;
#else
constexpr bool sanitized = false;
#endif

std::string repeated(std::string_view text, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) {
    all += fmt::format(fmt::runtime(text), i);
  }
  return all;
}

class Limits : public ::testing::Test {
 protected:
  /// Runs tailwave in 512 MiB and 20 s. `feed` is a shell command that writes its stdin.
  Outcome capped(Words words, const std::string& feed = "true") const {
    // AddressSanitizer reserves terabytes of addresses.
    const std::string cap = sanitized ? "" : "ulimit -v 524288;";
    words.insert(words.begin(), {"sh", "-c", fmt::format(R"({} | ({} exec "$@"))", feed, cap), "sh",
                                 "timeout", "20", built_program("tailwave")});
    words.insert(words.end(), {"-o", scratch / "out", "--force"});
    return run_program(words);
  }

  std::string refusal(const Words& words, const std::string& feed = "true") const {
    const Outcome outcome = capped(words, feed);
    EXPECT_EQ(outcome.status, 2) << outcome.err;
    return outcome.err;
  }

  std::string file(std::string_view content) const {
    write_file(scratch / "input", content);
    return scratch / "input";
  }

  Scratch scratch;
};

TEST_F(Limits, OfNesting) {
  const auto nested = [&](int depth) {
    return file(R"({"more":)" + std::string(depth - 1, '[') + std::string(depth - 1, ']') + '}');
  };
  EXPECT_THAT(refusal({"analyze", nested(200)}), HasSubstr("no traceEvents"));
  EXPECT_THAT(refusal({"report", nested(200)}), HasSubstr("not a tailwave run"));
  for (const char* command : {"analyze", "report"}) {
    EXPECT_THAT(refusal({command, nested(201)}), HasSubstr("more than 200 deep"));
    EXPECT_THAT(refusal({command, nested(5'000'000)}), HasSubstr("more than 200 deep"));
  }
}

TEST_F(Limits, OfOneValueInATrace) {
  EXPECT_THAT(refusal({"analyze", "/dev/stdin"}, R"((printf '["'; yes))"),
              HasSubstr("over 64 MiB"));
  EXPECT_EQ(capped({"analyze", "/dev/stdin"},
                   R"((printf '{"traceEvents":[],"more":"'; yes | head -c 64M; printf '"}'))")
                .status,
            0);
}

TEST_F(Limits, OfARunsSize) {
  std::filesystem::resize_file(file("{"), std::uintmax_t{17} << 30);
  EXPECT_THAT(refusal({"report", scratch / "input"}), HasSubstr("over 16 GiB"));
  EXPECT_THAT(refusal({"report", "/dev/stdin"}, R"((echo '{"traceEvents":['; yes {},))"),
              HasSubstr("use tailwave analyze"));
}

TEST_F(Limits, OfMemory) {
  if (sanitized) {
    GTEST_SKIP() << "a sanitizer's memory cannot be capped";
  }
  EXPECT_THAT(refusal({"report", "/dev/stdin"}, "yes"), HasSubstr("does not fit in memory"));
  EXPECT_THAT(refusal({"report", "/dev/stdin"}, "(echo [; yes 0, | head -c 120M)"),
              HasSubstr("does not fit in memory"));
  EXPECT_THAT(refusal({"analyze", "/dev/stdin"},
                      R"((echo [; yes '{"ph":"X","cat":"kernel","ts":1,"dur":1},'))"),
              HasSubstr("does not fit in memory"));
}

TEST_F(Limits, OfDevicesAndTimeInATrace) {
  const auto trace = [&](std::string_view event, int times) {
    return file('[' + repeated(event, times) + ']');
  };
  const char* const on_its_own_device = R"({{"ph":"X","cat":"kernel","ts":1,"dur":1,"pid":{}}},)";
  EXPECT_EQ(capped({"analyze", trace(on_its_own_device, 1024)}).status, 0);
  EXPECT_THAT(refusal({"analyze", trace(on_its_own_device, 100'000)}),
              HasSubstr("100000 devices, and the limit is 1024"));
  EXPECT_THAT(refusal({"analyze",
                       trace(R"({{"ph":"X","cat":"kernel","ts":1,"dur":2e12,"tid":{}}},)", 5000)}),
              HasSubstr("over ten years"));
}

TEST_F(Limits, OfAnSqliteFileThatComputesRowsWithoutEnd) {
  sqlite3* database = nullptr;
  sqlite3_open(file("").c_str(), &database);
  ASSERT_EQ(
      sqlite3_exec(database,
                   "create table StringIds (id, value); create view CUPTI_ACTIVITY_KIND_KERNEL "
                   "as with recursive r(start) as (select 1 union all select 1 from r) "
                   "select start from r",
                   nullptr, nullptr, nullptr),
      SQLITE_OK);
  sqlite3_close(database);
  EXPECT_THAT(refusal({"analyze", scratch / "input"}), HasSubstr("cannot read the SQLite file"));
}

TEST_F(Limits, OfASweep) {
  const std::vector<std::pair<Words, std::string>> cases = {
      {{"run", "spin", "--streams", "1:129"}, "1 to 128"},
      {{"run", "spin", "--tasks", "4097"}, "1 to 4096"},
      {{"run", "sort", "-p", "sizes=1" + repeated("/1", 4096)}, "limit of 4096 tasks"},
      {{"run", "spin", "--iterations", "100001"}, "1 to 100k"},
      {{"run", "spin", "--repeat", "1001"}, "1000"},
      {{"run", "sort", "-p", "n=1:1G"}, "over 10000 values"},
      {{"run", "sort", "-p", "n=1" + repeated(",1:9999", 15'000)}, "over 100000 rows"},
      {{"run", "spin", "-p", "us=1:9000", "-p", "block=1:1024"}, "over 100000 rows"},
      {{"run", "--tasks", "1:4096", "--iterations", "1:9999"}, "over 100000 rows"},
      {{"run", "--config", "/dev/zero"}, "over 1 MiB"},
  };
  for (const auto& [words, message] : cases) {
    EXPECT_THAT(refusal(words), HasSubstr(message));
  }
}

}  // namespace
}  // namespace tailwave::testing
