// The half of the CaptureSession that stops the program and runs the replay in its place.
#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>

#include "cupti/recorder.hpp"
#include "inject/capture/capture_session.hpp"
#include "inject/quiet_thread.hpp"
#include "replay/measure_capture.hpp"

namespace tailwave {
namespace {

constexpr Ns shortest_follow_ns = 500'000'000;

/// A wait on an event at fork and at join, and entering and leaving a stream's context, in PyTorch.
constexpr Ns python_switch_ns = 30'000;

}  // namespace

void CaptureSession::park() {
  for (;;) {
    pause();
  }
}

void CaptureSession::arrange_stop(Ns group_ns) {
  // Registered this late, it runs before the handlers that take CUDA down.
  std::atexit([] {
    of_process().hook([] { return Next::stop; });
    if (of_process().phase_ == Phase::stopping) {
      park();
    }
  });
  start_quiet_thread([=, this] { await_deadline(std::max(shortest_follow_ns, 12 * group_ns)); });
}

/// Tracing leaves every launch slower until CUPTI is taken out of the process. That cannot be
/// undone from inside one of its callbacks, which is where the instances of --kernel end.
void CaptureSession::restart_cupti() {
  const std::scoped_lock lock(cupti_mutex_);
  if (Phase expected = Phase::tracing; phase_.compare_exchange_strong(expected, Phase::timing)) {
    if (!kernel_pattern_) {
      Recorder::detach();
    }
    watch();
  }
}

/// First lets the program's next call stop it. If none comes, it is busy elsewhere or idle.
void CaptureSession::await_deadline(Ns allowed_ns) {
  std::this_thread::sleep_for(std::chrono::nanoseconds(allowed_ns));
  if (const std::scoped_lock lock(cupti_mutex_); following()) {
    overdue_ = true;
    watch();
  }
  std::this_thread::sleep_for(std::chrono::nanoseconds(shortest_follow_ns / 2));
  hook([] { return Next::stop; });
}

// A thread that is inside a CUPTI callback gets no records of its own, so the replay has a new one.
void CaptureSession::stop() noexcept {
  try {
    const std::scoped_lock lock(cupti_mutex_);
    Recorder::detach();
    start_quiet_thread([this] { replay(); });
  } catch (const std::exception& error) {
    fail(error);
  }
  park();
}

void CaptureSession::replay() noexcept {
  inside_ = true;
  try {
    const bool python = dlsym(RTLD_DEFAULT, "Py_IsInitialized") != nullptr;
    Captured captured{&capture_, observations_,
                      settings_.switch_ns >= 0 ? settings_.switch_ns
                      : python                 ? python_switch_ns
                                               : 0};
    if (const auto suggestion = children_.suggestion(capture_.tasks.size(), operations_)) {
      captured.notes.push_back(*suggestion);
    }
    measure_capture(std::move(captured), channel_.plan(),
                    [this](const Run& run) { channel_.send(run); });
    channel_.send_done();
  } catch (const std::exception& error) {
    fail(error);
  }
  _exit(0);
}

// The program must not go on: its memory or its context may be damaged.
void CaptureSession::fail(const std::exception& error) noexcept {
  phase_ = Phase::stopping;
  if (channel_.claim()) {
    dynamic_cast<const DoesNotFit*>(&error) != nullptr
        ? channel_.send(Refusal(
              "there is too little GPU memory for the clones",
              "Use fewer --tasks or a smaller input, or let the program reserve less memory ahead"))
        : channel_.send(error);
    _exit(3);
  }
  park();
}

}  // namespace tailwave
