#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace tailwave {

/// What decides how many blocks an NVIDIA GPU holds at once. Sizes are in bytes.
struct OccupancyLimits {
  int compute_major = 0;
  int compute_minor = 0;
  int sms = 0;
  int threads_per_sm = 0;
  int threads_per_block = 0;
  int registers_per_sm = 0;
  int registers_per_block = 0;
  int shared_per_sm = 0;
  int shared_per_block = 0;
  int shared_per_block_optin = 0;
  int shared_reserved_per_block = 0;

  bool operator==(const OccupancyLimits&) const = default;
};

struct Device {
  int ordinal = 0;
  std::string name;
  std::optional<OccupancyLimits> limits;
  std::int64_t memory_bytes = 0;  ///< 0 when unknown, like the two below.
  std::int64_t l2_bytes = 0;
  int copy_engines = 0;

  bool operator==(const Device&) const = default;
};

}  // namespace tailwave
