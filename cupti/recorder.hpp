#pragma once

#include <cupti.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "tailwave/record.hpp"

namespace tailwave {

/// Throws RunError, in words that name the cause where it is a common one.
void check(CUptiResult status);

/// Each level adds to the one before.
enum class Detail : std::uint8_t {
  off,
  gpu_work,  ///< Kernels, copies and memsets.
  calls,     ///< The API calls that explain them.
};

/// The process's one CUPTI subscription. It is never ended, since CUPTI cannot safely be
/// restarted; activity kinds are switched on and off instead.
class Recorder {
 public:
  /// Subscribes on first use. Throws RunError where CUPTI is unavailable or in other hands.
  static Recorder& of_process();

  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;

  /// The sink is called from any thread, one call at a time. It must not call CUDA or CUPTI.
  void set_sink(RecordSink sink);

  void set_detail(Detail detail);

  /// Hands the records of all finished work to the sink. Does not wait for the GPU.
  void flush();

 private:
  Recorder();
  ~Recorder() = default;

  static void CUPTIAPI lend_buffer(std::uint8_t** buffer, std::size_t* size,
                                   std::size_t* max_records) noexcept;
  static void CUPTIAPI take_buffer(CUcontext context, std::uint32_t stream, std::uint8_t* buffer,
                                   std::size_t size, std::size_t valid_size) noexcept;
  void report_dropped();
  void emit(const Record& record) noexcept;

  CUpti_SubscriberHandle subscriber_ = nullptr;
  Detail detail_ = Detail::off;
  std::mutex pool_mutex_;
  std::vector<std::uint8_t*> pool_;
  std::mutex sink_mutex_;
  RecordSink sink_;
  std::int64_t lost_in_sink_ = 0;
};

}  // namespace tailwave
