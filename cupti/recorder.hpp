#pragma once

#include <cupti.h>

#include <atomic>
#include <cstdint>
#include <functional>
#include <mutex>
#include <string_view>

#include "cupti/buffers.hpp"
#include "tailwave/record.hpp"

namespace tailwave {

/// Throws RunError, in words that name the cause where it is a common one.
void check(CUptiResult status);

/// Each level adds to the one before.
enum class Detail : std::uint8_t {
  off,
  streams,   ///< The kind of each stream, which is told only as it is created.
  gpu_work,  ///< Kernels, copies and memsets.
  calls,     ///< The API calls that explain them, and lazy loads.
};

/// Runs on the program's thread, before and after a driver call. It must not throw.
using DriverCallback = void (*)(CUpti_CallbackId, const CUpti_CallbackData&) noexcept;

/// Is given the image of a module as it is loaded, on the thread that loads it.
using ModuleCallback = void (*)(std::string_view) noexcept;

/// The process's one CUPTI subscription. Activity kinds are switched on and off within it.
class Recorder {
 public:
  /// Subscribes if it is not yet. Throws RunError where CUPTI is unavailable, too old or in use.
  static Recorder& of_process();

  /// Takes CUPTI out of the process, which alone makes launches as fast as they were: a mere
  /// subscription adds 10 µs to a graph launch. Unfinished work loses its records. Only for a
  /// program that will be stopped, as other threads' CUDA calls can crash on it.
  static void detach();

  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;

  /// The sink is called from any thread, one call at a time. It must not call CUDA or CUPTI.
  void set_sink(RecordSink sink);

  void set_detail(Detail detail);

  /// From now on. Call it as the program first asks for managed memory, so that others do not pay
  /// for it. Throws RunError where the system does not allow it.
  static void record_page_faults();

  /// Calls back for the driver functions whose names `wanted` accepts, and for no others.
  void watch_driver(DriverCallback callback, const std::function<bool(std::string_view)>& wanted);

  void watch_modules(ModuleCallback callback);

  /// Hands all records to the sink, without waiting for the GPU: unfinished work has no times.
  void flush();

  /// Hands over the records of finished work, and keeps the rest for later. For a running program;
  /// a record can take two calls to arrive.
  void flush_finished();

 private:
  Recorder() = default;
  ~Recorder() = default;

  static Recorder& instance();
  void subscribe();
  static void CUPTIAPI take_buffer(CUcontext context, std::uint32_t stream, std::uint8_t* memory,
                                   std::size_t size, std::size_t used) noexcept;
  void deliver(Buffer& buffer, std::size_t position, const Record& record) noexcept;
  void report_dropped();

  CUpti_SubscriberHandle subscriber_ = nullptr;
  Detail detail_ = Detail::off;
  std::atomic<DriverCallback> callback_ = nullptr;
  std::atomic<ModuleCallback> module_callback_ = nullptr;
  BufferPool buffers_;
  std::mutex sink_mutex_;
  RecordSink sink_;
  std::int64_t lost_in_sink_ = 0;
};

}  // namespace tailwave
