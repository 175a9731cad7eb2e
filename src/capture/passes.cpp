#include "capture/passes.hpp"

#include <algorithm>
#include <limits>
#include <vector>

namespace tailwave {
namespace {

constexpr std::int64_t longest_memory = 2048;

/// How many of the latest instances are like the one `period` before them.
std::int64_t matches(std::span<const Instance> history, std::int64_t period) {
  const std::int64_t last = std::ssize(history) - 1;
  std::int64_t earlier = last - period;
  for (; earlier >= std::max<std::int64_t>(0, last - longest_memory); --earlier) {
    const Instance& a = history[earlier];
    const Instance& b = history[earlier + period];
    // The program's set-up comes before its very first instance.
    if (a.name != b.name || a.work != b.work || (a.before != b.before && earlier > 0)) {
      break;
    }
  }
  return last - period - earlier;
}

}  // namespace

Passes find_passes(std::span<const Instance> history, int group) {
  const std::int64_t size = std::ssize(history);
  std::int64_t period = 1;
  std::int64_t most = 1;
  for (std::int64_t each = 1; each + most < std::min(size, longest_memory); ++each) {
    if (const std::int64_t matched = matches(history, each); matched > most) {
      period = each;
      most = matched;
    }
  }
  if (period == 1) {
    return {.period = group};
  }
  // A pass begins after its longest gap. A gap can be long by accident, but never short.
  std::vector<Ns> gaps(period, std::numeric_limits<Ns>::max());
  for (std::int64_t i = size - most - period; i < size; ++i) {
    gaps[i % period] = std::min(gaps[i % period], history[i].gap_ns);
  }
  // Most programs start with a whole pass, so it takes a clear difference to say otherwise.
  const auto longest = std::ranges::max_element(gaps);
  return {period, *longest / 3 > gaps[0] ? longest - gaps.begin() : 0};
}

}  // namespace tailwave
