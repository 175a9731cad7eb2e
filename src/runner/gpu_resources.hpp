#pragma once

#include <cstddef>
#include <map>

#include "runner/disturbance.hpp"
#include "runner/gate.hpp"
#include "runner/streams.hpp"

namespace tailwave {

/// What measurements need on the current device. One serves a whole sweep, so that every
/// experiment meets the same streams on the same hardware queues.
struct GpuResources {
  explicit GpuResources(int most_streams) : streams(most_streams) {}

  /// Evicts the L2 cache by writing twice its size.
  void flush_cache() {
    if (cache_filler.size() == 0) {
      cache_filler = DeviceArray<std::byte>(2UL * device_attribute(cudaDevAttrL2CacheSize));
    }
    check(cudaMemsetAsync(cache_filler.data(), 0, cache_filler.bytes(), streams.origin()));
  }

  Streams& streams_of(Priority priority) {
    return priority == Priority::equal
               ? streams
               : ranked_streams.try_emplace(priority, streams.size(), priority).first->second;
  }

  Streams streams;
  std::map<Priority, Streams> ranked_streams;
  Gate gate;
  DisturbanceProbe disturbance;
  DeviceArray<std::byte> cache_filler;
};

}  // namespace tailwave
