#include "capture/capture_plan.hpp"

#include <algorithm>
#include <span>

namespace tailwave {
namespace {

constexpr int most_captures = 6;
constexpr int fewest_traced = 3;
constexpr int most_traced = 24;
constexpr Ns longest_tracing_ns = 250'000'000;
constexpr int fewest_timed = 5;
constexpr int most_timed = 31;
constexpr Ns longest_timing_ns = 500'000'000;

}  // namespace

void CapturePlan::open() {
  if (!in_group_) {
    treatment_ = finished_ ? Treatment::none : choose();
    in_group_ = treatment_ != Treatment::none;
    previous_ = in_group_ ? start_ : previous_;
    start_ = in_group_ ? instances() : start_;
  }
}

Treatment CapturePlan::choose() {
  const std::int64_t next = instances();
  if (!captured_) {
    return next == skip_.value_or(0) ? Treatment::capture : Treatment::none;
  }
  if (!settled_ && !warm_) {
    passes_ = find_passes(history_, group_);
    passes_.first = skip_.value_or(passes_.first);
  }
  if (!passes_.begin_with(next)) {
    return Treatment::none;
  }
  if (settled_) {
    return Treatment::time;
  }
  const bool wanted = (*captured_ == 0 && !warm_) || outdated_ || !passes_.begin_with(*captured_);
  return wanted && !skip_ && captures_ < most_captures ? Treatment::capture : Treatment::trace;
}

bool CapturePlan::close(const Instance& instance, Ns now) {
  history_.push_back(instance);
  if (!in_group_ || position() < group_) {
    return false;
  }
  in_group_ = false;
  ++groups_;
  if (treatment_ == Treatment::capture) {
    captured_ = start_;
    ++captures_;
    groups_ = 0;
    since_ = now;
    outdated_ = false;
  } else if (treatment_ == Treatment::trace) {
    after_trace(now);
  } else {
    finished_ =
        groups_ == most_timed || (groups_ >= fewest_timed && now - since_ > longest_timing_ns);
  }
  return true;
}

void CapturePlan::after_trace(Ns now) {
  const bool may_change = !skip_ && captures_ < most_captures;
  // Shapes that change with every pass are no reason to capture again. Other kernels are.
  outdated_ = may_change && !same_shapes() && alike(start_, previous_, like_captured());
  const bool enough = groups_ >= (skip_ || warm_ ? fewest_traced : most_traced) ||
                      (groups_ >= fewest_traced && now - since_ > longest_tracing_ns);
  const bool just_changed = may_change && !same_shapes() && alike(previous_, *captured_, true);
  if (enough && !outdated_ && !just_changed) {
    settled_ = true;
    groups_ = 0;
    since_ = now;
  }
}

bool CapturePlan::alike(std::int64_t a, std::int64_t b, bool shapes) const {
  const std::span all(history_);
  const bool followed = treatment_ != Treatment::time;
  return std::ranges::equal(
      all.subspan(a, group_), all.subspan(b, group_), [&](const Instance& x, const Instance& y) {
        return x.name == y.name &&
               (!followed || (x.work == y.work && (!shapes || x.shapes == y.shapes)));
      });
}

}  // namespace tailwave
