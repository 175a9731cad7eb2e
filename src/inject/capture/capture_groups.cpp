// The part of the CaptureSession that treats each group of instances as the plan says.
#include <unistd.h>

#include <bit>
#include <csignal>

#include "base/clock.hpp"
#include "cupti/recorder.hpp"
#include "inject/capture/capture_session.hpp"
#include "inject/capture/current_context.hpp"
#include "inject/quiet_thread.hpp"

namespace tailwave {
namespace {

/// A loop that ends sooner may only have tuned a kernel, or been a part of a step.
constexpr Ns shortest_main_loop_ns = 500'000'000;
constexpr Ns long_pass_ns = 20'000'000;
/// A program that has no instance for so long is taken to have no more.
constexpr Ns shortest_silence_ns = 5'000'000'000;
/// Until a like pass has been timed, it may still be compiling its kernels.
constexpr Ns warm_up_silence_ns = 30'000'000'000;

/// This process keeps the capture in memory, and need not be a child of tailwave's.
void end_with_tailwave(const std::string& its_file) {
  start_quiet_thread([=] {
    while (access(its_file.c_str(), F_OK) == 0 || errno != ENOENT) {
      std::this_thread::sleep_for(std::chrono::milliseconds(200));
    }
    kill(getpid(), SIGKILL);
  });
}

}  // namespace

/// Synchronizing would break a graph that the program is building.
bool CaptureSession::wait_for_gpu() const {
  if (context_ == nullptr || program_.graphs.being_built()) {
    return false;
  }
  const CurrentContext current(context_);
  return TAILWAVE_DRIVER(cuCtxSynchronize)() == CUDA_SUCCESS;
}

void CaptureSession::report(const std::exception& error) {
  if (writer_ || !mailbox_->claimed) {
    const std::string stack = to_json(site_.stack);
    mailbox_->error_stack.set(stack.size() < mailbox_->error_stack.characters.size() ? stack : "");
    mailbox_->error.set(error.what());
  }
}

// A later capture may yet succeed: a first pass does much that the others do not.
void CaptureSession::build(const std::function<void(CaptureBuilder&)>& step) {
  try {
    if (builder_) {
      step(*builder_);
    }
  } catch (const RunError& error) {
    report(error);
    builder_.reset();
    observations_.reset();
    capturing_ = false;
  }
}

void CaptureSession::open_instance(std::string_view name, std::uint64_t token) {
  instance_token_ = token;
  instance_thread_ = std::this_thread::get_id();
  instance_.name = std::hash<std::string_view>()(name);
  instance_.gap_ns = program_now() - last_close_ns_;
  longest_gap_ns_ = std::max(longest_gap_ns_, last_close_ns_ != 0 ? instance_.gap_ns : 0);
  mailbox_->instances = std::max(mailbox_->instances.load(), plan_.instances() + 1);
  if (writer_) {
    mailbox_->deadline = 0;
  }
  plan_.open();
  if (plan_.treatment() == Treatment::none) {
    return;
  }
  if (plan_.position() == 0) {
    begin_group();
  }
  clock_.open(plan_.position(), observations_ && observations_->one_by_one &&
                                    plan_.treatment() != Treatment::capture);
  build([&](CaptureBuilder& builder) {
    builder.begin_task(name, clock_.saw_pauses() ? std::optional(host_now()) : std::nullopt);
  });
}

void CaptureSession::begin_group() {
  if (!writer_) {
    if (mailbox_->claimed.exchange(true)) {
      dormant_ = true;
      return;
    }
    chunks_.emplace(writer_.emplace(settings_.file));
    end_with_tailwave(settings_.file);
  }
  if (plan_.treatment() != Treatment::time) {
    if (wait_for_gpu()) {
      Recorder::of_process().flush();
    }
    records_.take();
    recording_ = true;
  }
  if (plan_.treatment() == Treatment::capture) {
    builder_.emplace(program_, *writer_, *chunks_, loops_ ? last_call_ns_ : host_now());
    children_ = {};
    capturing_ = true;
  }
}

void CaptureSession::close_instance() {
  instance_token_ = 0;
  last_close_ns_ = program_now();
  build([](CaptureBuilder& builder) { builder.end_task(); });
  const std::optional<TimedGroup> timed =
      plan_.treatment() != Treatment::none ? clock_.close(plan_.position()) : std::nullopt;
  if (plan_.close(std::exchange(instance_, {}), program_now())) {
    plan_.treatment() == Treatment::capture ? end_capture() : end_group(timed);
    recording_ = false;
  }
  if ((plan_.finished() || (plan_.settled() && !observations_)) &&
      (!loops_ || program_now() - loop_start_ns_ > shortest_main_loop_ns)) {
    mailbox_->finished = true;
  }
  if (writer_ && plan_.captured_from() && !loops_) {
    const bool timed_any = observations_ && !observations_->timed.empty();
    mailbox_->deadline = now_ns() + std::max(timed_any ? shortest_silence_ns : warm_up_silence_ns,
                                             3 * longest_gap_ns_);
  }
}

void CaptureSession::end_capture() {
  build([&](CaptureBuilder& builder) {
    builder.note_results();
    Recorder::of_process().flush();
    GroupRecords::Taken records = records_.take();
    const std::size_t work = builder.work();
    Capture capture = builder.finish(records);
    capture.by_kernel = kernel_pattern_.has_value();
    capture.pattern = capture.by_kernel ? settings_.kernel : settings_.range;
    capture.first_instance = *plan_.captured_from();
    if (const auto suggestion = children_.suggestion(capture.task_names.size(), work)) {
      capture.notes.push_back(*suggestion);
    }
    const bool work_between = std::ranges::any_of(capture.operations, [](const Operation& each) {
      return each.between && each.action != Action::wait;
    });
    observations_ = {.traced = {{records.kernel_ns}},
                     .one_by_one = clock_.saw_pauses() && !work_between};
    writer_->commit(capture, *observations_);
    mailbox_->error.set("");
  });
  builder_.reset();
  capturing_ = false;
}

void CaptureSession::end_group(const std::optional<TimedGroup>& timed) {
  if (!observations_ || !timed || !plan_.like_captured()) {
    return;
  }
  const bool traced = plan_.treatment() == Treatment::trace;
  if (traced) {
    Recorder::of_process().flush();
    observations_->traced.push_back({records_.take().kernel_ns, plan_.same_shapes()});
  }
  observations_->timed.emplace_back(*timed).traced = traced;
  // Writing leaves the host's caches cold, which would slow a short pass after it.
  const auto like_it = std::ranges::count(observations_->timed, traced, &TimedGroup::traced);
  if (traced || plan_.finished() || timed->wall_ns > long_pass_ns ||
      std::has_single_bit(static_cast<std::size_t>(like_it))) {
    writer_->commit(*observations_);
  }
}

}  // namespace tailwave
