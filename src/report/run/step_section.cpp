#include "report/run/step_section.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <filesystem>

#include "base/units.hpp"
#include "report/render/timeline.hpp"
#include "report/run/fork_sketch.hpp"
#include "report/run/step_text.hpp"

namespace tailwave {
namespace {

using enum Style;

void add_picture(Markdown& page, const Evaluation& evaluation, const std::string& path) {
  const Row* const planned = evaluation.planned;
  const Row* const serial =
      planned != nullptr ? evaluation.experiment->serial(planned->schedule.launch) : nullptr;
  if (serial == nullptr || !serial->records || !planned->records) {
    return;
  }
  const std::array panels{
      TimelinePanel{schedule_text(serial->schedule), &*serial->records, serial->records->ops},
      TimelinePanel{schedule_text(planned->schedule), &*planned->records, planned->records->ops,
                    true}};
  page.picture("The step on one stream, above its best schedule", path, timeline_svg(panels));
}

void add_change(Markdown& page, const StepPlan& step, const SourceChange& change) {
  page.paragraph(fmt::format("Change {}:", 1 + (&change - step.changes.data())),
                 fmt::format("{}. A step passes there {}. The file is {}.", change_text(change),
                             change.instances == 1 ? "once" : counted(change.instances, "time"),
                             change.lines.file));
  if (const std::vector<std::string> sketch = fork_sketch(change, step.framework);
      !sketch.empty()) {
    page.code(sketch);
  }
}

}  // namespace

Table changes_table(const StepPlan& step) {
  using Change = const SourceChange&;
  return tabulate<SourceChange>(
      step.changes,
      {{"rank", "Change", number, [&](Change each) { return 1 + (&each - step.changes.data()); }},
       {"file", "", text, [](Change each) { return each.lines.file; }},
       {"", "File", text,
        [](Change each) { return std::filesystem::path(each.lines.file).filename().string(); }},
       {"line", "Line", number, [](Change each) { return each.lines.first; }},
       {"function", "Function", text, [](Change each) { return each.lines.function; }},
       {"instances", "Instances", number, &SourceChange::instances},
       {"branches", "Branches", number, [](Change each) { return each.branches.size(); }},
       {"speedup_alone", "Alone", speedup, &SourceChange::speedup_alone},
       {"speedup_with_earlier", "With earlier", speedup, &SourceChange::speedup_with_earlier},
       {"extra_bytes", "More memory", bytes, &SourceChange::extra_bytes}});
}

Table schedule_table(const StepPlan& step) {
  using Planned = const PlannedOperation&;
  return tabulate<PlannedOperation>(
      step.operations,
      {{"operation", "", number, &PlannedOperation::number},
       {"name", "", text, &PlannedOperation::name},
       {"stream", "", number, &PlannedOperation::stream},
       {"waits_for", "", text,
        [](Planned each) { return fmt::format("{}", fmt::join(each.waits_for, " ")); }},
       {"file", "", text, &PlannedOperation::file},
       {"line", "", number,
        [](Planned each) { return each.line > 0 ? Cell(each.line) : Cell(); }}});
}

void add_step(Markdown& page, const Evaluation& evaluation, const std::string& picture_path) {
  const StepPlan& step = *evaluation.experiment->hotspot->step;
  page.paragraph(fmt::format(
      "{} One after the other they take about {}, and their longest chain {}. schedule.csv has the "
      "best of the {} that were timed.{}",
      loop_text(*evaluation.experiment), format_duration(static_cast<double>(step.work_ns)),
      format_duration(static_cast<double>(step.critical_path_ns)),
      counted(step.candidates, "schedule"),
      step.priorities ? " Its streams have falling priority." : ""));
  add_picture(page, evaluation, picture_path);
  if (step.changes.empty()) {
    return;
  }
  page.heading(3, "Changes in the source");
  page.paragraph(fmt::format("Each speed-up is measured, over one stream {}.",
                             step.launch == Launch::graph ? "in a graph" : "with no graph"));
  page.table(changes_table(step));
  for (const SourceChange& change : step.changes) {
    add_change(page, step, change);
  }
  page.bullets(fork_hazards(step.framework));
}

}  // namespace tailwave
