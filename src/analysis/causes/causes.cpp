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

Example example(const Trace& trace, std::span<const Op> ops, const Stall& stall, Cause cause) {
  const Op& op = ops[stall.op];
  const bool has_call = stall.call != no_index && cause != Cause::gpu_full;
  return {.at_ns = std::max<Ns>(0, stall.from - trace.ops.front().start),
          .length_ns = stall.to - stall.from,
          .stream = trace.streams[op.stream].id,
          .stalled = op_label(trace, op),
          .behind = stall.op > 0 ? op_label(trace, ops[stall.op - 1]) : "",
          .call = has_call ? trace.names[trace.calls[stall.call].name] : ""};
}

}  // namespace

Diagnosis diagnose(const Trace& trace, std::span<const Op> ops, const Overlap& overlap) {
  if (ops.empty()) {
    return {};
  }
  Ns active_ns = overlap.span_ns;
  Accounts accounts;
  std::deque<Stall> stalls;
  for_each_stall(trace, ops, [&](const Stall& stall) {
    Account& account = accounts.at(static_cast<std::size_t>(stall.cause));
    if (stall.gpu == Stall::Gpu::paused) {
      active_ns -= stall.to - stall.from;
      return;
    }
    if (stall.gpu == Stall::Gpu::idle) {
      account.cost_ns += static_cast<double>(stall.to - stall.from);
    } else {
      stalls.push_back(stall);
    }
    if (stall.cause != Cause::gpu_full) {
      account.cite(stall);
    }
  });
  price_stalls(trace, ops, std::move(stalls), accounts);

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
                          .stalls = account.stalls,
                          .longest = example(trace, ops, account.longest, cause),
                          .room_assumed = 4 * account.assumed_ns > account.cost_ns});
    }
  }
  std::ranges::stable_sort(findings, std::greater{}, &Finding::cost_ns);
  const Account& launching = accounts.at(static_cast<std::size_t>(Cause::launch_bound));
  return {std::move(findings), active_ns, std::llround(launching.cost_ns)};
}

}  // namespace tailwave
