#include "analysis/causes/causes.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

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

/// The stalls of a device, or some of them.
struct Ledger {
  Accounts accounts;
  std::deque<Stall> while_busy;

  void add(const Stall& stall) {
    Account& account = accounts.at(static_cast<std::size_t>(stall.cause));
    if (stall.gpu == Stall::Gpu::idle) {
      account.cost_ns += static_cast<double>(stall.to - stall.from);
    } else {
      while_busy.push_back(stall);
    }
    if (stall.cause != Cause::gpu_full) {
      account.cite(stall);
    }
  }
};

std::vector<Finding> findings_of(const Trace& trace, std::span<const Op> ops,
                                 const Overlap& overlap, Ns active_ns, const Accounts& accounts) {
  const bool overlapping =
      2 * std::max(overlap.overlapped_ns, overlap.copy_overlapped_ns) >= active_ns;
  std::vector<Finding> findings;
  for (std::size_t c = 0; c < cause_count; ++c) {
    const Account& account = accounts.at(c);
    const double share = account.cost_ns / static_cast<double>(std::max<Ns>(active_ns, 1));
    if (share >= (overlapping ? least_share_if_overlapping : least_share)) {
      const auto cause = static_cast<Cause>(c);
      const Index call = ops[account.longest.op].call;
      findings.push_back(
          {.cause = cause,
           .cost_ns = std::llround(account.cost_ns),
           .share = share,
           .stalls = account.stalls,
           .longest = example(trace, ops, account.longest, cause),
           .room_assumed = 4 * account.assumed_ns > account.cost_ns,
           .in_graphs = call != no_index && trace.calls[call].kind == CallKind::graph_launch,
           .copies_in_line = 4 * overlap.copy_only_ns >= active_ns});
    }
  }
  std::ranges::stable_sort(findings, std::greater{}, &Finding::cost_ns);
  return findings;
}

std::optional<Example> longest_wait(const Trace& trace, std::span<const Op> ops) {
  std::vector<Ns> turns(trace.streams.size());
  Stall longest;
  for (Index i = 0; i < ops.size(); ++i) {
    const Op& op = ops[i];
    const Ns turn = std::exchange(turns[op.stream], op.end);
    const Ns ready = op.call != no_index ? std::max(turn, trace.calls[op.call].end) : op.start;
    if (op.start - ready > longest.to - longest.from) {
      longest = {ready, op.start, i};
    }
  }
  const auto streams = std::ranges::count_if(turns, [](Ns end) { return end > 0; });
  return streams > 1 ? std::optional(example(
                           trace, ops, longest.to > 0 ? longest : Stall{ops[0].start, ops[0].start},
                           Cause::gpu_full))
                     : std::nullopt;
}

}  // namespace

Diagnosis diagnose(const Trace& trace, std::span<const Op> ops, const Overlap& overlap) {
  if (ops.empty()) {
    return {};
  }
  Diagnosis diagnosis{.active_ns = overlap.span_ns};
  Ledger all;
  std::vector<Stall> at_step_ends;
  for_each_stall(trace, ops, [&](const Stall& stall) {
    if (stall.gpu == Stall::Gpu::paused) {
      diagnosis.active_ns -= stall.to - stall.from;
    } else if (stall.gpu == Stall::Gpu::tracing) {
      diagnosis.launching_ns += stall.to - stall.from;
    } else if (stall.ends_step) {
      at_step_ends.push_back(stall);
    } else {
      all.add(stall);
    }
  });
  const auto price = [&](Ledger& ledger) {
    price_stalls(trace, ops, std::move(ledger.while_busy), ledger.accounts);
    return findings_of(trace, ops, overlap, diagnosis.active_ns, ledger.accounts);
  };
  Ledger within_steps = at_step_ends.empty() ? Ledger() : all;
  std::ranges::for_each(at_step_ends, [&](const Stall& stall) { all.add(stall); });
  diagnosis.findings = price(all);
  diagnosis.launching_ns +=
      std::llround(all.accounts.at(static_cast<std::size_t>(Cause::launch_bound)).cost_ns);
  // The wait that ends a step stalls all of the next step's streams, and so hides what is inside.
  if (!at_step_ends.empty() && !diagnosis.findings.empty() &&
      diagnosis.findings[0].cause == Cause::host_sync) {
    if (std::vector<Finding> inner = price(within_steps);
        !inner.empty() && 3 * inner[0].cost_ns >= diagnosis.findings[0].cost_ns) {
      diagnosis.findings = std::move(inner);
    }
  }
  if (diagnosis.findings.empty() &&
      10 * std::max(overlap.overlapped_ns, overlap.copy_overlapped_ns) < overlap.busy_ns) {
    diagnosis.unexplained = longest_wait(trace, ops);
  }
  return diagnosis;
}

}  // namespace tailwave
