// The part of the CaptureSession that hears from the program.
#include "inject/capture/capture_session.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include <boost/container_hash/hash.hpp>

#include "base/clock.hpp"
#include "base/environment_variables.hpp"
#include "base/text.hpp"
#include "cupti/recorder.hpp"
#include "inject/capture/call_reader.hpp"
#include "inject/capture/call_stack.hpp"
#include "inject/capture/kernel_launch.hpp"
#include "trace/kernel_name.hpp"

namespace tailwave {
namespace {

bool adds_node(Effect effect) { return effect == Effect::launches || effect == Effect::transfers; }

bool queues_work(Effect effect) { return adds_node(effect) || effect == Effect::launches_graph; }

/// An allocator may hold its own lock in the others, which Python's must not be taken under.
bool has_stack(const CallClass& call) {
  return queues_work(call.effect) || call.effect == Effect::unknown ||
         call.effect == Effect::calls_host || call.kind == CallKind::stream_sync ||
         call.kind == CallKind::device_sync || (!is_python_process() && call.blocks_host());
}

}  // namespace

// Never destroyed: CUDA and NVTX call in until the process ends.
CaptureSession& CaptureSession::of_process() {
  static auto* const session = new CaptureSession;
  return *session;
}

CaptureSession::CaptureSession()
    : settings_(from_environment<CaptureSettings>()),
      plan_(settings_.instances,
            settings_.skip >= 0 ? std::optional(settings_.skip) : std::nullopt),
      clock_(settings_.instances, {.wall = now_ns,
                                   .host = [this] { return host_now(); },
                                   .hooks = [this] { return hooks_ns_ + now_ns() - hook_start_; },
                                   .wait_for_gpu = [this] { return wait_for_gpu(); }}) {
  if (!settings_.kernel.empty()) {
    kernel_pattern_.emplace(settings_.kernel);
  } else if (settings_.range.empty()) {
    loops_.emplace();
  }
  // A process that has outlived tailwave runs on undisturbed.
  if (access(settings_.mailbox.c_str(), W_OK) == 0) {
    mailbox_ = OpenFile(settings_.mailbox, O_RDWR).shared<Mailbox>();
    dormant_ = false;
  }
  pthread_atfork(nullptr, nullptr, [] {
    if (of_process().attached_) {
      of_process().dormant_ = true;
    }
  });
}

void CaptureSession::hook(const std::function<void()>& work, bool with_stack) noexcept {
  if (inside_ || dormant_) {
    return;
  }
  inside_ = true;
  try {
    const Ns start = now_ns();
    CallSite site = with_stack ? current_site() : CallSite();
    std::unique_lock lock(mutex_);
    hook_start_ = std::max(start, hook_start_);
    site_ = std::move(site);
    work();
    // A better loop can still come, so all calls are followed to the end.
    const bool settles = !loops_ && plan_.settled() && !std::exchange(timing_, true);
    const bool tracing = !plan_.settled();
    const bool switches = loops_ && std::exchange(tracing_, tracing) != tracing;
    lock.unlock();
    if (switches) {
      Recorder::of_process().set_detail(tracing ? Detail::gpu_work : Detail::off);
    }
    if (settles && !mailbox_->finished) {
      // Tracing leaves every launch slower until CUPTI is taken out of the process. That cannot be
      // undone from inside one of its callbacks, which is where the instances of --kernel end.
      if (!kernel_pattern_) {
        Recorder::detach();
      }
      watch();
    }
    lock.lock();
    const Ns end = now_ns();
    hooks_ns_ += end - std::exchange(hook_start_, end);
  } catch (const std::exception& error) {
    report(error);
    mailbox_->finished = mailbox_->finished || writer_ || !mailbox_->claimed;
    dormant_ = true;
  }
  // tailwave is about to end the program.
  while (mailbox_->finished && access(settings_.mailbox.c_str(), W_OK) == 0) {
    usleep(100'000);
  }
  dormant_ = dormant_ || mailbox_->finished;
  inside_ = false;
}

void CaptureSession::attach() noexcept {
  hook([&] {
    if (!attached_.exchange(true)) {
      watch();
    }
  });
}

void CaptureSession::watch() {
  if (!attached_) {
    return;
  }
  Recorder& recorder = Recorder::of_process();
  recorder.set_sink([this](const Record& record) {
    if (recording_) {
      records_.add(record);
    }
  });
  recorder.set_detail(timing_ ? Detail::off : Detail::gpu_work);
  if (!timing_) {
    recorder.watch_modules(
        // NOLINTNEXTLINE(bugprone-exception-escape): only memory can run out.
        [](std::string_view image) noexcept { of_process().program_.images.add(image); });
  }
  recorder.watch_driver(
      // NOLINTNEXTLINE(bugprone-exception-escape): hook() catches what its work throws.
      [](CUpti_CallbackId /*id*/, const CUpti_CallbackData& call) noexcept {
        const CallClass kind = classify_call(call.functionName);
        CaptureSession& session = of_process();
        const bool entering = call.callbackSite == CUPTI_API_ENTER;
        // Apart, because a capture that begins with this call needs its stack.
        if (entering && session.loops_ &&
            (queues_work(kind.effect) || kind.effect == Effect::waits)) {
          session.hook([&] { session.follow_loop(kind, call); });
        }
        session.hook([&] { session.on_call(kind, call); },
                     session.building_graph_ ? !entering && adds_node(kind.effect)
                                             : entering && session.capturing_ && has_stack(kind));
      },
      [&](std::string_view function) {
        const CallClass kind = classify_call(function);
        return timing_ ? kind.blocks_host() || kind.effect == Effect::captures_stream ||
                             (kind.effect == Effect::launches && kernel_pattern_)
                       : kind.effect != Effect::harmless;
      });
}

std::uint64_t CaptureSession::open(std::string_view name) {
  std::uint64_t token = 0;
  if (loops_) {
    return token;
  }
  hook([&] {
    token = ++last_token_;
    const bool matches = !kernel_pattern_ && name_matches(settings_.range, std::string(name));
    if (!kernel_pattern_) {
      note_name(name);
    }
    if (instance_token_ == 0) {
      // A range that is passed while a graph is built runs nothing.
      if (matches && !program_.graphs.being_built()) {
        open_instance(name, token);
      }
      return;
    }
    build([&](CaptureBuilder& builder) {
      if (matches && std::this_thread::get_id() != instance_thread_) {
        throw Refusal("its instances overlap on several threads",
                      "Use tailwave trace to see how well they overlap");
      }
      children_.open(token, name, builder.work());
    });
  });
  return token;
}

void CaptureSession::close(std::uint64_t token) {
  if (loops_) {
    return;
  }
  hook([&] {
    build([&](CaptureBuilder& builder) { children_.close(token, builder.work()); });
    if (token != 0 && token == instance_token_) {
      close_instance();
    }
  });
}

void CaptureSession::on_call(const CallClass& kind, const CUpti_CallbackData& call) {
  const bool entering = call.callbackSite == CUPTI_API_ENTER;
  const Effect effect = kind.effect;
  if (std::this_thread::get_id() == instance_thread_ && kind.blocks_host()) {
    waits_ns_ += !entering && wait_start_ != 0 ? program_now() - wait_start_ : 0;
    wait_start_ = entering ? program_now() : 0;
  }
  const bool is_instance = effect == Effect::launches && matches_kernel(call);
  context_ = queues_work(effect) ? call.context : context_;
  if (entering) {
    if (is_instance && instance_token_ == 0 && !program_.graphs.being_built()) {
      open_instance(short_kernel_name(demangled(call.symbolName)), call.correlationId);
    }
    note_call(effect, call);
    build([&](CaptureBuilder& builder) { builder.enter(effect, call, site_, host_now()); });
  }
  follow_resources(effect, call);
  if (!entering) {
    last_call_ns_ = host_now();
    build([&](CaptureBuilder& builder) { builder.leave(effect, call, host_now()); });
    if (is_instance && instance_token_ == call.correlationId) {
      close_instance();
    }
  }
}

void CaptureSession::follow_resources(Effect effect, const CUpti_CallbackData& call) {
  const bool leaving = call.callbackSite == CUPTI_API_EXIT;
  if (effect == Effect::loads_module) {
    program_.images.follow_load(call);
  } else if (effect == Effect::captures_stream && leaving) {
    program_.graphs.follow_stream_capture(call);
    building_graph_ = !timing_ && program_.graphs.being_built();
  } else if (effect == Effect::ends_context) {
    context_ = nullptr;
  }
  if (!leaving || timing_ ||
      *static_cast<const CUresult*>(call.functionReturnValue) != CUDA_SUCCESS) {
    return;
  }
  if (effect == Effect::allocates) {
    if (const std::optional<Allocation> allocation = program_.allocations.add(call)) {
      build([&](CaptureBuilder& builder) { builder.allocated(*allocation); });
    }
  } else if (effect == Effect::releases) {
    const Extent gone = program_.allocations.remove(call);
    build([&](CaptureBuilder& builder) { builder.released(gone); });
  } else if (effect == Effect::changes_texture) {
    program_.textures.follow(call);
  } else if (effect == Effect::changes_graph) {
    program_.graphs.follow(call);
  } else if (building_graph_ && adds_node(effect)) {
    program_.graphs.note_site(call, site_);
  }
}

void CaptureSession::note_call(Effect effect, const CUpti_CallbackData& call) {
  if (plan_.settled() || (!queues_work(effect) && effect != Effect::waits)) {
    return;
  }
  const bool launches = effect == Effect::launches && call.symbolName != nullptr;
  const bool inside = instance_token_ != 0;
  boost::hash_combine(
      inside ? instance_.work : instance_.before,
      std::hash<std::string_view>()(launches ? call.symbolName : call.functionName));
  if (inside && launches) {
    const CUlaunchConfig config = launch_config(call);
    for (const unsigned blocks : {config.gridDimX, config.gridDimY, config.gridDimZ}) {
      boost::hash_combine(instance_.shapes, blocks);
    }
  }
}

void CaptureSession::note_name(std::string_view name) {
  if (names_.size() < mailbox_->names.size() && !names_.contains(name)) {
    names_.emplace(name);
    if (const std::size_t index = mailbox_->name_count++; index < mailbox_->names.size()) {
      mailbox_->names[index].set(abridged(printable(name), 80));
    }
  }
}

bool CaptureSession::matches_kernel(const CUpti_CallbackData& call) {
  if (!kernel_pattern_ || call.symbolName == nullptr) {
    return false;
  }
  auto known = kernel_matches_.find(std::string_view(call.symbolName));
  if (known == kernel_matches_.end()) {
    const std::string name = demangled(call.symbolName);
    note_name(short_kernel_name(name));
    known =
        kernel_matches_.emplace(call.symbolName, std::regex_search(name, *kernel_pattern_)).first;
  }
  return known->second;
}

}  // namespace tailwave
