#include "analysis/causes/causes.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/causes/pricing.hpp"
#include "trace/op_label.hpp"

namespace tailwave {
namespace {

/// The least share of the time that makes a finding: more where half of it is overlapped already.
constexpr double least_share = 0.05;
constexpr double least_share_if_overlapping = 0.25;

Example example(const Trace& trace, std::span<const Op> ops, const Hold& hold, Cause cause) {
  const Op& op = ops[hold.op];
  const bool has_call = hold.call != no_index && cause != Cause::gpu_full;
  return {.at_ns = std::max<Ns>(0, hold.from - trace.ops.front().start),
          .length_ns = hold.to - hold.from,
          .stream = trace.streams[op.stream].id,
          .held = op_label(trace, op),
          .behind = hold.op > 0 ? op_label(trace, ops[hold.op - 1]) : "",
          .call = has_call ? trace.names[trace.calls[hold.call].name] : ""};
}

}  // namespace

Diagnosis diagnose(const Trace& trace, std::span<const Op> ops, const Overlap& overlap) {
  if (ops.empty()) {
    return {};
  }
  Ns active_ns = overlap.span_ns;
  Accounts accounts;
  std::deque<Hold> holds;
  for_each_hold(trace, ops, [&](const Hold& hold) {
    Account& account = accounts.at(static_cast<std::size_t>(hold.cause));
    if (hold.gpu == Hold::Gpu::paused) {
      active_ns -= hold.to - hold.from;
      return;
    }
    if (hold.gpu == Hold::Gpu::idle) {
      account.cost_ns += static_cast<double>(hold.to - hold.from);
    } else {
      holds.push_back(hold);
    }
    if (hold.cause != Cause::gpu_full) {
      account.cite(hold);
    }
  });
  price_holds(trace, ops, std::move(holds), accounts);

  const bool overlapping =
      2 * std::max(overlap.overlapped_ns, overlap.copy_overlapped_ns) >= active_ns;
  std::vector<Finding> findings;
  for (std::size_t c = 0; c < cause_count; ++c) {
    const Account& account = accounts.at(c);
    const double share = account.cost_ns / static_cast<double>(std::max<Ns>(active_ns, 1));
    if (share >= (overlapping ? least_share_if_overlapping : least_share)) {
      const auto cause = static_cast<Cause>(c);
      findings.push_back({.cause = cause,
                          .cost_ns = std::llround(account.cost_ns),
                          .share = share,
                          .holds = account.holds,
                          .longest = example(trace, ops, account.longest, cause),
                          .room_assumed = 4 * account.assumed_ns > account.cost_ns});
    }
  }
  std::ranges::stable_sort(findings, std::greater{}, &Finding::cost_ns);
  const Account& launching = accounts.at(static_cast<std::size_t>(Cause::launch_bound));
  return {std::move(findings), active_ns, std::llround(launching.cost_ns)};
}

}  // namespace tailwave
