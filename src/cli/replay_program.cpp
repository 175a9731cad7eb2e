#include "cli/replay_program.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/stat.h>

#include <fstream>
#include <numeric>
#include <set>

#include "base/clock.hpp"
#include "base/temporary_folder.hpp"
#include "base/units.hpp"
#include "formats/run/run_json.hpp"
#include "process/child.hpp"
#include "process/process_tree.hpp"
#include "process/program.hpp"
#include "process/protocol.hpp"

namespace tailwave {
namespace {

std::string names_seen(const ReplaySettings& settings) {
  std::set<std::string> names;
  std::ifstream file(settings.seen_file());
  for (std::string name; std::getline(file, name);) {
    names.insert('"' + name + '"');
  }
  if (!settings.kernel.empty()) {
    return names.empty() ? "It launched no kernels"
                         : fmt::format("Its kernels were {}", fmt::join(names, ", "));
  }
  return names.empty() ? "It opened no NVTX range: add one (replay cannot see record_function), or "
                         "use --kernel"
                       : fmt::format("Its ranges were {}", fmt::join(names, ", "));
}

/// Explains why no times came, after `ending`.
[[noreturn]] void explain(const ReplaySettings& settings, const std::string& ending,
                          bool clean_exit) {
  std::int64_t instances = 0;
  std::ifstream(settings.tally_file()).read(reinterpret_cast<char*>(&instances), sizeof instances);
  const std::int64_t needed = settings.skip + settings.instances;
  if (instances >= needed && std::filesystem::exists(settings.claim_file())) {
    throw RunError(fmt::format(
        "{} while the hotspot was captured or replayed. Work that waits for the host or for "
        "another process cannot be replayed; work that is only slow needs a longer --timeout",
        ending));
  }
  const std::string what = settings.kernel.empty()
                               ? fmt::format("the range \"{}\"", settings.range)
                               : fmt::format("a kernel that matches \"{}\"", settings.kernel);
  const std::string message =
      instances == 0
          ? fmt::format("{}, and {} never occurred. {}", ending, what, names_seen(settings))
          : fmt::format(
                "{} after {} of {}, and one process needs {}. Lower --tasks or --skip, or make one "
                "instance stand for all with --multiply. {}",
                ending, counted(instances, "instance"), what, needed, names_seen(settings));
  clean_exit ? throw InputError(message) : throw RunError(message);
}

/// Poison can hang a kernel. Once the times are known, so is how long is far too long.
Ns patience(const Run& run, Ns timeout_ns) {
  const std::vector<Ns>& task_ns = run.experiments[0].task_ns;
  return task_ns.empty()
             ? timeout_ns
             : std::min(timeout_ns,
                        20'000'000'000 + (1000 * std::reduce(task_ns.begin(), task_ns.end())));
}

}  // namespace

void replay_program(const std::vector<std::string>& program, ReplaySettings settings, Ns timeout_ns,
                    Run& run) {
  Variables variables = injection_variables("tailwave-replay");
  const TemporaryFolder folder;
  settings.folder = folder.path();
  variables.merge(to_variables(settings));
  run.experiments.at(0).fail(Status::unavailable, "not measured");
  std::ofstream(settings.plan_file()) << to_json(run);
  std::ofstream(settings.tally_file()) << std::string(sizeof(std::int64_t), 0);
  mkfifo(settings.results_pipe().c_str(), 0600);
  // Open for writing too, so that it does not end before a process has claimed it.
  PartReader results(open(settings.results_pipe().c_str(), O_RDWR | O_CLOEXEC));

  ProcessTree processes(program, variables);
  std::string ending;
  try {
    for (;;) {
      const Ns deadline = now_ns() + patience(run, timeout_ns);
      std::optional<Run> part = results.next(
          [&] { return processes.status() || Interruption::signal() != 0 || now_ns() > deadline; });
      if (results.ended()) {
        return;
      }
      if (!part) {
        break;
      }
      run = std::move(*part);
    }
    ending = Interruption::signal() != 0 ? "it was interrupted"
             : processes.status() ? "the program ended with " + ending_text(*processes.status())
                                  : "the time-out passed";
  } catch (const RunError& error) {
    if (!run.experiments[0].hotspot) {
      throw RunError(fmt::format(
          "{}{}", error.what(),
          settings.skip == 0 ? ". If these instances are warm-up, pass over them with --skip"
                             : ""));
    }
    ending = error.what();
  }
  std::optional<Hotspot>& hotspot = run.experiments[0].hotspot;
  if (!hotspot && Interruption::signal() != 0) {
    return;
  }
  if (!hotspot) {
    explain(settings, ending, processes.status() == 0);
  }
  // A fault or a hang on poison is an answer, which the last part already holds. Ctrl-C is none.
  if (hotspot->independence == Independence::unchecked || Interruption::signal() != 0) {
    hotspot->independence = Independence::unchecked;
    run.stopped = ending;
  }
}

}  // namespace tailwave
