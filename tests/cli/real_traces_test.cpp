// Real traces against answers that were found without tailwave.
#include <gmock/gmock.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <cmath>
#include <sstream>

#include "analysis/causes/causes.hpp"
#include "formats/recording/recording.hpp"
#include "formats/run/run_json.hpp"
#include "support/analysis.hpp"

namespace tailwave::testing {
namespace {

void expect_first_causes(const std::string& folder) {
  for (const CsvRow& row : read_csv(folder + "/expected.csv")) {
    std::vector<std::string> allowed;
    boost::split(allowed, row.at("first_cause"), boost::is_any_of("|"));
    const Analysis analysis({folder + '/' + row.at("file"), "--range", row.at("range")});
    EXPECT_THAT(allowed, ::testing::Contains(analysis.first_cause()))
        << row.at("file") << ' ' << row.at("range");
  }
}

struct Score {
  std::vector<double> errors;
  std::vector<double> errors_of_gains;
  std::vector<double> widths;
  int held = 0;
  int right_side = 0;
};

/// Each list is sorted.
Score score(const std::string& folder, const std::string& set) {
  const auto estimates = Analysis({folder, "--range", "branch"}).csv("opportunities");
  Score score;
  for (CsvRow& known : read_csv(folder + "/truth.csv")) {
    if (known["set"] != set) {
      continue;
    }
    const CsvRow row = only_row(estimates, {{"file", known["case"] + ".json.gz"}});
    const double truth = number(known, "graph_speedup");
    const double estimate = number(row, "estimated_speedup");
    const double low = number(row, "speedup_low");
    const double high = number(row, "speedup_high");
    score.errors.push_back(std::abs((estimate / truth) - 1));
    if (truth >= 1.1) {
      score.errors_of_gains.push_back(score.errors.back());
    }
    score.widths.push_back(high / low);
    score.held += low <= truth && truth <= high ? 1 : 0;
    score.right_side += (estimate >= 1.1) == (truth >= 1.1) ? 1 : 0;
  }
  for (auto* list : {&score.errors, &score.errors_of_gains, &score.widths}) {
    std::ranges::sort(*list);
  }
  return score;
}

double upper_median(const std::vector<double>& sorted) { return sorted.at(sorted.size() / 2); }

void expect_useful(const Score& score, double median_error) {
  const auto cases = static_cast<int>(score.errors.size());
  EXPECT_LE(upper_median(score.errors), median_error);
  EXPECT_LE(upper_median(score.errors_of_gains), 0.12);
  EXPECT_LE(upper_median(score.widths), 1.5);
  EXPECT_GE(12 * score.held, 10 * cases);
  EXPECT_GE(12 * score.right_side, 10 * cases);
}

TEST(OwnTraces, NameTheirPlantedCause) { expect_first_causes(test_data("causes")); }

std::optional<Cause> first_cause(const Trace& trace) {
  const std::vector<Finding> findings = find_causes(trace);
  return findings.empty() ? std::nullopt : std::optional(findings[0].cause);
}

// A build with CUDA 12.8 or 12.9 does not learn on which stream an event was recorded.
TEST(OwnTraces, KeepTheirCauseWithoutEventRecords) {
  std::vector<Trace> traces = {read_recording(test_data("recordings/event-wait.twr")).trace};
  EXPECT_EQ(first_cause(traces[0]), Cause::event_wait);
  const tailwave::Run suite = read_run(TAILWAVE_SOURCE_DIR "/reports/h100/run.json.gz");
  for (const Experiment& experiment : suite.experiments) {
    for (const Row& row : experiment.rows) {
      if (row.records && row.schedule.launch == Launch::live) {
        traces.push_back(*row.records);
      }
    }
  }
  int forgotten = 0;
  for (Trace& trace : traces) {
    const std::optional<Cause> known = first_cause(trace);
    for (Call& call : trace.calls) {
      if (call.kind == CallKind::event_record) {
        call.stream = call.event = no_index;
        ++forgotten;
      }
    }
    EXPECT_EQ(first_cause(trace), known) << &trace - traces.data();
  }
  EXPECT_GT(forgotten, 100);
}

TEST(OwnTraces, ThatWereHeldOutAreEstimatedWell) {
  expect_useful(score(test_data("hotspots"), "held-out"), 0.06);
}

class ReferenceTraces : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(root)) {
      GTEST_SKIP() << root << " is not there";
    }
  }

  const std::string root = TAILWAVE_SOURCE_DIR "/../shared/traces/";
};

TEST_F(ReferenceTraces, GiveTheirTotalsToTheNanosecond) {
  const auto expected = read_csv(root + "public/expected.csv");
  const auto found = Analysis({root + "public"}).csv("devices");
  EXPECT_EQ(found.size(), expected.size());
  for (const CsvRow& row : expected) {
    EXPECT_NO_THROW(only_row(found, row)) << row.at("file");
  }
}

TEST_F(ReferenceTraces, NameTheirPlantedCause) { expect_first_causes(root + "causes"); }

/// Of "(8, 1, 16)".
std::string product(const std::string& dimensions) {
  std::istringstream text(dimensions);
  std::int64_t total = 1;
  char mark = 0;
  for (std::int64_t size = 0; text >> mark >> size;) {
    total *= size;
  }
  return std::to_string(total);
}

TEST_F(ReferenceTraces, HaveNsightComputesWaves) {
  const auto kernels = Analysis({root + "hotspots"}).csv("kernels");
  for (const CsvRow& launch : read_csv(root + "hotspots/ncu-waves.csv")) {
    const double waves = number(launch, "waves");
    int matches = 0;
    for (const CsvRow& row : kernels) {
      if (row.at("file") == launch.at("case") + ".json.gz" &&
          row.at("grid") == product(launch.at("grid")) &&
          row.at("block") == product(launch.at("block"))) {
        EXPECT_NEAR(number(row, "waves"), waves, std::max(0.02 * waves, 0.005)) << row.at("name");
        ++matches;
      }
    }
    EXPECT_GT(matches, 0) << launch.at("case");
  }
}

TEST_F(ReferenceTraces, AreEstimatedWell) {
  const Score found = score(root + "hotspots", "");
  expect_useful(found, 0.05);
  EXPECT_LT(found.errors.back(), 0.6);
}

}  // namespace
}  // namespace tailwave::testing
