#pragma once

#include <algorithm>
#include <map>
#include <mutex>
#include <utility>

#include "replay/program_times.hpp"
#include "tailwave/record.hpp"

namespace tailwave {

/// Collects the activity records of one group of the program's instances. Safe on any thread.
class GroupRecords {
 public:
  struct Taken {
    TracedGroup group;
    /// Our own copies share the id of the call that they are made in, and come before its work.
    std::map<std::pair<std::uint32_t, OpKind>, Op> last_of_call;
  };

  void add(const Record& record) {
    const auto* op = std::get_if<OpRecord>(&record);
    if (op == nullptr || op->start <= 0 || op->end < op->start) {
      return;
    }
    const std::scoped_lock lock(mutex_);
    if (Op& last = taken_.last_of_call[{op->correlation, op->kind}]; op->start > last.start) {
      last = {.start = op->start, .end = op->end};
    }
    if (op->kind == OpKind::kernel) {
      taken_.group.kernel_ns += op->end - op->start;
      taken_.group.launches.emplace_back(op->name, op->shape.grid);
    }
  }

  /// What has come since the last call.
  Taken take() {
    const std::scoped_lock lock(mutex_);
    std::ranges::sort(taken_.group.launches);
    return std::exchange(taken_, {});
  }

 private:
  std::mutex mutex_;
  Taken taken_;
};

}  // namespace tailwave
