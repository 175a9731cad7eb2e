#include "analysis/causes/pricing.hpp"

#include <algorithm>
#include <queue>
#include <utility>

#include "analysis/timeline/kernels.hpp"

namespace tailwave {
namespace {

/// With this share of its block slots in use, the GPU counts as full.
constexpr double full_load = 0.85;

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

/// Walks forward through time, and divides each instant among the causes that hold work then.
class Pricing {
 public:
  Pricing(const Trace& trace, std::span<const Op> ops, Accounts& accounts)
      : ops_(ops), accounts_(accounts) {
    const Device device = device_of(trace, ops.front());
    for (const Shape& shape : trace.shapes) {
      loads_.push_back(load_of(shape, device));
    }
  }

  /// `holds` are sorted by their beginning.
  void run(const std::deque<Hold>& holds) {
    Index next_op = 0;
    for (const Hold& hold : holds) {
      for (; next_op < ops_.size() && ops_[next_op].start <= hold.from; ++next_op) {
        begin(ops_[next_op].start, {ops_[next_op].end, next_op, nullptr});
      }
      begin(hold.from, {hold.to, hold.op, &hold});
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
    const Hold* hold;  ///< Null for a running operation.

    bool operator<(const Open& other) const { return end > other.end; }
  };
  struct Held {
    std::array<int, cause_count> by_cause{};
    int all = 0;
    int copies = 0;
    const Hold* latest = nullptr;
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
    if (open.hold == nullptr) {
      load_.add(op.shape == no_index ? Load{.running = 1} : loads_[op.shape], sign);
      return;
    }
    Held& held = open.hold->if_alone ? held_if_alone_ : held_;
    held.by_cause.at(static_cast<std::size_t>(open.hold->cause)) += sign;
    held.all += sign;
    held.copies += op.kind == OpKind::upload || op.kind == OpKind::download ? sign : 0;
    held.latest = sign > 0 ? open.hold : held.latest;
  }

  void charge(Ns to) {
    const auto length = static_cast<double>(to - std::exchange(now_, to));
    const bool alone = load_.running == 1;
    const Held& held = held_.all == 0 && alone ? held_if_alone_ : held_;
    if (length <= 0 || held.all == 0 || load_.running == 0) {
      return;
    }
    // Holding H operations back while L run loses H/L of the time, and no more than all of it.
    const double each = length / std::max(held.all, load_.running);
    const double used = held.copies > 0 ? 0 : std::clamp(load_.used, 0.0, 1.0);
    double full_ns = 0;
    for (std::size_t c = 0; c < cause_count; ++c) {
      if (held.by_cause.at(c) == 0) {
        continue;
      }
      const double part = each * held.by_cause.at(c);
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
      if (std::exchange(cited_, held.latest) != held.latest) {
        full.cite(*held.latest);
      }
    }
  }

  std::span<const Op> ops_;
  Accounts& accounts_;
  std::vector<Load> loads_;  ///< By shape.
  std::priority_queue<Open> open_;
  Ns now_ = 0;
  Load load_;
  Held held_;
  Held held_if_alone_;
  const Hold* cited_ = nullptr;
};

}  // namespace

void price_holds(const Trace& trace, std::span<const Op> ops, std::deque<Hold> holds,
                 Accounts& accounts) {
  if (!std::ranges::is_sorted(holds, {}, &Hold::from)) {
    std::ranges::sort(holds, {}, [](const Hold& hold) { return std::pair(hold.from, hold.op); });
  }
  Pricing(trace, ops, accounts).run(holds);
}

}  // namespace tailwave
