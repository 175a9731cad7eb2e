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

  /// If it has one, it runs on that, whichever stream count it is asked for.
  virtual const Timetable* timetable() const = 0;

  /// The same work as that schedule does it. One stream needs no copies of buffers, for example.
  virtual Workload& for_schedule(const Schedule& schedule) = 0;
};

}  // namespace tailwave
