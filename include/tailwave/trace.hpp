#pragma once

#include <compare>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "tailwave/device.hpp"

namespace tailwave {

/// Times are near 1.8e18 ns, where a double steps by 256: they stay integers.
using Ns = std::int64_t;

/// A position in one of a trace's vectors.
using Index = std::uint32_t;
inline constexpr Index no_index = std::numeric_limits<Index>::max();

/// A kernel and how it was launched. Grids and blocks are products; 0 means not recorded.
struct Shape {
  Index name = 0;
  std::int64_t grid = 0;
  int block = 0;
  int registers = 0;
  int shared_bytes = 0;       ///< Static and dynamic together.
  int carveout_percent = -1;  ///< -1: none requested, or not recorded.
  int cluster_size = 0;
  int max_active_clusters = 0;

  auto operator<=>(const Shape&) const = default;
};

enum class StreamKind : std::uint8_t { unknown, legacy_default, blocking, non_blocking };

/// Stream ids are unique only in a context, and context ids only in a process.
struct Stream {
  std::int64_t process = 0;
  std::int64_t context = 0;
  std::int64_t id = 0;
  int device = 0;  ///< The ordinal, as in Device::ordinal.
  StreamKind kind = StreamKind::unknown;

  bool operator==(const Stream&) const = default;
};

struct Thread {
  std::int64_t process = 0;
  std::int64_t id = 0;

  auto operator<=>(const Thread&) const = default;
};

/// `graph` is a whole graph launch whose nodes were not recorded.
enum class OpKind : std::uint8_t { kernel, upload, download, device_copy, memset, graph };

/// Work on the GPU, over the half-open interval [start, end).
struct Op {
  Ns start = 0;
  Ns end = 0;
  Index stream = 0;
  Index shape = no_index;     ///< Kernels only.
  Index call = no_index;      ///< The call that launched it. All nodes of a graph share one.
  std::int16_t channel = -1;  ///< The hardware queue, or -1 when not recorded.
  OpKind kind = OpKind::kernel;
  bool pageable = false;  ///< A copy to or from pageable host memory.

  bool operator==(const Op&) const = default;
};

enum class CallKind : std::uint8_t {
  other,
  launch,
  graph_launch,
  copy_async,
  copy_blocking,
  memset,
  device_sync,
  stream_sync,
  event_sync,
  event_record,
  stream_wait,
  allocate,  ///< Memory or a stream. Like `release`, it may wait for the GPU.
  release,
  lazy_load,      ///< The driver loading a module or a kernel, often inside another call.
  poll,           ///< A loop of queries for a stream or an event, from the first to the last.
  host_function,  ///< It queues one. When that runs is not recorded.
  prefetch,
  page_faults,  ///< No call, and on no real thread: the GPU waited for managed memory.
};

/// A CUDA API call on the host.
struct Call {
  Ns start = 0;
  Ns end = 0;
  Index name = 0;
  Index thread = 0;
  Index stream = no_index;  ///< For synchronizations and event calls, where recorded.
  Index event = no_index;   ///< An id within the process, where recorded.
  CallKind kind = CallKind::other;

  bool operator==(const Call&) const = default;
};

/// An NVTX or record_function range: a host interval.
struct Range {
  Ns start = 0;
  Ns end = 0;
  Index name = 0;
  Index thread = 0;

  bool operator==(const Range&) const = default;
};

/// What live records, a recording and an import all become. TraceBuilder makes one.
/// `ops`, `calls` and `ranges` are sorted by start.
struct Trace {
  std::vector<Device> devices;
  std::vector<std::string> names;  ///< Valid UTF-8, free of control characters.
  std::vector<Shape> shapes;
  std::vector<Stream> streams;
  std::vector<Thread> threads;
  std::vector<Op> ops;
  std::vector<Call> calls;
  std::vector<Range> ranges;
  std::int64_t dropped_records = 0;   ///< The profiler had no room for them.
  std::int64_t impossible_times = 0;  ///< Left out for a zero, reversed or overrunning time.

  bool operator==(const Trace&) const = default;
};

}  // namespace tailwave
