#pragma once

#include "schedule/step_order.hpp"
#include "tailwave/workload.hpp"

namespace tailwave {

/// A workload whose tasks may have to wait for each other, and for the host.
class OrderedWorkload : public Workload {
 public:
  virtual const Precedence& precedence() const = 0;

  /// The host's time that a graph would not remove.
  virtual Ns own_work_ns() const = 0;

  /// The same work as one stream would do it, which needs no copies of buffers.
  virtual Workload& on_one_stream() = 0;
};

}  // namespace tailwave
