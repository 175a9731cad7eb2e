#include "profile/analyze_files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "analysis/timeline/range_index.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "formats/run/run_json.hpp"
#include "profile/trace_files.hpp"
#include "report/analyze/analysis_notes.hpp"
#include "report/analyze/analysis_report.hpp"
#include "report/render/timeline.hpp"
#include "store/stored_runs.hpp"
#include "tailwave/error.hpp"

namespace tailwave {
namespace {

namespace fs = std::filesystem;

/// Each file being read holds its records in memory.
constexpr unsigned most_at_once = 4;
/// Each device takes a pass over its whole file.
constexpr std::size_t most_devices = 1024;

std::string range_names(const Trace& trace) {
  constexpr std::size_t most = 12;
  std::set<Index> seen;
  std::vector<std::string> names;
  for (const Range& range : trace.ranges) {
    if (names.size() <= most && seen.insert(range.name).second) {
      names.push_back(names.size() < most ? '"' + abridged(trace.names[range.name], 60) + '"'
                                          : "and more");
    }
  }
  return names.empty() ? "It has no ranges: mark them with NVTX or record_function."
                       : fmt::format("Its ranges are {}.", fmt::join(names, ", "));
}

std::string why_none_selected(const Trace& trace, const Selection& selection) {
  const std::vector<int> devices = devices_with_kernels(trace);
  if (selection.device && std::ranges::count(devices, *selection.device) == 0) {
    return fmt::format("No kernel ran on device {}. Devices with kernels: {}.", *selection.device,
                       fmt::join(devices, ", "));
  }
  if (!selection.range.empty() && ranges_named(trace, selection.range).empty()) {
    return fmt::format("No range is named \"{}\". {}", selection.range, range_names(trace));
  }
  if (selection.from_ns > 0 || selection.to_ns < Selection{}.to_ns) {
    return fmt::format(
        "No selected kernel starts in the time window. The last operation starts at {}.",
        format_duration(static_cast<double>(trace.ops.back().start - trace.ops.front().start)));
  }
  return fmt::format("No kernel has a launch record inside the range \"{}\".", selection.range);
}

AnalysedFile analyse(const fs::path& path, const AnalysisRequest& request, bool drawn) try {
  const Selection& selection = request.selection;
  const TraceFile source = read_trace_file(path, {.range = selection.range});
  const Trace& trace = source.trace;
  AnalysedFile file{.rank = source.rank,
                    .notes = source.notes,
                    .ranges_are_nvtx = source.ranges_are_nvtx,
                    .program = request.program,
                    .range = selection.range};
  std::ranges::move(loss_notes(trace), std::back_inserter(file.notes));
  const std::vector<int> devices = devices_with_kernels(trace);
  if (devices.size() > most_devices) {
    throw InputError(fmt::format("{}: it has {} devices, and the limit is {}", path.string(),
                                 devices.size(), most_devices));
  }
  for (const int device : devices) {
    if (selection.device.value_or(device) != device) {
      continue;
    }
    const DeviceOps ops(trace, device, selection);
    if (ops.selected().empty()) {
      continue;
    }
    const std::optional<SteadyState> steady =
        selection.is_whole() ? find_steady_state(trace, ops.selected()) : std::nullopt;
    file.devices.push_back(analyse_device(trace, ops, selection.range, request.streams, steady));
    if (drawn && file.timelines.size() < most_device_sections) {
      const TimelinePanel all{.title = fmt::format("Device {}", device),
                              .trace = &trace,
                              .ops = ops.selected(),
                              .by_density = true};
      file.timelines.push_back(timeline_svg({&all, 1}));
      const TimelinePanel step{.title = "A typical step",
                               .trace = &trace,
                               .ops = steady ? steady->typical : all.ops,
                               .shows_ranges = true};
      file.step_timelines.push_back(steady ? timeline_svg({&step, 1}) : "");
    }
  }
  if (file.devices.empty()) {
    file.notes.push_back(devices.empty() ? no_kernels_note() : why_none_selected(trace, selection));
  }
  file.has_kernels = !devices.empty();
  return file;
} catch (const std::bad_alloc&) {
  throw InputError(fmt::format(
      "{}: it does not fit in memory, where each GPU operation takes about 130 bytes. Record a "
      "shorter part of the program",
      path.string()));
}

/// File names differ from run to run, and so does the ordinal of a job's only GPU: neither is used.
Run traced_run(const std::vector<AnalysedFile>& files, const AnalysisRequest& request) {
  Run run = new_run(request.label, request.command_line);
  run.environment.settings = request.settings;
  run.traced.emplace();
  const auto has_work = [](const AnalysedFile& file) { return !file.devices.empty(); };
  const bool several = std::ranges::count_if(files, has_work) > 1;
  std::map<std::optional<int>, int> processes;
  for (const AnalysedFile& file : files | std::views::filter(has_work)) {
    const int process = processes[file.rank]++;
    for (const DeviceAnalysis& analysis : file.devices) {
      Arguments params;
      const auto add = [&](bool needed, const char* name, const auto& value) {
        if (needed) {
          params.values.push_back({name, fmt::to_string(value)});
        }
      };
      add(!request.selection.range.empty(), "range", request.selection.range);
      add(several && file.rank, "rank", file.rank.value_or(0));
      add(several && (process > 0 || !file.rank), "process", process);
      add(file.devices.size() > 1, "device", analysis.device.ordinal);
      const Overlap& times = analysis.overlap;
      if (times.busy_ns > 0) {
        run.environment.device = analysis.device;
        run.traced->push_back(
            {params, times.kernels, times.kernel_sum_ns, times.busy_ns, times.overlapped_ns,
             std::max(times.busy_ns, times.span_ns - analysis.paused_ns), times.span_ns});
      }
    }
  }
  return run;
}

}  // namespace

Report analyze_files(std::span<const fs::path> paths, const AnalysisRequest& request,
                     CsvStyle style) {
  std::map<fs::path, int> uses;
  for (const fs::path& path : paths) {
    ++uses[path.filename()];
  }
  std::vector<AnalysedFile> files(paths.size());
  in_parallel(paths.size(), most_at_once, [&](std::size_t i) {
    files[i] = analyse(paths[i], request, i < most_device_sections);
    files[i].name = uses.at(paths[i].filename()) > 1 ? paths[i] : paths[i].filename();
  });
  const auto unmatched = std::ranges::find_if(files, &AnalysedFile::has_kernels);
  if (unmatched != files.end() &&
      std::ranges::all_of(files, [](auto& each) { return each.devices.empty(); })) {
    throw InputError(
        fmt::format("{}: {}", paths[unmatched - files.begin()].string(), unmatched->notes.back()));
  }
  Report report = render_analysis(files, request.notes, request.command_line, style);
  report.files.insert(report.files.begin(), {"run.json", to_json(traced_run(files, request))});
  return report;
}

}  // namespace tailwave
