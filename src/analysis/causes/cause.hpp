#pragma once

#include <cstddef>
#include <cstdint>

namespace tailwave {

/// What keeps work from overlapping.
enum class Cause : std::uint8_t {
  one_stream,
  default_stream,
  host_sync,
  allocation,
  pageable_copy,
  event_wait,
  launch_bound,
  gpu_full,
  connections,
  lazy_loading,
  launch_blocking,
  host_function,
  page_faults,
  queue_full,
  exclusive,
};
inline constexpr std::size_t cause_count = static_cast<std::size_t>(Cause::exclusive) + 1;

}  // namespace tailwave
