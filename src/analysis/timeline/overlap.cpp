#include "analysis/timeline/overlap.hpp"

#include <algorithm>
#include <queue>

namespace tailwave {
namespace {

/// Walks forward through time, with the ends of the running operations.
class OverlapCounter {
 public:
  explicit OverlapCounter(Ns start) : now_(start), copies_end_(start), graphs_end_(start) {}

  void advance(Ns to, Overlap& totals) {
    while (now_ < to) {
      while (!kernel_ends_.empty() && kernel_ends_.top() <= now_) {
        kernel_ends_.pop();
      }
      Ns next = kernel_ends_.empty() ? to : std::min(to, kernel_ends_.top());
      for (const Ns end : {copies_end_, graphs_end_}) {
        next = end > now_ ? std::min(next, end) : next;
      }
      account(next - now_, totals);
      now_ = next;
    }
  }

  void begin(const Op& op) {
    if (op.kind == OpKind::kernel) {
      kernel_ends_.push(op.end);
    } else {
      Ns& end = op.kind == OpKind::graph ? graphs_end_ : copies_end_;
      end = std::max(end, op.end);
    }
  }

 private:
  void account(Ns length, Overlap& totals) const {
    const std::size_t level = kernel_ends_.size();
    totals.level_ns.resize(std::max(totals.level_ns.size(), level + 1));
    totals.level_ns[level] += length;
    const bool copying = copies_end_ > now_;
    if (level > 0) {
      totals.busy_ns += length;
      totals.overlapped_ns += level > 1 ? length : 0;
      totals.copy_overlapped_ns += copying ? length : 0;
    } else if (copying) {
      totals.copy_only_ns += length;
    } else if (graphs_end_ > now_) {
      totals.graph_only_ns += length;
    } else {
      totals.idle_ns += length;
    }
  }

  Ns now_;
  Ns copies_end_;
  Ns graphs_end_;
  std::priority_queue<Ns, std::vector<Ns>, std::greater<>> kernel_ends_;
};

}  // namespace

std::optional<double> Overlap::share() const {
  if (busy_ns == 0) {
    return std::nullopt;
  }
  return static_cast<double>(overlapped_ns) / static_cast<double>(busy_ns);
}

Overlap measure_overlap(std::span<const Op> ops) {
  Overlap totals;
  if (ops.empty()) {
    return totals;
  }
  OverlapCounter counter(ops.front().start);
  Ns last_end = ops.front().end;
  for (const Op& op : ops) {
    counter.advance(op.start, totals);
    counter.begin(op);
    last_end = std::max(last_end, op.end);
    if (op.kind == OpKind::kernel) {
      ++totals.kernels;
      totals.kernel_sum_ns += op.end - op.start;
    }
  }
  counter.advance(last_end, totals);
  totals.span_ns = last_end - ops.front().start;
  totals.peak_concurrency = std::max(0, static_cast<int>(totals.level_ns.size()) - 1);
  return totals;
}

}  // namespace tailwave
