#include "analysis/causes/pricing.hpp"

#include <algorithm>
#include <cmath>
#include <queue>
#include <utility>

#include "analysis/timeline/kernels.hpp"

namespace tailwave {
namespace {

/// With this share of its block slots in use, the GPU counts as full.
constexpr double full_load = 0.85;
/// Kernels that want this many GPUs between them run side by side only in the records.
constexpr double overfull_load = 1.5;

/// How much of the GPU the running operations take.
struct Load {
  int running = 0;
  int unknown = 0;    ///< Kernels of unknown occupancy.
  double used = 0;    ///< Block slots, averaged over each kernel's waves.
  double wanted = 0;  ///< Block slots in each kernel's first wave.

  void add(const Load& other, int sign) {
    running += sign * other.running;
    unknown += sign * other.unknown;
    used += sign * other.used;
    wanted += sign * other.wanted;
  }
};

Load load_of(const Shape& shape, const Device& device) {
  if (const auto known = occupancy(shape, device)) {
    return {1, 0, 1 - idle_share(known->waves), std::min(known->waves, 1.0)};
  }
  // Several waves on any GPU: the largest hold about 300,000 threads.
  const bool huge = static_cast<double>(shape.grid) * shape.block >= 2e6;
  return huge ? Load{1, 0, 1, 1} : Load{1, 1, 0, 0};
}

/// Walks forward through time, and divides each instant among the causes that stall work then.
class Pricing {
 public:
  Pricing(const Trace& trace, std::span<const Op> ops, Accounts& accounts)
      : ops_(ops), accounts_(accounts) {
    const Device device = device_of(trace, ops.front());
    for (const Shape& shape : trace.shapes) {
      loads_.push_back(load_of(shape, device));
    }
  }

  /// `stalls` are sorted by their beginning.
  void run(const std::deque<Stall>& stalls) {
    Index next_op = 0;
    for (const Stall& stall : stalls) {
      for (; next_op < ops_.size() && ops_[next_op].start <= stall.from; ++next_op) {
        begin(ops_[next_op].start, {ops_[next_op].end, next_op, nullptr});
      }
      begin(stall.from, {stall.to, stall.op, &stall});
    }
    for (; next_op < ops_.size(); ++next_op) {
      begin(ops_[next_op].start, {ops_[next_op].end, next_op, nullptr});
    }
    advance(std::numeric_limits<Ns>::max());
  }

 private:
  struct Open {
    Ns end;
    Index op;
    const Stall* stall;  ///< Null for a running operation.

    bool operator<(const Open& other) const { return end > other.end; }
  };
  struct Stalled {
    std::array<int, cause_count> by_cause{};
    int all = 0;
    int copies = 0;
    const Stall* latest = nullptr;
  };

  void begin(Ns at, const Open& open) {
    advance(at);
    count(open, 1);
    open_.push(open);
  }

  void advance(Ns to) {
    for (; !open_.empty() && open_.top().end <= to; open_.pop()) {
      charge(open_.top().end);
      count(open_.top(), -1);
    }
    charge(to);
  }

  void count(const Open& open, int sign) {
    const Op& op = ops_[open.op];
    if (open.stall == nullptr) {
      load_.add(op.shape == no_index ? Load{.running = 1} : loads_[op.shape], sign);
      last_started_ = sign > 0 ? open.op : last_started_;
      return;
    }
    Stalled& stalled = open.stall->if_alone ? stalled_if_alone_ : stalled_;
    stalled.by_cause.at(static_cast<std::size_t>(open.stall->cause)) += sign;
    stalled.all += sign;
    stalled.copies += op.kind == OpKind::upload || op.kind == OpKind::download ? sign : 0;
    stalled.latest = sign > 0 ? open.stall : stalled.latest;
  }

  void charge(Ns to) {
    const auto length = static_cast<double>(to - std::exchange(now_, to));
    const bool alone = load_.running == 1;
    const Stalled& stalled = stalled_.all == 0 && alone ? stalled_if_alone_ : stalled_;
    if (length > 0 && load_.wanted >= overfull_load && stalled.copies == 0) {
      Account& full = accounts_.at(static_cast<std::size_t>(Cause::gpu_full));
      full.cost_ns += length * std::min(load_.wanted - 1, 1.0);
      return full.cite({.from = to - std::llround(length), .to = to, .op = last_started_});
    }
    if (length <= 0 || stalled.all == 0 || load_.running == 0) {
      return;
    }
    // Stalling H operations while L run loses H/L of the time, and no more than all of it.
    const double each = length / std::max(stalled.all, load_.running);
    const double used = stalled.copies > 0 ? 0 : std::clamp(load_.used, 0.0, 1.0);
    double full_ns = 0;
    for (std::size_t c = 0; c < cause_count; ++c) {
      if (stalled.by_cause.at(c) == 0) {
        continue;
      }
      const double part = each * stalled.by_cause.at(c);
      if (static_cast<Cause>(c) == Cause::gpu_full) {
        full_ns += load_.wanted >= 0.5 ? part : 0;
      } else {
        accounts_.at(c).cost_ns += part * (1 - used);
        accounts_.at(c).assumed_ns += load_.unknown > 0 ? part * (1 - used) : 0;
        full_ns += used >= full_load ? part * used : 0;
      }
    }
    if (alone && full_ns > 0) {
      Account& full = accounts_.at(static_cast<std::size_t>(Cause::gpu_full));
      full.cost_ns += full_ns;
      if (std::exchange(cited_, stalled.latest) != stalled.latest) {
        full.cite(*stalled.latest);
      }
    }
  }

  std::span<const Op> ops_;
  Accounts& accounts_;
  std::vector<Load> loads_;  ///< By shape.
  std::priority_queue<Open> open_;
  Ns now_ = 0;
  Load load_;
  Index last_started_ = 0;
  Stalled stalled_;
  Stalled stalled_if_alone_;
  const Stall* cited_ = nullptr;
};

}  // namespace

void price_stalls(const Trace& trace, std::span<const Op> ops, std::deque<Stall> stalls,
                  Accounts& accounts) {
  if (!std::ranges::is_sorted(stalls, {}, &Stall::from)) {
    std::ranges::sort(stalls, {},
                      [](const Stall& stall) { return std::pair(stall.from, stall.op); });
  }
  Pricing(trace, ops, accounts).run(stalls);
}

}  // namespace tailwave
