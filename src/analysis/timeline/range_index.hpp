#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "tailwave/trace.hpp"

namespace tailwave {

/// The positions of the ranges with this name, or if there are none, with a name that matches it
/// as a shell pattern.
std::vector<Index> ranges_named(const Trace& trace, const std::string& pattern);

/// Finds the operations that were launched in a range: by its own thread, or by a helper, such as
/// the thread that runs PyTorch's backward pass. A helper opens none of the ranges in question,
/// and launches on a stream of the range's thread (on any, if that thread launches nothing).
class RangeIndex {
 public:
  /// Positions in the index's order of launches.
  struct Slice {
    Index begin = 0;
    Index end = 0;
  };
  /// One occurrence of a range in which something was launched.
  struct Instance {
    Index range = 0;
    std::vector<Slice> slices;
    Ns gpu_ns = 0;
  };

  RangeIndex(const Trace& trace, std::span<const Op> ops);

  /// Visits those of `ranges` (ascending positions) that hold work and lie inside no other of them.
  void for_each(std::span<const Index> ranges,
                const std::function<void(const Instance&)>& visit) const;

  /// Ascending positions in `ops`.
  std::vector<Index> members(const Instance& instance) const;

 private:
  void find_helpers();
  Slice slice(Index thread, const Range& range) const;

  const Trace& trace_;
  std::span<const Op> ops_;
  std::vector<Index> order_;         ///< By thread, then by call.
  std::vector<Ns> time_before_;      ///< The operations' times, summed along `order_`.
  std::vector<Index> thread_begin_;  ///< Where each thread's launches begin in `order_`.
  std::vector<std::vector<Index>> helpers_;
};

}  // namespace tailwave
