#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "formats/nsys/database.hpp"
#include "tailwave/device.hpp"

namespace tailwave {

/// The GPUs of an Nsight Systems export. Records give each process's own CUDA ordinal, and under
/// CUDA_VISIBLE_DEVICES two processes can mean different GPUs by the same one.
class NsysDevices {
 public:
  explicit NsysDevices(Database& database);

  /// The device's number in the trace: its ordinal, unless renumbered().
  int number(std::int64_t process, int ordinal) const;

  /// Whether the ordinals are ambiguous, so that devices take Nsight's own GPU ids.
  bool renumbered() const { return renumbered_; }

  const std::vector<Device>& devices() const { return devices_; }

 private:
  void add_gpu(const DatabaseRow& row, const std::map<int, int>& ordinal_of_gpu);

  std::map<std::pair<std::int64_t, int>, int> gpus_;  ///< By process and ordinal.
  std::map<int, int> usable_sms_;  ///< By GPU. A MIG instance or MPS client has fewer than its GPU.
  bool renumbered_ = false;
  std::vector<Device> devices_;
};

}  // namespace tailwave
