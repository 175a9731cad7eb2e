#include "profile/trace_program.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <random>
#include <regex>
#include <set>

#include "base/clock.hpp"
#include "base/job_rank.hpp"
#include "base/quantity.hpp"
#include "base/text.hpp"
#include "formats/recording/recording_layout.hpp"
#include "inject/trace/trace_settings.hpp"
#include "process/program.hpp"
#include "profile/trace_files.hpp"

namespace tailwave {
namespace {

namespace fs = std::filesystem;

TraceSettings make_settings(const TraceOptions& options) {
  const double bytes =
      parse_number(options.max_size.substr(0, options.max_size.find_last_not_of('B') + 1));
  if (bytes < 1e4 || bytes > 1e15) {
    throw InputError("--max-size takes 10k to 1000T bytes");
  }
  TraceSettings settings{.range = options.analysis.selection.range,
                         .from_ns = now_ns() + parse_ns(options.delay),
                         .most_bytes = std::llround(bytes)};
  if (!options.duration.empty()) {
    settings.to_ns = settings.from_ns + parse_ns(options.duration);
  }
  if (settings.to_ns == settings.from_ns) {
    throw InputError("--duration must be above 0");
  }
  return settings;
}

/// The folder's recordings whose names start with the prefix.
std::vector<std::string> recordings(const fs::path& folder, const std::string& prefix) {
  std::vector<std::string> paths;
  for (const fs::path& path : fs::directory_iterator(folder)) {
    if (path.extension() == recording::extension && path.filename().string().starts_with(prefix)) {
      paths.push_back(path);
    }
  }
  std::ranges::sort(paths);
  return paths;
}

/// What --force replaces: the recordings that tailwave named, and under a launcher only this
/// rank's. Rank 0 also takes those that are no rank's of this job. So no rank can remove what
/// another has just recorded, even if they disagree on the job's name.
std::vector<std::string> replaceable(const fs::path& folder,
                                     const std::optional<LauncherRank>& launched) {
  const std::regex named(R"([0-9a-f]{8}-(?:rank(\d{1,9})-)?.*-\d+)");
  std::vector<std::string> paths = recordings(folder, "");
  std::erase_if(paths, [&](const std::string& path) {
    const std::string name = fs::path(path).stem();
    std::smatch parts;
    if (!std::regex_match(name, parts, named)) {
      return true;
    }
    const int rank = parts[1].matched ? std::stoi(parts[1]) : 0;
    return launched && launched->rank != (rank < launched->ranks ? rank : 0);
  });
  return paths;
}

std::string why_no_kernels(const std::vector<std::string>& paths, const TraceOptions& options) {
  const std::string& range = options.analysis.selection.range;
  std::set<std::string> notes;
  for (const std::string& path : paths) {
    std::ranges::move(read_trace_file(path).notes, std::inserter(notes, notes.end()));
  }
  return fmt::format("no kernels were recorded{}{}. {}",
                     range.empty() ? "" : fmt::format(" inside an NVTX range \"{}\"", range),
                     options.delay == "0" && options.duration.empty() ? "" : " in the time window",
                     fmt::join(notes, " "));
}

/// `own` starts the names of the new recordings, which take the place of the `earlier` ones.
void conclude(OutputFolder& folder, const std::string& own, const std::vector<std::string>& earlier,
              const std::optional<LauncherRank>& launched, const TraceOptions& options) {
  std::vector<std::string> paths;
  std::ranges::set_difference(recordings(folder.path(), own), earlier, std::back_inserter(paths));
  if (paths.empty()) {
    throw RunError(fmt::format(
        "nothing was recorded: {} never started CUDA. If it should have, it found no GPU, or it "
        "cleared its environment, or it ran the work in a container or on another machine{}",
        options.program[0],
        earlier.empty() ? "" : fmt::format(". The earlier {} stays", earlier.front())));
  }
  if (!launched) {
    const Report analysis =
        analyze_files(list_trace_files(paths).paths, options.analysis, options.output.csv_style);
    if (analysis.empty) {
      throw RunError(why_no_kernels(paths, options));
    }
    folder.publish(analysis, stderr);
  } else if (launched->rank == 0) {
    if (options.output.force) {
      folder.write({});
    }
    fmt::print(stderr, "tailwave: once all {} ranks have ended, run: {}\n", launched->ranks,
               printable(shell_words({"tailwave", "analyze", folder.path().string()})));
  }
  // What --force replaces goes only now that there is something in its place.
  for (const std::string& path : earlier) {
    fs::remove(path);
  }
}

}  // namespace

int trace_program(TraceOptions options) {
  check_program(options.program);
  Variables variables = injection_variables("tailwave-trace");
  TraceSettings settings = make_settings(options);

  std::optional<LauncherRank> launched = launcher_rank();
  if (launched && launched->ranks == 1) {
    launched.reset();
  }
  const std::string job =
      (launched ? launched->job : fmt::format("{:08x}", std::random_device()())) + '-';
  const std::string own = launched ? fmt::format("{}rank{}-", job, launched->rank) : job;
  if (launched) {
    options.output.shared_prefix = job;
    options.output.folder =
        options.output.folder.empty() ? "tailwave-" + launched->job : options.output.folder;
  }
  OutputFolder folder(options.output);
  // Some launchers give every job the same name.
  if (const auto taken = recordings(folder.path(), own); !taken.empty() && !options.output.force) {
    throw InputError(fmt::format(
        "{} is there already. Choose another folder with -o, or pass --force", taken.front()));
  }
  const std::vector<std::string> earlier =
      options.output.force ? replaceable(folder.path(), launched) : std::vector<std::string>();

  settings.path_prefix = fs::absolute(folder.path()) / own;
  variables.merge(to_variables(settings));
  const int status = run_in_place(options.program, variables);
  try {
    conclude(folder, own, earlier, launched, options);
  } catch (const std::exception& error) {
    fmt::print(stderr, "tailwave: no report: {}\n", printable(error.what()));
  }
  return status;
}

}  // namespace tailwave
