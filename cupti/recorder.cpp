#include "cupti/recorder.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <cstring>
#include <utility>

#include "cupti/decoder.hpp"
#include "tailwave/error.hpp"
#include "tailwave/trace_builder.hpp"

namespace tailwave {
namespace {

constexpr std::size_t buffer_bytes = std::size_t{2} << 20;
constexpr std::size_t max_pooled_buffers = 16;

// CUPTI's buffer callbacks carry no user data.
Recorder* process_recorder = nullptr;

void set_kind(CUpti_ActivityKind kind, bool on) {
  check(on ? cuptiActivityEnable(kind) : cuptiActivityDisable(kind));
}

void set_gpu_work(bool on) {
  // KERNEL would serialise kernels. Without the other kinds, 13.0 leaks on graphs that hold them.
  for (const auto kind : {CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
                          CUPTI_ACTIVITY_KIND_MEMCPY2, CUPTI_ACTIVITY_KIND_MEMSET}) {
    set_kind(kind, on);
  }
}

/// Leaves out the calls that explain nothing. The loaded library is asked for its functions, as it
/// may be newer than the headers.
void set_api(CUpti_ActivityKind kind, CUpti_CallbackDomain domain,
             CUptiResult (*select)(CUpti_CallbackId, std::uint8_t), bool on) {
  // Selecting calls without their kind gives no records, whatever the documentation says.
  set_kind(kind, on);
  const char* name = nullptr;
  for (CUpti_CallbackId id = 1; on && cuptiGetCallbackName(domain, id, &name) == CUPTI_SUCCESS;
       ++id) {
    if (name != nullptr && call_kind(name) == CallKind::other) {
      select(id, 0);
    }
  }
}

void set_calls(bool on) {
  set_api(CUPTI_ACTIVITY_KIND_RUNTIME, CUPTI_CB_DOMAIN_RUNTIME_API, cuptiActivityEnableRuntimeApi,
          on);
  set_api(CUPTI_ACTIVITY_KIND_DRIVER, CUPTI_CB_DOMAIN_DRIVER_API, cuptiActivityEnableDriverApi, on);
  set_kind(CUPTI_ACTIVITY_KIND_SYNCHRONIZATION, on);
  // CUDA 12.8 always takes device timestamps of events, which makes streams wait for each other.
  constexpr std::uint32_t cupti_12_8 = 26;
  std::uint32_t version = 0;
  check(cuptiGetVersion(&version));
  if (version != cupti_12_8) {
    set_kind(CUPTI_ACTIVITY_KIND_CUDA_EVENT, on);
  }
}

}  // namespace

void check(CUptiResult status) {
  if (status == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED) {
    throw RunError(
        "another profiler (such as Nsight, compute-sanitizer or torch.profiler) holds CUPTI in "
        "this process");
  }
  if (status != CUPTI_SUCCESS) {
    const char* name = "an unknown error";
    cuptiGetResultString(status, &name);
    throw RunError(fmt::format("CUPTI reports {}", name));
  }
}

Recorder& Recorder::of_process() {
  static auto* const recorder = new Recorder;
  return *recorder;
}

Recorder::Recorder() {
  const auto ignore = [](void*, CUpti_CallbackDomain, CUpti_CallbackId, const void*) {};
  check(cuptiSubscribe(&subscriber_, ignore, nullptr));
  process_recorder = this;
  pool_.reserve(max_pooled_buffers);
  check(cuptiSetThreadIdType(CUPTI_ACTIVITY_THREAD_ID_TYPE_SYSTEM));
  std::uint8_t zeroed = 1;
  std::size_t size = sizeof zeroed;
  check(cuptiActivitySetAttribute(CUPTI_ACTIVITY_ATTR_ZEROED_OUT_ACTIVITY_BUFFER, &size, &zeroed));
  check(cuptiActivityRegisterCallbacks(lend_buffer, take_buffer));
}

void Recorder::set_sink(RecordSink sink) {
  const std::scoped_lock lock(sink_mutex_);
  sink_ = std::move(sink);
}

void Recorder::set_detail(Detail detail) {
  const Detail before = std::exchange(detail_, detail);
  const auto switch_level = [&](Detail level, void (*set)(bool)) {
    if ((detail >= level) != (before >= level)) {
      set(detail >= level);
    }
  };
  switch_level(Detail::gpu_work, set_gpu_work);
  switch_level(Detail::calls, set_calls);
}

void Recorder::flush() {
  check(cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED));
  report_dropped();
}

void Recorder::report_dropped() {
  std::size_t dropped = 0;
  if (cuptiActivityGetNumDroppedRecords(nullptr, 0, &dropped) == CUPTI_SUCCESS && dropped > 0) {
    emit(DroppedRecords{static_cast<std::int64_t>(dropped)});
  }
}

// The lock is taken a record at a time: decoding calls CUPTI, which must not happen under it.
void Recorder::emit(const Record& record) noexcept {
  const std::scoped_lock lock(sink_mutex_);
  try {
    if (sink_ && lost_in_sink_ > 0) {
      sink_(DroppedRecords{lost_in_sink_});
      lost_in_sink_ = 0;
    }
    if (sink_) {
      sink_(record);
    }
  } catch (...) {
    ++lost_in_sink_;
  }
}

void Recorder::lend_buffer(std::uint8_t** buffer, std::size_t* size,
                           std::size_t* max_records) noexcept {
  Recorder& self = *process_recorder;
  const std::scoped_lock lock(self.pool_mutex_);
  if (self.pool_.empty()) {
    // Given no buffer, CUPTI drops records and counts them.
    *buffer = static_cast<std::uint8_t*>(std::calloc(buffer_bytes, 1));
  } else {
    *buffer = self.pool_.back();
    self.pool_.pop_back();
  }
  *size = *buffer != nullptr ? buffer_bytes : 0;
  *max_records = 0;
}

void Recorder::take_buffer(CUcontext /*context*/, std::uint32_t /*stream*/, std::uint8_t* buffer,
                           std::size_t /*size*/, std::size_t valid_size) noexcept {
  if (buffer == nullptr) {
    return;
  }
  Recorder& self = *process_recorder;
  decode_buffer({buffer, valid_size}, [&](const Record& record) { self.emit(record); });
  self.report_dropped();
  std::memset(buffer, 0, valid_size);
  const std::scoped_lock lock(self.pool_mutex_);
  if (self.pool_.size() < max_pooled_buffers) {
    self.pool_.push_back(buffer);
  } else {
    std::free(buffer);
  }
}

}  // namespace tailwave
