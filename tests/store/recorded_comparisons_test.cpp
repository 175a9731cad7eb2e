#include <fmt/format.h>
#include <gmock/gmock.h>

#include <map>
#include <set>

#include "analysis/compare/comparison.hpp"
#include "store/stored_runs.hpp"

// Real runs from H100s. bench/record-comparisons took all but other-gap, and none of its runs was
// used to set the noise.
namespace tailwave {
namespace {

std::vector<Run> recorded(const std::string& set) {
  return load_runs(find_runs({TAILWAVE_SOURCE_DIR "/tests/data/comparisons/" + set})).runs;
}

/// Every run of one set as the baseline for every other run of a second.
std::vector<Comparison> all_pairs(const std::string& base_set, const std::string& new_set) {
  const std::vector<Run> news = recorded(new_set);
  std::vector<Comparison> comparisons;
  for (const Run& base : recorded(base_set)) {
    for (const Run& fresh : news) {
      if (base.id != fresh.id) {
        comparisons.push_back(compare_runs({&base, 1}, {&fresh, 1}, {}));
      }
    }
  }
  return comparisons;
}

/// The share of pairs in which some row that is `wanted` was found slower.
double caught(const std::string& base_set, const std::string& new_set, auto wanted) {
  const std::vector<Comparison> pairs = all_pairs(base_set, new_set);
  const auto hits = std::ranges::count_if(pairs, [&](const Comparison& pair) {
    return std::ranges::any_of(pair.rows, [&](const ComparedRow& row) {
      return row.judgement == Judgement::slower && wanted(row);
    });
  });
  fmt::print("{} to {}: caught in {} of {} pairs\n", base_set, new_set, hits, pairs.size());
  return static_cast<double>(hits) / static_cast<double>(pairs.size());
}

auto spin_rows(Launch launch) {
  return [=](const ComparedRow& row) {
    return row.key.workload == "spin" && row.key.schedule->launch == launch && !row.lost_overlap();
  };
}

TEST(RecordedComparisons, IdenticalRunsRaiseNoAlarm) {
  std::set<std::string> cards;
  for (const tailwave::Run& run : recorded("identical")) {
    cards.insert(run.environment.gpu_uuid);
  }
  EXPECT_GE(cards.size(), 2U);
  const std::vector<Comparison> pairs = all_pairs("identical", "identical");
  ASSERT_EQ(pairs.size(), 210U);
  int alarms = 0;
  std::map<Launch, double> rows;
  std::map<Launch, double> doubtful;
  for (const Comparison& pair : pairs) {
    EXPECT_GE(pair.rows.size(), 30U);
    alarms += pair.result != GateResult::passed ? 1 : 0;
    for (const ComparedRow& row : pair.rows) {
      ++rows[row.key.schedule->launch];
      doubtful[row.key.schedule->launch] += row.judgement == Judgement::inconclusive ? 1 : 0;
    }
  }
  fmt::print("{} cards: {} of {} pairs did not pass\n", cards.size(), alarms, pairs.size());
  for (const auto& [launch, count] : rows) {
    fmt::print("{}: {:.1f}% inconclusive\n", name_of(launch), 100 * doubtful[launch] / count);
  }
  EXPECT_LE(alarms, 2);
  EXPECT_LE(doubtful[Launch::gated], 0.05 * rows[Launch::gated]);
  EXPECT_LE(doubtful[Launch::live], 0.25 * rows[Launch::live]);
}

// Two runs of one sort sweep, whose contexts drew different gaps between kernels.
TEST(RecordedComparisons, AnotherGapBetweenKernelsIsNoRegression) {
  const std::vector<Comparison> pairs = all_pairs("other-gap", "other-gap");
  ASSERT_EQ(pairs.size(), 2U);
  EXPECT_EQ(pairs[0].result, GateResult::passed);
  EXPECT_EQ(pairs[1].result, GateResult::passed);
}

TEST(RecordedComparisons, AMeasuredGapExcusesOnlyWhatItExplains) {
  std::vector<tailwave::Run> runs = recorded("other-gap");
  const auto median_ns = [](const tailwave::Run& run) {
    return median(run.experiments[1].serial(Launch::gated)->samples).value;
  };
  std::ranges::sort(runs, {}, median_ns);
  // The gaps are made up: these runs did not measure them.
  for (const Ns later_gap : {2080, 2260}) {
    for (const int side : {0, 1}) {
      for (Experiment& experiment : runs[side].experiments) {
        experiment.kernel_gap_ns = {{side == 0 ? 2080 : later_gap}};
      }
    }
    EXPECT_EQ(compare_runs({runs.data(), 1}, {&runs[1], 1}, {}).result == GateResult::passed,
              later_gap == 2260);
  }
}

TEST(RecordedComparisons, RealSlowdownsAreCaught) {
  EXPECT_GE(caught("identical", "spin-105", spin_rows(Launch::gated)), 0.95);
  EXPECT_GE(caught("identical", "spin-110", spin_rows(Launch::live)), 0.95);
  EXPECT_GE(caught("identical", "precise-spin-103", spin_rows(Launch::gated)), 0.95);
}

// With no records on either side, the drift is only bounded, and the intervals are wider.
TEST(RecordedComparisons, ThreePercentIsCaughtWithoutRecords) {
  const auto any_spin = [](const ComparedRow& row) { return row.key.workload == "spin"; };
  EXPECT_GE(caught("precise", "precise-spin-103", any_spin), 0.95);
  EXPECT_GE(caught("precise", "precise-spin-103", spin_rows(Launch::gated)), 8.0 / 9);
}

TEST(RecordedComparisons, SerialisedStreamsAreAlwaysCaughtAndNamed) {
  EXPECT_EQ(caught("identical", "one-connection",
                   [](const ComparedRow& row) { return row.lost_overlap(); }),
            1);
}

}  // namespace
}  // namespace tailwave
