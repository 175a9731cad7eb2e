#include "report/analyze/analysis_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/units.hpp"
#include "report/analyze/analysis_notes.hpp"
#include "report/analyze/analysis_tables.hpp"
#include "report/analyze/opportunity_fields.hpp"
#include "report/common/finding_fields.hpp"
#include "report/common/kernel_fields.hpp"
#include "report/render/markdown.hpp"
#include "report/render/terminal.hpp"

namespace tailwave {
namespace {

constexpr std::size_t most_rows = 15;

template <class Row>
Table first_rows(const std::vector<Row>& rows, const std::vector<Field<Row>>& fields) {
  return tabulate(std::vector(rows.begin(), rows.begin() + std::min(rows.size(), most_rows)),
                  fields);
}

/// Writes the same summary to the page and to the terminal.
struct Summary {
  Markdown page;
  std::string terminal;

  void say(const std::string& lead, const std::string& text) {
    page.paragraph(lead, text);
    terminal += wrapped(lead + ' ' + text) + '\n';
  }

  void command(const std::string& line) {
    page.code(line);
    terminal += fmt::format("    {}\n\n", line);
  }
};

std::string place(const AnalysedFile& file, const DeviceAnalysis& device) {
  return fmt::format("{}, device {}", file.name, device.device.ordinal);
}

void say_step(std::span<const AnalysedFile> files, bool several, Summary& summary) {
  for (const AnalysedFile& file : files) {
    for (const DeviceAnalysis& device : file.devices) {
      if (const std::optional<SteadySummary>& steady = device.steady) {
        return summary.say(
            fmt::format("A step takes {}{}.", format_duration(static_cast<double>(steady->step_ns)),
                        several ? " in " + place(file, device) : ""),
            fmt::format(
                "It has {}, and kernels run for {} of it. Causes and estimates are about {} "
                "from {} on, which leaves out start-up and warm-up.",
                counted(steady->operations, "operation"),
                format_share(static_cast<double>(steady->overlap.busy_ns) /
                             static_cast<double>(std::max<Ns>(steady->overlap.span_ns, 1))),
                counted(steady->steps, "step"),
                format_duration(static_cast<double>(steady->from_ns))));
      }
    }
  }
}

const Overlap& overlap_of(const DeviceAnalysis& device) {
  return device.steady ? device.steady->overlap : device.overlap;
}

void say_no_cause(std::span<const AnalysedFile> files, const std::string& overlap,
                  Summary& summary) {
  for (const AnalysedFile& file : files) {
    for (const DeviceAnalysis& device : file.devices) {
      if (device.unexplained) {
        const Overlap& times = overlap_of(device);
        return summary.say(
            fmt::format("Unexplained: kernels of several streams run alone for {}.",
                        format_duration(static_cast<double>(times.busy_ns - times.overlapped_ns))),
            fmt::format(
                "{} No known cause fits the records. The longest wait of work that had been "
                "launched: {}.",
                overlap, example_text(*device.unexplained)));
      }
    }
  }
  summary.say("No findings.", overlap + " Nothing in the records holds work back for long.");
}

void say_cause(std::span<const AnalysedFile> files, bool several, Summary& summary) {
  Overlap total;
  for (const AnalysedFile& file : files) {
    for (const DeviceAnalysis& device : file.devices) {
      total.busy_ns += overlap_of(device).busy_ns;
      total.overlapped_ns += overlap_of(device).overlapped_ns;
    }
  }
  const double share = total.share().value_or(0);
  const std::string overlap = fmt::format(
      "Kernels overlap for {} of the busy time.{}", format_share(share),
      share >= 0.5 ? " A trace cannot tell whether that gains anything, as kernels can slow each "
                     "other. tailwave plan can."
                   : "");
  const auto findings = all_findings(files);
  if (findings.empty()) {
    return say_no_cause(files, overlap, summary);
  }
  const auto& [file, device, finding] = findings.front();
  summary.say(
      fmt::format("Main cause: {}, {} ({} of the time{}).", cause_name(finding->cause),
                  format_duration(static_cast<double>(finding->cost_ns)),
                  format_share(finding->share), several ? " in " + place(*file, *device) : ""),
      fmt::format("{} {} {}", overlap, evidence(*finding), fix(*finding)));
}

void say_how_to_plan(const AnalysedFile& file, Summary& summary) {
  std::vector<std::string> words = {"tailwave", "plan"};
  const bool ranged = !file.range.empty() && file.ranges_are_nvtx;
  if (ranged) {
    words.insert(words.end(), {"--range", file.range});
  }
  summary.say("To find which lines to fork, and what that gains:", "run");
  summary.command(command_for(words, file.program));
}

void say_how_to_measure(const AnalysedFile& file, const Opportunity& opportunity,
                        Summary& summary) {
  const bool needs_nvtx = opportunity.kind == HotspotKind::range && !file.ranges_are_nvtx;
  summary.say("To measure it:",
              needs_nvtx ? "replay cannot see record_function, so first put torch.cuda.nvtx.range, "
                           "with the same name, around the same code. Then run"
                         : "run");
  summary.command(replay_command(opportunity, file.program));
}

void say_opportunities(std::span<const AnalysedFile> files, bool several, Summary& summary) {
  const auto rows = all_opportunities(files);
  const auto say_best = [&](HotspotKind kind, const char* lead) {
    const auto best =
        std::ranges::find(rows, kind, [](const auto& row) { return row.value->kind; });
    if (best != rows.end()) {
      summary.say(
          fmt::format("{}{}:", lead, several ? " in " + place(*best->file, *best->device) : ""),
          opportunity_text(*best->value));
    }
    return best;
  };
  say_best(HotspotKind::launches, "A graph");
  const auto has_step = [](const AnalysedFile& file) {
    return std::ranges::any_of(file.devices,
                               [](const auto& each) { return each.steady.has_value(); });
  };
  // Where there is no loop to plan, repeated ranges can still be replayed.
  if (const auto looping = std::ranges::find_if(files, has_step); looping != files.end()) {
    say_how_to_plan(*looping, summary);
  } else if (std::ranges::none_of(
                 rows, [](const auto& row) { return row.value->kind == HotspotKind::range; })) {
    say_how_to_plan(files[0], summary);
  }
  if (const auto best = say_best(HotspotKind::range, "Streams"); best != rows.end()) {
    say_how_to_measure(*best->file, *best->value, summary);
  }
}

/// A note that many ranks share is given once.
std::vector<std::string> all_notes(std::span<const AnalysedFile> files, bool several) {
  std::vector<std::string> notes;
  std::map<std::string, std::vector<std::string>> places;
  const auto add = [&](const std::vector<std::string>& texts, const std::string& where) {
    for (const std::string& text : texts) {
      if (!places.contains(text)) {
        notes.push_back(text);
      }
      places[text].push_back(where);
    }
  };
  for (const AnalysedFile& file : files) {
    add(file.notes, file.name);
    for (const DeviceAnalysis& device : file.devices) {
      add(missing_notes(device), place(file, device));
    }
  }
  for (std::string& note : several ? notes : std::span<std::string>()) {
    const std::vector<std::string>& where = places[note];
    note = fmt::format("{}{}: {}", where.front(),
                       where.size() > 1 ? fmt::format(" and {} more", where.size() - 1) : "", note);
  }
  return notes;
}

void write_device(const AnalysedFile& file, std::size_t index, std::size_t number, Markdown& page) {
  const DeviceAnalysis& device = file.devices[index];
  const std::string& gpu = device.device.name;
  page.heading(2, place(file, device) + (gpu.empty() ? "" : ": " + gpu));
  if (index < file.timelines.size()) {
    if (!file.step_timelines[index].empty()) {
      page.picture("A typical step", fmt::format("step-{}.svg", number),
                   file.step_timelines[index]);
    }
    page.picture("Streams against time", fmt::format("timeline-{}.svg", number),
                 file.timelines[index]);
  }
  page.table(time_table(device));
  if (!device.findings.empty()) {
    page.heading(3, "What kept work from overlapping");
    page.table(tabulate(device.findings, finding_fields()));
  }
  if (!device.opportunities.empty()) {
    page.heading(3, "Where streams would pay");
    page.paragraph(
        "These are estimates for a CUDA graph, and assume that the tasks are independent, which a "
        "trace cannot show. Hotspots can lie inside each other. opportunities.csv has the replay "
        "command for each.");
    page.table(first_rows(device.opportunities, opportunity_fields()));
  }
  if (!device.kernels.empty()) {
    page.heading(3, "Kernels");
    page.paragraph(
        fmt::format("The longest {} of {}. Unused is the time that a kernel's tail or small grid "
                    "leaves to others.",
                    std::min(device.kernels.size(), most_rows),
                    counted(std::ssize(device.kernels), "launch shape")));
    page.table(first_rows(device.kernels, kernel_fields()));
  }
}

}  // namespace

Report render_analysis(std::span<const AnalysedFile> files, std::span<const std::string> more_notes,
                       const std::string& command_line, CsvStyle style) {
  std::size_t devices = 0;
  for (const AnalysedFile& file : files) {
    devices += file.devices.size();
  }
  const bool several = devices > 1 || files.size() > 1;
  Summary summary;
  Markdown& page = summary.page;
  page.heading(1, "Trace analysis");
  if (devices > 0) {
    say_step(files, several, summary);
    say_cause(files, several, summary);
    say_opportunities(files, several, summary);
    const Table table = devices_table(files);
    page.table(table);
    summary.terminal += to_terminal(table);
  }
  std::vector<std::string> notes = all_notes(files, several);
  notes.insert(notes.end(), more_notes.begin(), more_notes.end());
  page.bullets(notes);
  for (const std::string& note : notes) {
    summary.terminal += (summary.terminal.empty() ? "" : "\n") + wrapped(note);
  }

  Report report{.terminal = summary.terminal,
                .files = analysis_csv_files(files, style),
                .empty = devices == 0};
  std::size_t sections = 0;
  for (const AnalysedFile& file : files) {
    for (std::size_t d = 0; d < file.devices.size() && sections < most_device_sections;
         ++d, ++sections) {
      write_device(file, d, sections + 1, page);
    }
  }
  page.heading(2, "Source");
  if (sections < devices) {
    page.paragraph(fmt::format("The CSV files also hold the other {}.",
                               counted(static_cast<std::int64_t>(devices - sections), "device")));
  }
  page.code(command_line);
  return std::move(page).finish(std::move(report));
}

}  // namespace tailwave
