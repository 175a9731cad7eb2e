#include "cupti/recorder.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "cupti/decoder.hpp"
#include "tailwave/error.hpp"

namespace tailwave {
namespace {

constexpr std::uint32_t cupti_12_4 = 22;
constexpr std::uint32_t cupti_12_8 = 26;
constexpr std::uint32_t cupti_13_0 = 130000;

std::uint32_t cupti_version() {
  std::uint32_t version = 0;
  check(cuptiGetVersion(&version));
  return version;
}

void switch_on(CUpti_ActivityAttribute attribute) {
  std::uint8_t on = 1;
  std::size_t size = sizeof on;
  check(cuptiActivitySetAttribute(attribute, &size, &on));
}

void set_kind(CUpti_ActivityKind kind, bool on) {
  check(on ? cuptiActivityEnable(kind) : cuptiActivityDisable(kind));
}

void set_streams(bool on) {
  set_kind(CUPTI_ACTIVITY_KIND_CONTEXT, on);
  set_kind(CUPTI_ACTIVITY_KIND_STREAM, on);
}

void set_gpu_work(bool on) {
  // KERNEL would serialise kernels. Without the other kinds, 13.0 leaks on graphs that hold them.
  for (const auto kind : {CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
                          CUPTI_ACTIVITY_KIND_MEMCPY2, CUPTI_ACTIVITY_KIND_MEMSET}) {
    set_kind(kind, on);
  }
}

/// The loaded library is asked for its functions, as it may be newer than the headers.
template <class Visit>
void for_each_function(CUpti_CallbackDomain domain, Visit visit) {
  const char* name = nullptr;
  for (CUpti_CallbackId id = 1; cuptiGetCallbackName(domain, id, &name) == CUPTI_SUCCESS; ++id) {
    visit(id, name != nullptr ? name : "");
  }
}

/// The first libcupti in a process serves all of it, and that of PyTorch 2.6 lacks these functions.
/// Were they linked, the recorder could not load there. Null if missing.
auto call_selector(CUpti_CallbackDomain domain) {
  const char* const name = domain == CUPTI_CB_DOMAIN_RUNTIME_API ? "cuptiActivityEnableRuntimeApi"
                                                                 : "cuptiActivityEnableDriverApi";
  const std::string library = fmt::format("libcupti.so.{}", CUDA_VERSION / 1000);
  return reinterpret_cast<decltype(&cuptiActivityEnableDriverApi)>(
      dlvsym(RTLD_DEFAULT, name, library.c_str()));
}

/// Selecting calls without their kind gives no records, so the unwanted ones are left out instead.
/// A CUPTI that cannot do so records them all, and the decoder drops them.
void set_api(CUpti_ActivityKind kind, CUpti_CallbackDomain domain, bool on) {
  set_kind(kind, on);
  const auto select = call_selector(domain);
  for_each_function(domain, [&](CUpti_CallbackId id, std::string_view name) {
    if (on && select != nullptr && !call_is_wanted(name)) {
      select(id, 0);
    }
  });
}

// Up to 12.8, event records come with SYNCHRONIZATION and their own kind is refused. In 12.8 and
// 12.9 they carry device timestamps, which make streams wait for each other and can deadlock in
// cuEventRecord.
std::vector<CUpti_ActivityKind> kinds_for_waits(std::uint32_t version) {
  if (version >= cupti_13_0) {
    return {CUPTI_ACTIVITY_KIND_SYNCHRONIZATION, CUPTI_ACTIVITY_KIND_CUDA_EVENT};
  }
  if (version == cupti_12_8) {
    return {};
  }
  return {CUPTI_ACTIVITY_KIND_SYNCHRONIZATION};
}

void set_calls(bool on) {
  set_api(CUPTI_ACTIVITY_KIND_RUNTIME, CUPTI_CB_DOMAIN_RUNTIME_API, on);
  set_api(CUPTI_ACTIVITY_KIND_DRIVER, CUPTI_CB_DOMAIN_DRIVER_API, on);
  set_kind(CUPTI_ACTIVITY_KIND_OVERHEAD, on);
  for (const CUpti_ActivityKind kind : kinds_for_waits(cupti_version())) {
    set_kind(kind, on);
  }
}

bool finished(const Record& record) {
  return std::visit(
      [](const auto& value) {
        if constexpr (requires { value.end; }) {
          return value.start > 0 && value.end >= value.start;
        }
        return true;
      },
      record);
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

// Never destroyed: CUPTI calls back until the process ends, and with no user data.
Recorder& Recorder::instance() {
  static auto* const recorder = new Recorder;
  return *recorder;
}

Recorder& Recorder::of_process() {
  if (instance().subscriber_ == nullptr) {
    instance().subscribe();
  }
  return instance();
}

void Recorder::detach() {
  Recorder& self = instance();
  if (std::exchange(self.subscriber_, nullptr) != nullptr) {
    self.set_sink({});
    self.flush();
    check(cuptiFinalize());
    self.detail_ = Detail::off;
    self.callback_ = nullptr;
  }
}

void Recorder::subscribe() {
  if (cupti_version() < cupti_12_4) {
    throw RunError(
        "the program has loaded a CUPTI older than CUDA 12.4's, as PyTorch for CUDA 12.1 does. Use "
        "a build of it for CUDA 12.4 or later, or give torch.profiler's trace to tailwave analyze");
  }
  const auto dispatch = [](void*, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                           const void* data) {
    if (const DriverCallback callback = instance().callback_;
        callback != nullptr && domain == CUPTI_CB_DOMAIN_DRIVER_API) {
      callback(id, *static_cast<const CUpti_CallbackData*>(data));
    } else if (domain == CUPTI_CB_DOMAIN_RESOURCE && id == CUPTI_CBID_RESOURCE_MODULE_LOADED) {
      const auto& module = *static_cast<const CUpti_ModuleResourceData*>(
          static_cast<const CUpti_ResourceData*>(data)->resourceDescriptor);
      instance().module_callback_.load()({module.pCubin, module.cubinSize});
    }
  };
  // Given no buffer, CUPTI drops records and counts them.
  const auto lend = [](std::uint8_t** memory, std::size_t* size, std::size_t* most_records) {
    const std::span<std::uint8_t> bytes = instance().buffers_.lend();
    *memory = bytes.data();
    *size = bytes.size();
    *most_records = 0;
  };
  CUpti_SubscriberHandle subscriber = nullptr;
  check(cuptiSubscribe(&subscriber, dispatch, nullptr));
  check(cuptiSetThreadIdType(CUPTI_ACTIVITY_THREAD_ID_TYPE_SYSTEM));
  switch_on(CUPTI_ACTIVITY_ATTR_ZEROED_OUT_ACTIVITY_BUFFER);
  // The default from 13.0. In a shared buffer, queued kernels hold back every thread's records.
  if (cupti_version() < cupti_13_0) {
    switch_on(CUPTI_ACTIVITY_ATTR_PER_THREAD_ACTIVITY_BUFFER);
  }
  check(cuptiActivityRegisterCallbacks(lend, take_buffer));
  subscriber_ = subscriber;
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
  switch_level(Detail::streams, set_streams);
  switch_level(Detail::gpu_work, set_gpu_work);
  switch_level(Detail::calls, set_calls);
}

void Recorder::record_page_faults() {
  CUpti_ActivityUnifiedMemoryCounterConfig faults{
      .scope = CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_SCOPE_PROCESS_ALL_DEVICES,
      .kind = CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_GPU_PAGE_FAULT,
      .enable = 1};
  check(cuptiActivityConfigureUnifiedMemoryCounter(&faults, 1));
  set_kind(CUPTI_ACTIVITY_KIND_UNIFIED_MEMORY_COUNTER, true);
}

void Recorder::watch_driver(DriverCallback callback,
                            const std::function<bool(std::string_view)>& wanted) {
  callback_ = callback;
  for_each_function(CUPTI_CB_DOMAIN_DRIVER_API, [&](CUpti_CallbackId id, std::string_view name) {
    cuptiEnableCallback(wanted(name) ? 1 : 0, subscriber_, CUPTI_CB_DOMAIN_DRIVER_API, id);
  });
}

void Recorder::watch_modules(ModuleCallback callback) {
  module_callback_ = callback;
  check(cuptiEnableCallback(1, subscriber_, CUPTI_CB_DOMAIN_RESOURCE,
                            CUPTI_CBID_RESOURCE_MODULE_LOADED));
}

void Recorder::flush() {
  check(cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED));
  report_dropped();
}

// CUPTI holds a buffer back while any kernel in it is queued, which on a busy GPU can be minutes,
// and forcing it out loses those kernels. But it has filled in the finished ones, in our memory.
void Recorder::flush_finished() {
  check(cuptiActivityFlushAll(0));
  for (const std::shared_ptr<Buffer>& buffer : buffers_.held_back()) {
    std::size_t position = 0;
    peek_buffer(buffer->bytes, [&](const Record& record) {
      if (finished(record)) {
        deliver(*buffer, position, record);
      }
      ++position;
    });
  }
  report_dropped();
}

void Recorder::take_buffer(CUcontext /*context*/, std::uint32_t /*stream*/, std::uint8_t* memory,
                           std::size_t /*size*/, std::size_t used) noexcept {
  Recorder& self = instance();
  if (const std::shared_ptr<Buffer> buffer = self.buffers_.take_back(memory, used)) {
    std::size_t position = 0;
    decode_buffer(buffer->bytes.first(used),
                  [&](const Record& record) { self.deliver(*buffer, position++, record); });
  }
}

// The lock is taken a record at a time: decoding calls CUPTI, which must not happen under it.
void Recorder::deliver(Buffer& buffer, std::size_t position, const Record& record) noexcept {
  const std::scoped_lock lock(sink_mutex_);
  try {
    buffer.delivered.resize(std::max(buffer.delivered.size(), position + 1));
    if (!buffer.delivered[position] && sink_) {
      sink_(record);
    }
    buffer.delivered[position] = true;
  } catch (...) {
    ++lost_in_sink_;
  }
}

void Recorder::report_dropped() {
  std::size_t dropped = 0;
  cuptiActivityGetNumDroppedRecords(nullptr, 0, &dropped);
  const std::scoped_lock lock(sink_mutex_);
  if (const std::int64_t lost =
          std::exchange(lost_in_sink_, 0) + static_cast<std::int64_t>(dropped);
      lost > 0 && sink_) {
    sink_(DroppedRecords{lost});
  }
}

}  // namespace tailwave
