#include "replay/replay_capture.hpp"

#include <fstream>

#include "base/cuda_settings.hpp"
#include "base/files.hpp"
#include "base/open_file.hpp"
#include "capture/refusal.hpp"
#include "formats/capture/replay_job.hpp"
#include "formats/run/run_json.hpp"
#include "process/child.hpp"
#include "process/program.hpp"
#include "replay/findings.hpp"
#include "stage/progress.hpp"

namespace tailwave {
namespace {

using Phase = Progress::Phase;

constexpr int most_tries = 24;
constexpr Ns look_every_ns = 200'000'000;
/// A patched kernel can be a thousand times as slow.
constexpr Ns shortest_hang_ns = 20'000'000'000;
constexpr int hang_factor = 5000;

/// How a run of the replayer ended, if not well.
struct Failure {
  std::string reason;
  Phase phase = Phase::none;
  int operation = 0;
  bool addresses_taken = false;
};

class Replay {
 public:
  Replay(const Capture& capture, const ReplayRequest& request, Run& run)
      : capture_(&capture),
        deadline_(request.deadline),
        run_(&run),
        job_{.plans = request.plans,
             .capture = request.path,
             .survey = survey_.shared_path(),
             .copies = request.copies,
             .switch_ns = request.switch_ns,
             .run = plan_.shared_path()} {
    std::ofstream(job_.run) << to_json(run);
    for (const Argument& setting : capture.environment.settings.values) {
      if (!first_variable({setting.name.c_str()}) &&
          std::ranges::count(cuda_setting_names, setting.name) > 0) {
        variables_[setting.name] = setting.value;
      }
    }
  }

  /// As JSON, or empty.
  std::string survey() {
    job_.surveys = true;
    if (const std::optional<Failure> failure = until_done()) {
      job_.no_survey = failure->reason;
    }
    return text_of(job_.survey);
  }

  void measure() {
    job_.surveys = false;
    const std::optional<Failure> failure = stopped() ? Failure{why_stopped()} : until_done();
    if (failure && run_->experiments[0].hotspot) {
      run_->stopped = failure->reason;
    } else if (failure && Interruption::signal() == 0) {
      throw RunError(failure->reason);
    }
  }

 private:
  bool stopped() const { return Interruption::signal() != 0 || now_ns() > deadline_; }

  static std::string why_stopped() {
    return Interruption::signal() != 0
               ? "it was interrupted"
               : "the time-out passed while the hotspot was replayed. Work that is only slow needs "
                 "a longer --timeout";
  }

  std::optional<Failure> until_done() {
    std::optional<Failure> failure;
    for (int tries = 0; tries < most_tries; ++tries) {
      failure = try_once();
      if (!failure || stopped() || (failure->phase == Phase::none && !failure->addresses_taken)) {
        break;
      }
      learn_from(*failure);
    }
    return failure;
  }

  void learn_from(const Failure& failure) {
    const int operation = failure.operation;
    const auto first_time = [&](std::vector<int>& operations, int times = 1) {
      operations.push_back(operation);
      return std::ranges::count(operations, operation) <= times;
    };
    if (failure.phase == Phase::none ||
        (failure.phase == Phase::observing && capture_->operations[operation].kernel &&
         first_time(job_.unpatched)) ||
        (failure.phase == Phase::probing && first_time(job_.unprobed)) ||
        (failure.phase == Phase::reordered && first_time(job_.failures, 2))) {
      return;
    }
    const Site site = site_of(*capture_, operation);
    throw RunError(at_source(
        Refusal(
            fmt::format("{} fails outside the program ({}). It may wait for the host, or use "
                        "what a capture cannot hold: plain malloc memory, another GPU's "
                        "memory, or a stored pointer to pinned memory, a variable or a function",
                        site.name, failure.reason))
            .what(),
        site.source));
  }

  std::optional<Failure> try_once() {
    const OpenFile progress_file = OpenFile::in_memory();
    const std::shared_ptr<Progress> progress = progress_file.shared<Progress>();
    const OpenFile job_file = OpenFile::in_memory();
    job_.progress = progress_file.shared_path();
    std::ofstream(job_file.shared_path()) << to_json(job_);
    Child child({installed_file("lib/tailwave/tailwave-replayer"), job_file.shared_path()},
                variables_);
    std::string reason;
    try {
      reason = follow(child, *progress);
    } catch (const RunError& error) {
      reason = error.what();
    }
    return child.finished() ? std::nullopt
                            : std::optional(Failure{reason, progress->phase, progress->operation,
                                                    progress->addresses_taken});
  }

  /// Returns why it has stopped following, which matters unless the child has finished.
  std::string follow(Child& child, const Progress& progress) {
    for (bool gone = false; !child.finished();) {
      if (std::optional<Run> part = child.next(now_ns() + look_every_ns)) {
        *run_ = std::move(*part);
      } else if (stopped()) {
        return why_stopped();
      } else if (gone) {
        return "the replay ended with " + child.ending();
      } else if (const Ns since = progress.since;
                 progress.phase != Phase::none &&
                 now_ns() - since >
                     shortest_hang_ns +
                         (hang_factor * capture_->operations[progress.operation].gpu_ns)) {
        return "it hangs";
      }
      gone = child.gone();
    }
    return {};
  }

  const Capture* capture_;
  Ns deadline_;
  Run* run_;
  OpenFile survey_ = OpenFile::in_memory();
  OpenFile plan_ = OpenFile::in_memory();
  ReplayJob job_;
  Variables variables_;
};

}  // namespace

void replay_capture(Capture capture, const ReplayRequest& request, Run& run) {
  request.plans ? make_one_task(capture) : multiply(capture, request.copies);
  run.experiments.at(0).fail(Status::unavailable, "not measured");
  Replay replay(capture, request, run);
  replay.survey();
  replay.measure();
}

std::string survey_capture(const Capture& capture, const ReplayRequest& request) {
  Run unused;
  return Replay(capture, request, unused).survey();
}

}  // namespace tailwave
