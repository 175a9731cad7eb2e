#include "inject/capture/capture_session.hpp"

#include <pthread.h>
#include <unistd.h>

#include "base/clock.hpp"
#include "base/environment_variables.hpp"
#include "base/text.hpp"
#include "cupti/driver.hpp"
#include "cupti/recorder.hpp"
#include "replay/kernel_launch.hpp"
#include "tailwave/trace_builder.hpp"
#include "trace/kernel_name.hpp"

namespace tailwave {
namespace {

constexpr std::size_t traced_groups = 4;
constexpr std::size_t timed_groups = 31;

}  // namespace

// Never destroyed: CUDA and NVTX call in until the process ends.
CaptureSession& CaptureSession::of_process() {
  static auto* const session = new CaptureSession;
  return *session;
}

CaptureSession::CaptureSession()
    : settings_(from_environment<ReplaySettings>()),
      phase_(settings_.folder.empty() ? Phase::dormant : Phase::skipping),
      clock_(settings_.instances, {.wall = now_ns,
                                   .host = [this] { return host_now(); },
                                   .wait_for_gpu = [this] { return wait_for_gpu(); }}) {
  if (!settings_.kernel.empty()) {
    kernel_pattern_.emplace(settings_.kernel);
  }
  pthread_atfork(nullptr, nullptr, [] {
    if (of_process().attached_) {
      of_process().phase_ = Phase::dormant;
    }
  });
}

void CaptureSession::hook(const std::function<Next()>& work) noexcept {
  if (inside_ || phase_ == Phase::dormant || phase_ == Phase::stopping) {
    return;
  }
  inside_ = true;
  try {
    std::unique_lock lock(mutex_);
    hook_start_ = now_ns();
    const Next next = phase_ == Phase::stopping ? Next::go_on : work();
    const bool stops = next == Next::stop && following();
    phase_ = stops ? Phase::stopping : phase_.load();
    paused_ns_ += now_ns() - hook_start_;
    lock.unlock();
    if (stops) {
      stop();
    }
    if (next == Next::restart_cupti) {
      restart_cupti();
    }
  } catch (const std::exception& error) {
    fail(error);
  }
  inside_ = false;
}

void CaptureSession::attach() noexcept {
  hook([&] {
    if (!attached_.exchange(true)) {
      watch();
    }
    return Next::go_on;
  });
}

void CaptureSession::watch() {
  if (!attached_) {
    return;
  }
  Recorder& recorder = Recorder::of_process();
  recorder.set_sink([this](const Record& record) {
    if (phase_ != Phase::skipping) {
      records_.add(record);
    }
  });
  // An instance of --kernel begins inside its launch, too late to switch tracing on.
  const bool imminent =
      phase_ == Phase::skipping && kernel_pattern_ && closed_instances_ == settings_.skip;
  recorder.set_detail(imminent || phase_ == Phase::capturing || phase_ == Phase::tracing
                          ? Detail::gpu_work
                          : Detail::off);
  recorder.watch_driver(
      // NOLINTNEXTLINE(bugprone-exception-escape): hook() catches what its work throws.
      [](CUpti_CallbackId /*id*/, const CUpti_CallbackData& call) noexcept {
        of_process().hook(
            [&] { return of_process().on_call(classify_call(call.functionName).effect, call); });
      },
      [&](std::string_view function) {
        const Effect effect = classify_call(function).effect;
        return effect != Effect::harmless &&
               (phase_ == Phase::capturing || overdue_ || classify_call(function).blocks_host() ||
                effect >= Effect::creates_texture ||
                (effect == Effect::launches && kernel_pattern_));
      });
}

std::uint64_t CaptureSession::open(std::string_view name) {
  std::uint64_t token = 0;
  hook([&] {
    token = ++last_token_;
    if (!kernel_pattern_ && phase_ <= Phase::capturing) {
      channel_.note_name(name);
    }
    if (!kernel_pattern_ && instance_token_ == 0 &&
        name_matches(settings_.range, std::string(name))) {
      open_instance(name, token);
    } else if (phase_ == Phase::capturing && instance_token_ != 0) {
      if (gettid() != instance_thread_ && name_matches(settings_.range, std::string(name))) {
        throw Refusal("its instances overlap on several threads",
                      "Use tailwave trace to see how well they overlap");
      }
      children_.open(token, name, operations_);
    }
    return overdue_ ? Next::stop : Next::go_on;
  });
  if (phase_ == Phase::stopping && !inside_) {
    park();
  }
  return token;
}

void CaptureSession::close(std::uint64_t token) {
  hook([&] {
    children_.close(token, operations_);
    return token != 0 && token == instance_token_ ? close_instance() : Next::go_on;
  });
}

CaptureSession::Next CaptureSession::on_call(Effect effect, const CUpti_CallbackData& call) {
  const bool entering = call.callbackSite == CUPTI_API_ENTER;
  if (following() && (effect == Effect::unloads || overdue_)) {
    return Next::stop;
  }
  follow_waits(call);
  if (!entering && effect == Effect::creates_texture) {
    textures_.insert(
        *static_cast<const cuTexObjectCreate_params*>(call.functionParams)->pTexObject);
  }
  graphs_being_captured_ += entering && effect == Effect::begins_graph ? 1 : 0;
  graphs_being_captured_ -= !entering && effect == Effect::ends_graph ? 1 : 0;

  const bool is_instance = effect == Effect::launches && matches_kernel(call);
  if (is_instance && entering && instance_token_ == 0) {
    open_instance(short_kernel_name(kernel_name(call)), call.correlationId);
  }
  if (phase_ == Phase::capturing) {
    capture_call(effect, call);
  }
  return is_instance && !entering && instance_token_ == call.correlationId ? close_instance()
                                                                           : Next::go_on;
}

void CaptureSession::follow_waits(const CUpti_CallbackData& call) {
  if (gettid() == instance_thread_ && classify_call(call.functionName).blocks_host()) {
    const Ns now = host_now();
    paused_ns_ += call.callbackSite == CUPTI_API_EXIT && wait_start_ != 0 ? now - wait_start_ : 0;
    wait_start_ = call.callbackSite == CUPTI_API_ENTER ? now : 0;
  }
}

// What comes after an instance is refused only if another follows. If none does, that is the news.
void CaptureSession::capture_call(Effect effect, const CUpti_CallbackData& call) {
  try {
    if (refusal_between_) {
      return;
    }
    if (call.callbackSite == CUPTI_API_EXIT) {
      return capture_.leave(effect, call);
    }
    capture_.enter(effect, call, host_now());
    operations_ += effect == Effect::launches || effect == Effect::writes ? 1 : 0;
  } catch (const Refusal& refusal) {
    if (instance_token_ != 0) {
      throw;
    }
    refusal_between_ = refusal;
  }
}

bool CaptureSession::matches_kernel(const CUpti_CallbackData& call) {
  if (!kernel_pattern_ || call.symbolName == nullptr) {
    return false;
  }
  auto known = kernel_matches_.find(std::string_view(call.symbolName));
  if (known == kernel_matches_.end()) {
    const std::string name = kernel_name(call);
    channel_.note_name(short_kernel_name(name));
    known =
        kernel_matches_.emplace(call.symbolName, std::regex_search(name, *kernel_pattern_)).first;
  }
  return known->second;
}

int CaptureSession::position() const {
  const std::int64_t size = settings_.instances;
  return static_cast<int>((((closed_instances_ - settings_.skip) % size) + size) % size);
}

/// Synchronizing would break a graph that the program is capturing.
bool CaptureSession::wait_for_gpu() const {
  return attached_ && graphs_being_captured_ == 0 &&
         TAILWAVE_DRIVER(cuCtxSynchronize)() == CUDA_SUCCESS;
}

void CaptureSession::open_instance(std::string_view name, std::uint64_t token) {
  instance_token_ = token;
  instance_thread_ = gettid();
  if (phase_ == Phase::skipping && closed_instances_ == settings_.skip) {
    begin_capture();
  }
  channel_.note_instances(closed_instances_ + 1);
  if (refusal_between_) {
    throw RunError(*refusal_between_);
  }
  if (phase_ == Phase::tracing && position() == 0 && wait_for_gpu()) {
    Recorder::of_process().flush();
    records_.take();
  }
  clock_.open(position(),
              phase_ == Phase::skipping ? clock_.saw_pauses() : observations_.one_by_one);
  if (phase_ == Phase::capturing) {
    capture_.begin_task(name, clock_.saw_pauses() ? std::optional(host_now()) : std::nullopt);
  }
}

CaptureSession::Next CaptureSession::close_instance() {
  const bool last = position() == settings_.instances - 1;
  const std::optional<TimedGroup> group = clock_.close(position());
  instance_token_ = 0;
  if (++closed_instances_ == settings_.skip) {
    watch();
  }
  std::vector<TimedGroup>& timed = observations_.timed;
  if (phase_ == Phase::capturing) {
    capture_.end_task();
    if (last) {
      end_capture();
    }
  } else if (phase_ == Phase::tracing && group) {
    Recorder::of_process().flush();
    observations_.traced.push_back(records_.take().group);
    return observations_.traced.size() == traced_groups ? Next::restart_cupti : Next::go_on;
  } else if (group && closed_instances_ > settings_.instances) {  // The very first group is cold.
    timed.erase(timed.begin(), timed.begin() + (timed.size() == timed_groups ? 1 : 0));
    timed.push_back(*group);
    return phase_ == Phase::timing && ++timed_after_capture_ == timed_groups ? Next::stop
                                                                             : Next::go_on;
  }
  return Next::go_on;
}

void CaptureSession::begin_capture() {
  if (!channel_.claim()) {
    phase_ = Phase::dormant;
    return;
  }
  if (graphs_being_captured_ > 0) {
    throw refusal_of("cuStreamBeginCapture");
  }
  if (wait_for_gpu()) {
    Recorder::of_process().flush();
  }
  phase_ = Phase::capturing;
  capture_.last_operation_ns = host_now();
  watch();
}

void CaptureSession::end_capture() {
  capture_.finish();
  Recorder::of_process().flush();
  GroupRecords::Taken taken = records_.take();
  bool work_between = false;
  for (Task& task : capture_.tasks) {
    work_between = work_between || task.before_range > 0;
    for (Operation& operation : task.operations) {
      const Op& record = taken.last_of_call[{operation.correlation, operation.kind}];
      operation.gpu_ns = record.end - record.start;
    }
  }
  observations_.one_by_one = clock_.saw_pauses() && !work_between;
  observations_.traced = {taken.group};
  phase_ = Phase::tracing;
  watch();
  arrange_stop(taken.group.kernel_ns);
}

}  // namespace tailwave
