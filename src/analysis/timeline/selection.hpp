#pragma once

#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tailwave/trace.hpp"

namespace tailwave {

/// The part of a trace to analyse. The default is all of it.
struct Selection {
  std::string range;  ///< A name or a shell pattern.
  std::optional<int> device;
  /// Operations that start in this window, counted from the trace's first one, are kept whole.
  Ns from_ns = 0;
  Ns to_ns = std::numeric_limits<Ns>::max();

  bool is_whole() const { return range.empty() && from_ns == 0 && to_ns == Selection().to_ns; }
};

/// The ordinals of the devices that ran kernels or graphs, ascending.
std::vector<int> devices_with_kernels(const Trace& trace);

/// One device's operations. They are copied only where the trace's own cannot be viewed.
class DeviceOps {
 public:
  DeviceOps(const Trace& trace, int device, const Selection& selection);
  DeviceOps(const DeviceOps&) = delete;
  DeviceOps& operator=(const DeviceOps&) = delete;

  std::span<const Op> all() const { return all_; }
  std::span<const Op> selected() const { return selected_; }

  /// The gaps between selected operations in which others started: that is not idle time.
  Ns outside_ns() const;

 private:
  std::vector<Op> all_copy_;
  std::vector<Op> selected_copy_;
  std::span<const Op> all_;
  std::span<const Op> selected_;
};

}  // namespace tailwave
