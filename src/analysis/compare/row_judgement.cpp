#include "analysis/compare/row_judgement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include "analysis/compare/noise.hpp"

namespace tailwave {
namespace {

using RowTimes = std::vector<const RowTime*>;

/// To call a row the same raises no alarm, so it needs no allowance for the number of rows.
constexpr double chance_of_overlooking = 0.05;
/// A trace that takes so much longer does not pass, even where it cannot be shown to be slower.
constexpr double suspect_growth = 1.5;

Standing standing_of(const RowTimes& row_times) {
  const auto mean = [&](auto value) {
    double sum = 0;
    int known = 0;
    for (const RowTime* row_time : row_times) {
      const std::optional<double> each = std::invoke(value, row_time);
      sum += each.value_or(0);
      known += each ? 1 : 0;
    }
    return known > 0 ? std::optional(sum / known) : std::nullopt;
  };
  const auto log_ns = mean([](const RowTime* row_time) { return std::log(row_time->ns.value); });
  return {.ns = log_ns ? std::optional(std::exp(*log_ns)) : std::nullopt,
          .speedup = mean(&RowTime::speedup),
          .overlap_share = mean(&RowTime::overlap_share),
          .concurrency = mean(&RowTime::concurrency),
          .runs = static_cast<int>(row_times.size())};
}

/// The fall in the speed-up over serial must account for a good part of the slowdown. Records can
/// bear that out, but not always: tracing can slow a live launch until nothing overlaps.
Blame blame(const ComparedRow& row) {
  const Standing& was = row.base;
  const Standing& is = row.fresh;
  const auto fall = [](const std::optional<double>& from, const std::optional<double>& to) {
    return from && to ? std::optional(std::log(*from / *to)) : std::nullopt;
  };
  const std::optional<double> in_speedup = fall(was.speedup, is.speedup);
  const double in_concurrency = fall(was.concurrency, is.concurrency).value_or(0);
  if (in_speedup.value_or(in_concurrency) <= std::log(row.ratio->value) / 3) {
    return in_speedup && !row.key.schedule->serial() ? Blame::serial_too : Blame::unknown;
  }
  if (in_concurrency > 0.02) {
    return Blame::recorded_overlap;
  }
  const bool still_overlaps = is.concurrency.value_or(1) > 1.1;
  return was.speedup.value_or(1) > 1.05 && !still_overlaps ? Blame::timed_overlap : Blame::unknown;
}

/// A trace of more or fewer kernels may be a change in the program, or in how much of it was
/// recorded. The interval must then hold the change for each kernel too.
Interval widened(Interval ratio, const MatchedRow& row) {
  for (const RowTime* was : row.base) {
    for (const RowTime* is : row.fresh) {
      if (was->kernels != is->kernels) {
        const double work = static_cast<double>(is->kernels) / static_cast<double>(was->kernels);
        return {ratio.value, std::min(ratio.low, ratio.low / work),
                std::max(ratio.high, ratio.high / work)};
      }
    }
  }
  return ratio;
}

/// Leaves out runs on a busy GPU, and returns false if that would leave none.
bool keep_undisturbed(RowTimes& row_times) {
  if (std::ranges::all_of(row_times, &RowTime::disturbed)) {
    return false;
  }
  std::erase_if(row_times, [](const RowTime* row_time) { return row_time->disturbed; });
  return true;
}

void judge_times(const MatchedRow& matched, const Standard& standard, ComparedRow& row) {
  const Change change(matched.base, matched.fresh, standard.other_machine);
  const std::optional<Interval> strict = change.ratio(standard.chance);
  if (!strict) {
    row.reason = "one sample says nothing of its noise: use a baseline of several runs";
    return;
  }
  row.ratio = widened(*strict, matched);
  const Interval likely = widened(*change.ratio(chance_of_overlooking), matched);
  const double limit = 1 + standard.threshold + change.gap_allowance();
  if (row.ratio->low > limit) {
    row.judgement = Judgement::slower;
    row.blame = blame(row);
  } else if (row.ratio->high < 1 / limit) {
    row.judgement = Judgement::faster;
  } else if (likely.low <= limit && likely.high <= limit + blind_spot(*matched.base[0])) {
    row.judgement = Judgement::same;
  } else if (matched.base[0]->kernels != matched.fresh[0]->kernels) {
    row.reason = fmt::format("the traces hold different work: {} kernels, then {}",
                             matched.base[0]->kernels, matched.fresh[0]->kernels);
  } else {
    row.reason = "too noisy to judge";
  }
}

/// One sample a side cannot tell a slower program from a busy host, and no number of them can tell
/// it from longer pauses between requests.
void doubt_a_longer_trace(const MatchedRow& matched, ComparedRow& row) {
  const RowTime& was = *matched.base[0];
  if (row.fails() || was.kernels == 0 || was.source != Source::single_wall_clock) {
    return;
  }
  // The least growth between any two runs, for each kernel if the new trace has more.
  double growth = std::numeric_limits<double>::infinity();
  for (const RowTime* base : matched.base) {
    for (const RowTime* fresh : matched.fresh) {
      const double of_span = base->span_ns && fresh->span_ns ? *fresh->span_ns / *base->span_ns : 0;
      const double work = static_cast<double>(fresh->kernels) / static_cast<double>(base->kernels);
      growth = std::min(growth,
                        std::max(of_span, fresh->ns.value / base->ns.value) / std::max(work, 1.0));
    }
  }
  if (growth > suspect_growth) {
    row.judgement = Judgement::inconclusive;
    row.suspect = true;
    row.reason = fmt::format("the trace takes {:.1f} times as long", growth);
  }
}

}  // namespace

std::optional<ComparedRow> judge_row(MatchedRow row, const Standard& standard) {
  ComparedRow judged{.key = row.key, .judgement = Judgement::inconclusive};
  const auto first_new = [&](Status status) {
    const auto found = std::ranges::find(row.fresh, status, &RowTime::status);
    return found != row.fresh.end() ? *found : nullptr;
  };
  const RowTime* wrong = first_new(Status::wrong);
  const RowTime* fault = wrong != nullptr ? wrong : first_new(Status::failed);
  const std::string why_absent = row.fresh.empty() ? "it is not in NEW" : row.fresh[0]->reason;
  const bool newly_dependent = !row.base.empty() &&
                               std::ranges::none_of(row.base, &RowTime::dependent) &&
                               std::ranges::any_of(row.fresh, &RowTime::dependent);
  for (RowTimes* side : {&row.base, &row.fresh}) {
    std::erase_if(*side, [](const RowTime* row_time) { return !row_time->ok(); });
  }
  const bool base_is_quiet = keep_undisturbed(row.base);
  const bool new_is_quiet = keep_undisturbed(row.fresh);
  judged.base = standing_of(row.base);
  judged.fresh = standing_of(row.fresh);

  if (newly_dependent) {
    judged.judgement = Judgement::wrong;
    judged.reason = "its tasks now depend on each other";
  } else if (fault != nullptr) {
    judged.judgement = fault == wrong ? Judgement::wrong : Judgement::missing;
    judged.reason = fault->reason;
  } else if (row.base.empty() && row.fresh.empty()) {
    return std::nullopt;
  } else if (row.base.empty()) {
    judged.judgement = Judgement::added;
  } else if (row.fresh.empty()) {
    judged.judgement = Judgement::missing;
    judged.reason = why_absent;
  } else if (!base_is_quiet || !new_is_quiet) {
    judged.counts = true;
    judged.reason =
        fmt::format("another process used the GPU in {}", new_is_quiet ? "BASE" : "NEW");
  } else {
    // The node is not to blame for the noise of a time that can only be taken once.
    judged.counts = row.base[0]->source != Source::single_wall_clock;
    judge_times(row, standard, judged);
    doubt_a_longer_trace(row, judged);
  }
  return judged;
}

}  // namespace tailwave
