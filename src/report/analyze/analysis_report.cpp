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

void say_cause(std::span<const AnalysedFile> files, bool several, Summary& summary) {
  Overlap total;
  for (const AnalysedFile& file : files) {
    for (const DeviceAnalysis& device : file.devices) {
      total.busy_ns += device.overlap.busy_ns;
      total.overlapped_ns += device.overlap.overlapped_ns;
    }
  }
  const std::string overlap = fmt::format("Kernels overlap for {} of the busy time.",
                                          format_share(total.share().value_or(0)));
  const auto findings = all_findings(files);
  if (findings.empty()) {
    summary.say("No findings.", overlap + " Nothing in the records holds work back for long.");
    return;
  }
  const auto& [file, device, finding] = findings.front();
  summary.say(
      fmt::format("Main cause: {}, {} ({} of the time{}).", cause_name(finding->cause),
                  format_duration(static_cast<double>(finding->cost_ns)),
                  format_share(finding->share), several ? " in " + place(*file, *device) : ""),
      fmt::format("{} {} {}", overlap, evidence(*finding), fix(finding->cause)));
}

void say_how_to_measure(const AnalysedFile& file, const Opportunity& opportunity,
                        Summary& summary) {
  const bool needs_nvtx = opportunity.kind == HotspotKind::range && !file.ranges_are_nvtx;
  summary.say("To measure it:",
              needs_nvtx ? "replay cannot see record_function, so first put torch.cuda.nvtx.range, "
                           "with the same name, around the same code. Then run"
                         : "run");
  summary.command(replay_command(opportunity));
}

void say_opportunities(std::span<const AnalysedFile> files, bool several, Summary& summary) {
  const auto rows = all_opportunities(files);
  for (const bool graph : {false, true}) {
    const auto best = std::ranges::find_if(
        rows, [&](const auto& row) { return (row.value->kind == HotspotKind::launches) == graph; });
    if (best == rows.end()) {
      continue;
    }
    summary.say(fmt::format("{}{}:", graph ? "A graph" : "Streams",
                            several ? " in " + place(*best->file, *best->device) : ""),
                opportunity_text(*best->value));
    if (!graph) {
      say_how_to_measure(*best->file, *best->value, summary);
    }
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

void write_device(const AnalysedFile& file, std::size_t index, Markdown& page) {
  const DeviceAnalysis& device = file.devices[index];
  const std::string& gpu = device.device.name;
  page.heading(2, place(file, device) + (gpu.empty() ? "" : ": " + gpu));
  if (index < file.timelines.size()) {
    page.picture("Streams against time", fmt::format("timeline-{}.svg", page.pictures() + 1),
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
      write_device(file, d, page);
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
