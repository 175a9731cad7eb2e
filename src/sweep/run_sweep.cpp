#include "sweep/run_sweep.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/run/run_json.hpp"
#include "process/interruption.hpp"
#include "report/history/history_report.hpp"
#include "report/render/terminal.hpp"
#include "report/run/run_report.hpp"
#include "store/journal.hpp"
#include "sweep/shard.hpp"

namespace tailwave {
namespace {

void check_resumable(const std::vector<Run>& runs, const Part& part, int repeats,
                     std::span<const Job> own) {
  for (const Run& run : runs) {
    const Part was = run.part.value_or(Part());
    if (!belongs_to_sweep(run, part.sweep, own) || was.shard != part.shard ||
        was.shards != part.shards || std::ssize(runs) > repeats ||
        run.experiments.size() > own.size()) {
      throw InputError(fmt::format(
          "--resume needs the options that began the sweep, which were: {}", run.command));
    }
  }
}

/// It still leaves a run.json, so that `report` does not miss it.
Report render_idle_shard(const Run& run) {
  const std::string text = fmt::format(
      "Shard {} of {} has nothing to measure: there are more shards than experiments.\n",
      run.part->shard, run.part->shards);
  return {.terminal = text, .files = {{"run.json", to_json(run)}, {"report.md", text}}};
}

/// Each repeat gets a folder, under a report of how they differ.
Report render_repeats(const std::vector<Run>& runs, CsvStyle style) {
  std::vector<HistoryEntry> entries;
  std::vector<File> files;
  std::string last_verdicts;
  for (const Run& run : runs) {
    entries.push_back(history_entry(run, style));
    Report one = render_run(run, style);
    last_verdicts = one.terminal;
    for (File& file : one.files) {
      files.push_back({repeat_folder(run.part->repeat) + '/' + file.path, std::move(file.content)});
    }
  }
  Report report = render_history(std::move(entries), {});
  report.files.insert(report.files.begin(), files.begin(), files.end());
  report.terminal =
      last_verdicts + '\n' +
      wrapped(fmt::format(
          "That was run {}. Give tailwave compare the whole folder as its baseline.", runs.size()));
  return report;
}

MeasureOptions placement(const SweepOptions& options, const Shard& shard) {
  return {.device = options.device.value_or(shard.local_rank.value_or(0)),
          .by_rank = !options.device,
          .take_turns = shard.count > 1};
}

}  // namespace

bool run_sweep(std::span<const Job> jobs, const SweepOptions& options,
               const std::function<Run()>& begin) {
  if (options.resume && (options.output.force || options.output.folder.empty())) {
    throw InputError("--resume needs the sweep's folder as -o, and no --force");
  }
  const Shard shard = parse_shard(options.shard);
  const std::vector<Job> own = jobs_of(shard, jobs);
  Part part{sweep_identity(jobs), shard.number, shard.count};
  begin();  // Checks its options before the folder is claimed.

  OutputOptions output = shard_output(shard, options.output, options.resume);
  output.resumable = Journal::has_sweep(output.folder);
  output.force = output.force || (options.resume && output.resumable);
  OutputFolder folder(output);
  Journal journal(folder.path());
  std::vector<Run> runs = options.resume ? journal.resume() : std::vector<Run>();
  check_resumable(runs, part, options.repeat, own);

  MeasureOptions measuring = placement(options, shard);
  for (; part.repeat <= options.repeat && Interruption::signal() == 0; ++part.repeat) {
    if (std::ssize(runs) < part.repeat) {
      runs.push_back(begin());
      runs.back().part = part;
    }
    Run& run = runs[part.repeat - 1];
    measuring.progress = [&](std::size_t experiment) { journal.add(run, experiment); };
    measure_jobs(own, measuring, run);
  }
  if (!own.empty() && !runs.empty() && runs.back().experiments.empty()) {
    runs.pop_back();
  }
  if (runs.empty()) {
    return true;
  }
  folder.publish(own.empty()          ? render_idle_shard(runs.front())
                 : options.repeat > 1 ? render_repeats(runs, output.csv_style)
                                      : render_run(runs.front(), output.csv_style));
  journal.discard();
  return !own.empty() && std::ranges::any_of(runs, run_failed);
}

}  // namespace tailwave
