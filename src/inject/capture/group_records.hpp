#pragma once

#include <algorithm>
#include <map>
#include <mutex>
#include <utility>

#include "stage/byte_table.hpp"
#include "tailwave/record.hpp"

namespace tailwave {

/// Collects the activity records of one group of the program's instances. Safe on any thread.
class GroupRecords {
 public:
  struct Taken {
    Ns kernel_ns = 0;
    /// From a call's first kernel to its last. Of its copies only the last: our own come before it.
    std::map<std::pair<std::uint32_t, OpKind>, Op> of_call;
  };

  void add(const Record& record) {
    const auto* op = std::get_if<OpRecord>(&record);
    if (op == nullptr || op->start <= 0 || op->end < op->start ||
        op->name.find(byte_kernel_name) != std::string_view::npos) {
      return;
    }
    const std::scoped_lock lock(mutex_);
    const Op own{.start = op->start, .end = op->end};
    Op& span = taken_.of_call.try_emplace({op->correlation, op->kind}, own).first->second;
    if (op->kind == OpKind::kernel) {
      taken_.kernel_ns += op->end - op->start;
      span = {.start = std::min(span.start, own.start), .end = std::max(span.end, own.end)};
    } else if (own.start > span.start) {
      span = own;
    }
  }

  /// What has come since the last call.
  Taken take() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(taken_, {});
  }

 private:
  std::mutex mutex_;
  Taken taken_;
};

}  // namespace tailwave
