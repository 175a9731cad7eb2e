#pragma once

#include <map>
#include <mutex>
#include <tuple>
#include <utility>

#include "stage/byte_table.hpp"
#include "tailwave/record.hpp"

namespace tailwave {

/// Collects the activity records of one group of the program's instances. Safe on any thread.
class GroupRecords {
 public:
  struct Taken {
    Ns kernel_ns = 0;
    /// By call, kind and kernel: the start and length of each. A graph launch has many.
    std::map<std::tuple<std::uint32_t, OpKind, std::string_view>, std::multimap<Ns, Ns>> of_call;

    /// Returns the length of the last one that has not been claimed, or 0.
    Ns claim_last(std::uint32_t correlation, OpKind kind, std::string_view symbol) {
      const auto found = of_call.find({correlation, kind, symbol});
      return found == of_call.end() || found->second.empty()
                 ? 0
                 : found->second.extract(std::prev(found->second.end())).mapped();
    }
  };

  void add(const Record& record) {
    const auto* op = std::get_if<OpRecord>(&record);
    if (op == nullptr || op->start <= 0 || op->end < op->start ||
        op->name.contains(byte_kernel_name)) {
      return;
    }
    const std::scoped_lock lock(mutex_);
    const bool kernel = op->kind == OpKind::kernel;
    // CUPTI keeps a kernel's name for good.
    taken_.of_call[{op->correlation, op->kind, kernel ? op->name : ""}].emplace(
        op->start, op->end - op->start);
    taken_.kernel_ns += kernel ? op->end - op->start : 0;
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
