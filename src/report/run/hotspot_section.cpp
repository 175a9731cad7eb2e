#include "report/run/hotspot_section.hpp"

#include <fmt/format.h>

#include "analysis/verdict/verdict.hpp"
#include "base/units.hpp"
#include "report/run/findings_text.hpp"

namespace tailwave {

void add_hotspot(Markdown& page, const Experiment& experiment) {
  using enum Style;
  const Hotspot& hotspot = *experiment.hotspot;
  page.heading(3, hotspot.step ? "What was captured" : "Captured tasks");
  page.table(tabulate<CapturedTask>(
      hotspot.tasks,
      {{"", "Task", number,
        [&](const CapturedTask& task) { return 1 + (&task - hotspot.tasks.data()); }},
       {"", "Name", text, &CapturedTask::name},
       {"", "Kernels", number, &CapturedTask::kernels},
       {"", "Copies and memsets", number, &CapturedTask::copies},
       {"", "Queued before its range", number,
        [](const CapturedTask& task) {
          return task.before_range > 0 ? Cell(task.before_range) : Cell();
        }},
       {"", "Host time", nanoseconds, &CapturedTask::host_ns},
       {"", hotspot.findings ? "Copied" : "Cloned", bytes, &CapturedTask::cloned_bytes}}));
  std::vector<std::string> facts;
  if (hotspot.independence == Independence::independent && !hotspot.step) {
    facts.emplace_back("On this input, no task reads what an earlier one wrote.");
  }
  std::ranges::move(finding_facts(hotspot), std::back_inserter(facts));
  if (const std::optional<double> ratio = kernel_time_ratio(experiment)) {
    facts.push_back(
        fmt::format("The serial replay's kernels take {} of the {} that the program's do.",
                    format_share(*ratio), format_duration(static_cast<double>(hotspot.kernel_ns))));
  }
  if (!hotspot.varying_shapes.empty()) {
    facts.push_back(hotspot.varying_shapes);
  }
  facts.insert(facts.end(), hotspot.notes.begin(), hotspot.notes.end());
  page.bullets(facts);
  page.heading(3, "Measurements");
}

}  // namespace tailwave
