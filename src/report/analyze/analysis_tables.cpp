#include "report/analyze/analysis_tables.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/units.hpp"
#include "report/analyze/opportunity_fields.hpp"
#include "report/common/finding_fields.hpp"
#include "report/common/kernel_fields.hpp"

namespace tailwave {
namespace {

using enum Style;

template <class Value, class Values>
std::vector<Located<Value>> gather(std::span<const AnalysedFile> files, Values values_of) {
  std::vector<Located<Value>> rows;
  for (const AnalysedFile& file : files) {
    for (const DeviceAnalysis& device : file.devices) {
      for (const Value& value : std::invoke(values_of, device)) {
        rows.push_back({&file, &device, &value});
      }
    }
  }
  return rows;
}

/// The value's own columns, then where it is from.
template <class Value>
std::vector<Field<Located<Value>>> located(const std::vector<Field<Value>>& own) {
  using Row = Located<Value>;
  std::vector<Field<Row>> fields;
  add_fields(fields, own, [](const Row& row) -> const Value& { return *row.value; });
  fields.push_back({"file", "", text, [](const Row& row) { return row.file->name; }});
  fields.push_back(
      {"device", "", number, [](const Row& row) { return row.device->device.ordinal; }});
  return fields;
}

Table concurrency_table(std::span<const AnalysedFile> files) {
  using Row = Located<Ns>;
  auto fields = located<Ns>({{"time_ns", "", nanoseconds, [](Ns time) { return time; }}});
  fields.insert(fields.begin(), {"kernels_running", "", number, [](const Row& row) {
                                   return row.value - row.device->overlap.level_ns.data();
                                 }});
  return tabulate(
      gather<Ns>(files, [](const DeviceAnalysis& each) -> auto& { return each.overlap.level_ns; }),
      fields);
}

Table opportunities_table(std::span<const AnalysedFile> files) {
  auto fields = located(opportunity_fields());
  fields.push_back({"replay", "", text, [](const Located<Opportunity>& row) {
                      return replay_command(*row.value, row.file->program);
                    }});
  return tabulate(all_opportunities(files), fields);
}

}  // namespace

Table devices_table(std::span<const AnalysedFile> files) {
  using Row = Located<Overlap>;
  static const Overlap nothing;
  std::vector<Row> rows;
  for (const AnalysedFile& file : files) {
    for (const DeviceAnalysis& device : file.devices) {
      rows.push_back({&file, &device, &device.overlap});
    }
    if (file.devices.empty()) {
      rows.push_back({&file, nullptr, &nothing});
    }
  }
  const auto overlap = [](auto member) {
    return [=](const Row& row) { return Cell(std::invoke(member, *row.value)); };
  };
  const auto of_device = [](auto read) {
    return
        [=](const Row& row) { return row.device ? Cell(std::invoke(read, *row.device)) : Cell(); };
  };
  const auto time = [&](Ns Overlap::* member) {
    return of_device([=](const DeviceAnalysis& each) { return each.overlap.*member; });
  };
  const bool several = files.size() > 1;
  return tabulate<Row>(
      rows,
      {
          {"file", several ? "File" : "", text, [](const Row& row) { return row.file->name; }},
          {"", several ? "Rank" : "", number, [](const Row& row) { return row.file->rank; }},
          {"device", "Device", number, of_device([](auto& each) { return each.device.ordinal; })},
          {"kernels", "Kernels", number, overlap(&Overlap::kernels)},
          {"streams", "Streams", number,
           [](const Row& row) { return row.device ? row.device->streams : 0; }},
          {"kernel_sum_ns", "", nanoseconds, overlap(&Overlap::kernel_sum_ns)},
          {"busy_ns", "Busy", nanoseconds, overlap(&Overlap::busy_ns)},
          {"overlapped_ns", "Overlapped", nanoseconds, overlap(&Overlap::overlapped_ns)},
          {"peak_concurrency", "Peak", number, overlap(&Overlap::peak_concurrency)},
          {"rank", "", number, [](const Row& row) { return row.file->rank; }},
          {"gpu", "", text, of_device([](auto& each) { return each.device.name; })},
          {"span_ns", "", nanoseconds, time(&Overlap::span_ns)},
          {"idle_ns", "Idle", nanoseconds, time(&Overlap::idle_ns)},
          {"paused_ns", "", nanoseconds, of_device(&DeviceAnalysis::paused_ns)},
          {"copy_only_ns", "", nanoseconds, time(&Overlap::copy_only_ns)},
          {"copy_overlapped_ns", "", nanoseconds, time(&Overlap::copy_overlapped_ns)},
          {"graph_only_ns", "", nanoseconds, time(&Overlap::graph_only_ns)},
          {"overlap_share", "", share, overlap(&Overlap::share)},
          {"graph_recovery_ns", "", nanoseconds, of_device(&DeviceAnalysis::graph_recovery_ns)},
          {"first_cause", "First cause", text, of_device([](auto& each) {
             return each.findings.empty() ? "" : cause_name(each.findings.front().cause);
           })},
      });
}

Table time_table(const DeviceAnalysis& device) {
  constexpr std::size_t most_levels = 8;
  const Overlap& overlap = device.overlap;
  Table table{.columns = {{"", "State", text}, {"", "Time", nanoseconds}, {"", "Share", share}}};
  const auto add = [&](const std::string& state, Ns time) {
    if (time > 0) {
      table.rows.push_back(
          {state, time, static_cast<double>(time) / static_cast<double>(overlap.span_ns)});
    }
  };
  Ns rest = overlap.busy_ns;
  for (std::size_t level = 1; level < std::min(overlap.level_ns.size(), most_levels + 1); ++level) {
    add(counted(static_cast<std::int64_t>(level), "kernel") + " running", overlap.level_ns[level]);
    rest -= overlap.level_ns[level];
  }
  add(fmt::format("{} to {} kernels running", most_levels + 1, overlap.peak_concurrency), rest);
  add("Only copies or memsets", overlap.copy_only_ns);
  add("Only a graph whose kernels were not recorded", overlap.graph_only_ns);
  add("Idle", overlap.idle_ns - device.paused_ns);
  add("Idle in the program's own pauses", device.paused_ns);
  add("(Copies or memsets beside a kernel)", overlap.copy_overlapped_ns);
  return table;
}

std::vector<Located<Finding>> all_findings(std::span<const AnalysedFile> files) {
  auto rows = gather<Finding>(files, &DeviceAnalysis::findings);
  std::ranges::stable_sort(rows, std::greater{},
                           [](const auto& row) { return row.value->cost_ns; });
  return rows;
}

std::vector<Located<Opportunity>> all_opportunities(std::span<const AnalysedFile> files) {
  auto rows = gather<Opportunity>(files, &DeviceAnalysis::opportunities);
  std::ranges::stable_sort(rows, std::greater{},
                           [](const auto& row) { return row.value->saved_ns(); });
  return rows;
}

std::vector<File> analysis_csv_files(std::span<const AnalysedFile> files, CsvStyle style) {
  return {
      {"devices.csv", to_csv(devices_table(files), style)},
      {"concurrency.csv", to_csv(concurrency_table(files), style)},
      {"kernels.csv", to_csv(tabulate(gather<KernelSummary>(files, &DeviceAnalysis::kernels),
                                      located(kernel_fields())),
                             style)},
      {"findings.csv", to_csv(tabulate(all_findings(files), located(finding_fields())), style)},
      {"opportunities.csv", to_csv(opportunities_table(files), style)},
  };
}

}  // namespace tailwave
