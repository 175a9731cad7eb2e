#include "formats/nsys/nsys_devices.hpp"

#include "formats/common/device_limits.hpp"

namespace tailwave {

namespace {

/// The `gpuId` of a row of TARGET_INFO_CUDA_DEVICE, which may be null. Then it is that of the GPU
/// with the row's UUID or, without one, its ordinal. A GPU that the export does not describe gets
/// an id of its own.
class GpuIds {
 public:
  explicit GpuIds(Database& database) {
    database.for_each("TARGET_INFO_GPU", {"id", "uuid", "cuDevice"}, [&](const DatabaseRow& row) {
      ids_.try_emplace(std::string(row.text(1)), row.small(0));
      ids_.try_emplace(std::string(row.text(2)), row.small(0));
      unused_ = std::max(unused_, row.small(0) + 1);
    });
    database.for_each("TARGET_INFO_CUDA_DEVICE", {"gpuId"}, [&](const DatabaseRow& row) {
      unused_ = std::max(unused_, row.is_null(0) ? 0 : row.small(0) + 1);
    });
  }

  /// The columns are `pid`, `cudaId`, `gpuId` and `uuid`.
  int of(const DatabaseRow& row) {
    if (!row.is_null(2)) {
      return row.small(2);
    }
    const auto [entry, added] =
        ids_.try_emplace(std::string(row.text(row.is_null(3) ? 1 : 3)), unused_);
    unused_ += added ? 1 : 0;
    return entry->second;
  }

 private:
  std::map<std::string, int> ids_;  ///< By UUID, and by ordinal.
  int unused_ = 0;
};

}  // namespace

NsysDevices::NsysDevices(Database& database) {
  std::map<int, int> gpu_of_ordinal;
  std::map<int, int> ordinal_of_gpu;
  GpuIds ids(database);
  database.for_each(
      "TARGET_INFO_CUDA_DEVICE", {"pid", "cudaId", "gpuId", "uuid", "numMultiprocessors"},
      [&](const DatabaseRow& row) {
        const int ordinal = row.small(1);
        const int gpu = ids.of(row);
        gpus_[{row.number(0), ordinal}] = gpu;
        if (const int sms = row.small(4); sms > 0) {
          // Where processes see different parts of one GPU, no one count holds.
          int& known = usable_sms_.try_emplace(gpu, sms).first->second;
          known = known == sms ? sms : 0;
        }
        renumbered_ |= gpu_of_ordinal.try_emplace(ordinal, gpu).first->second != gpu;
        renumbered_ |= ordinal_of_gpu.try_emplace(gpu, ordinal).first->second != ordinal;
      });
  for (const char* table : {"TARGET_INFO_GPU", "TARGET_INFO_CUDA_GPU"}) {
    database.for_each(table,
                      {"id", "cuDevice|deviceId", "name", "computeMajor|computeCapabilityMajor",
                       "computeMinor|computeCapabilityMinor", "smCount|numMultiprocessors",
                       "maxWarpsPerSm|maxWarpsPerMultiprocessor", "maxThreadsPerBlock",
                       "maxRegistersPerSm|maxRegistersPerMultiprocessor", "maxRegistersPerBlock",
                       "maxShmemPerSm|maxSharedMemoryPerMultiprocessor",
                       "maxShmemPerBlock|maxSharedMemoryPerBlock", "maxShmemPerBlockOptin"},
                      [&](const DatabaseRow& row) { add_gpu(row, ordinal_of_gpu); });
  }
  // A GPU can stand in both tables, and the first entry is the one that is used.
  std::ranges::stable_partition(devices_,
                                [](const Device& each) { return each.limits.has_value(); });
}

void NsysDevices::add_gpu(const DatabaseRow& row, const std::map<int, int>& ordinal_of_gpu) {
  const auto used = ordinal_of_gpu.find(row.small(0));
  if (!gpus_.empty() && used == ordinal_of_gpu.end()) {
    return;
  }
  const int ordinal = gpus_.empty() ? row.small(row.is_null(1) ? 0 : 1) : used->second;
  const auto usable = usable_sms_.find(row.small(0));
  devices_.push_back(
      {.ordinal = renumbered_ ? row.small(0) : ordinal,
       .name = std::string(row.text(2)),
       .limits = completed({.compute_major = row.small(3),
                            .compute_minor = row.small(4),
                            .sms = usable != usable_sms_.end() ? usable->second : row.small(5),
                            .threads_per_sm = 32 * row.small(6),
                            .threads_per_block = row.small(7),
                            .registers_per_sm = row.small(8),
                            .registers_per_block = row.small(9),
                            .shared_per_sm = row.small(10),
                            .shared_per_block = row.small(11),
                            .shared_per_block_optin = row.small(12)})});
}

int NsysDevices::number(std::int64_t process, int ordinal) const {
  const auto found = renumbered_ ? gpus_.find({process, ordinal}) : gpus_.end();
  return found == gpus_.end() ? ordinal : found->second;
}

}  // namespace tailwave
