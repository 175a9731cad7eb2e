#include "inject/trace/tracer.hpp"

#include <fmt/format.h>
#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>

#include "base/clock.hpp"
#include "base/environment_variables.hpp"
#include "cupti/decoder.hpp"
#include "cupti/driver.hpp"
#include "inject/quiet_thread.hpp"

namespace tailwave {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::nanoseconds save_interval = 400ms;
constexpr auto longest_wait_at_exit = 10s;
constexpr int most_unanswered_probes = 5;

constexpr std::string_view taken_note =
    "The recording is incomplete: another profiler in the process, such as torch.profiler, took "
    "CUPTI's records. Switch it off, or give its own trace to tailwave analyze.";

thread_local std::uint32_t probed_correlation = 0;

/// Makes the probe call, and returns its correlation id if that is being watched.
std::uint32_t probe() {
  int version = 0;
  TAILWAVE_DRIVER(cuDriverGetVersion)(&version);
  return probed_correlation;
}

Ns profiler_time() {
  std::uint64_t now = 0;
  cuptiGetTimestamp(&now);
  return static_cast<Ns>(now);
}

Ns system_time() {
  return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

}  // namespace

// Never destroyed: CUDA and NVTX call in until the process ends.
Tracer& Tracer::of_process() {
  static auto* const tracer = new Tracer;
  return *tracer;
}

Tracer::Tracer()
    : log_(from_environment<TraceSettings>(),
           {.time = [this] { return attached_ ? profiler_time() : system_time(); },
            .correlation = [this] { return attached_ ? probe() : 0; }}) {
  pthread_atfork([] { of_process().log_.before_fork(); },
                 [] { of_process().log_.after_fork(false); },
                 [] {
                   of_process().attached_ = false;
                   of_process().log_.after_fork(true);
                 });
}

void Tracer::start() noexcept {
  if (started_.exchange(true) || log_.settings().path_prefix.empty()) {
    return;
  }
  try {
    log_.open_file();
    try {
      attach();
    } catch (const RunError& error) {
      log_.add_entry(recording::Note{fmt::format("Nothing could be recorded: {}.", error.what())});
      log_.end();
    }
  } catch (const std::exception& error) {
    // NOLINTNEXTLINE(modernize-use-std-print): that could throw.
    std::fprintf(stderr, "tailwave: this process is not recorded: %s\n", error.what());
  }
}

void Tracer::attach() {
  recorder_ = &Recorder::of_process();
  recorder_->set_sink([this](const Record& record) { take(record); });
  recorder_->watch_driver(
      [](CUpti_CallbackId id, const CUpti_CallbackData& call) noexcept {
        if (id == CUPTI_DRIVER_TRACE_CBID_cuMemAllocManaged) {
          of_process().follow_managed_memory();
        } else if (id == CUPTI_DRIVER_TRACE_CBID_cuGreenCtxCreate) {
          of_process().has_green_context_ = true;
        } else {
          probed_correlation = call.correlationId;
        }
      },
      [&](std::string_view name) {
        return name == "cuMemAllocManaged" || name == "cuGreenCtxCreate" ||
               (name == probe_call_name && !log_.settings().range.empty());
      });
  recorder_->set_detail(Detail::streams);
  follow_window();
  start_quiet_thread([this] { work(); });
  attached_ = true;
  std::atexit([] { of_process().finish(); });
}

// NOLINTNEXTLINE(bugprone-exception-escape): only memory can run out.
void Tracer::follow_managed_memory() noexcept try {
  if (!follows_managed_memory_.exchange(true)) {
    Recorder::record_page_faults();
  }
} catch (const RunError& error) {
  log_.add_entry(recording::Note{
      fmt::format("The program uses managed memory, and its page faults could not be recorded: {}.",
                  error.what())});
}

void Tracer::take(const Record& record) {
  unanswered_probes_ = 0;  // Any record shows that they still come here.
  if (const auto* call = std::get_if<CallRecord>(&record);
      call == nullptr || call->name != probe_call_name) {
    log_.add(record);
  }
}

/// Switches recording on and off as --delay and --duration ask. Returns the time until it next
/// must.
Ns Tracer::follow_window() {
  const TraceSettings& settings = log_.settings();
  const Ns now = now_ns();
  if (const bool on = settings.from_ns <= now && now < settings.to_ns; on != recording_) {
    recording_ = on;
    recorder_->set_detail(on ? Detail::calls : Detail::streams);
    log_.set_recording(on);
  }
  return recording_               ? settings.to_ns - now
         : now < settings.from_ns ? settings.from_ns - now
                                  : save_interval.count();
}

/// Works only once the program's cuInit, inside which this library was started, has returned.
void Tracer::describe_devices() {
  int count = 0;
  const bool green = has_green_context_;
  if (described_green_ != green && TAILWAVE_DRIVER(cuDeviceGetCount)(&count) == CUDA_SUCCESS) {
    described_green_ = green;
    for (int ordinal = 0; ordinal < count; ++ordinal) {
      Device device = describe_device(ordinal);
      device.limits = green ? std::nullopt : device.limits;
      log_.add_entry(device);
    }
    if (green) {
      log_.add_entry(recording::Note{
          "The program uses green contexts, whose share of the SMs is not recorded."});
    }
  }
}

/// A profiler that ignores our subscription silently takes all records from then on.
bool Tracer::collect(bool last) {
  if (recording_) {
    ++unanswered_probes_;
    probe();
  }
  last ? recorder_->flush() : recorder_->flush_finished();
  if (unanswered_probes_ >= (last ? 1 : most_unanswered_probes)) {
    log_.add_entry(recording::Note{taken_note});
    return false;
  }
  return true;
}

void Tracer::work() noexcept {
  try {
    std::chrono::nanoseconds pause = 50ms;
    for (bool going = true; going;) {
      const bool last = exiting_.try_acquire_for(pause);
      describe_devices();
      going = collect(last) && !last;
      if (!log_.save()) {
        recorder_->set_detail(Detail::off);
        break;
      }
      pause = going ? std::min(std::chrono::nanoseconds(follow_window()), save_interval) : 0ns;
    }
    log_.end();
  } catch (const std::exception& error) {
    // NOLINTNEXTLINE(modernize-use-std-print): that could throw.
    std::fprintf(stderr, "tailwave: the recording stopped: %s\n", error.what());
  }
  finished_.release();
}

// The exiting thread may be inside a signal handler that interrupted CUDA, so it only waits.
void Tracer::finish() noexcept {
  if (attached_) {
    exiting_.release();
    std::ignore = finished_.try_acquire_for(longest_wait_at_exit);
  }
}

}  // namespace tailwave
