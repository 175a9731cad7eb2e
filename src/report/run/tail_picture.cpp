#include "report/run/tail_picture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "analysis/timeline/block_slots.hpp"
#include "base/units.hpp"
#include "report/render/svg.hpp"
#include "report/run/run_tables.hpp"
#include "report/run/verdict_text.hpp"

namespace tailwave {
namespace {

constexpr double left = 70;
constexpr double right = Svg::width - 30;
constexpr double panel_height = 264;
constexpr int colours = 7;
constexpr std::string_view idle_colour = "#eaeef2";

/// Returns the y below the panel.
double draw_panel(Svg& svg, const Row& row, const RowFigures& figures, double pixels_per_ns,
                  double y) {
  const BlockTrace& trace = *row.blocks;
  const auto length_ns = static_cast<double>(last_end(trace));
  svg.title({16, y + 16},
            fmt::format("{}: {}{}", schedule_text(row.schedule), format_duration(length_ns),
                        figures.idle_share ? fmt::format(", {} of block slots idle",
                                                         format_share(*figures.idle_share))
                                           : ""));
  y += 26;
  // The numbers of a GPU's SMs can have gaps.
  const int last_sm = std::max(trace.sms - 1, std::ranges::max(trace.spans, {}, &BlockSpan::sm).sm);
  const double lane_height = panel_height / (last_sm + 1.0) / trace.slots_per_sm;
  svg.box({left, y}, {length_ns * pixels_per_ns, panel_height}, idle_colour);
  svg.text({left - 8, y + 10}, "SM 0", Anchor::end, muted_colour);
  svg.text({left - 8, y + panel_height}, fmt::format("SM {}", last_sm), Anchor::end, muted_colour);

  std::map<int, std::vector<Svg::Bar>> bars;
  const std::vector<int> slots = assign_slots(trace);
  for (std::size_t i = 0; i < slots.size(); ++i) {
    const BlockSpan& span = trace.spans[i];
    const double lane = (static_cast<double>(span.sm) * trace.slots_per_sm) + slots[i] + 0.5;
    const double length = static_cast<double>(span.end - span.start) * pixels_per_ns;
    bars[span.task % colours].push_back(
        {{left + (static_cast<double>(span.start) * pixels_per_ns), y + (lane * lane_height)},
         length > 4 ? length - 0.7 : std::max(length, 0.5)});
  }
  for (const auto& [colour, of_colour] : bars) {
    svg.bars(of_colour, std::max(lane_height, 0.5), series_colour(colour));
  }
  return y + panel_height + 8;
}

std::string tail_svg(const Evaluation& evaluation, const std::vector<const Row*>& rows) {
  double longest_ns = 1;
  for (const Row* row : rows) {
    longest_ns = std::max(longest_ns, static_cast<double>(last_end(*row->blocks)));
  }
  Svg svg;
  double y = 8;
  for (const Row* row : rows) {
    y = draw_panel(svg, *row, evaluation.of(*row), (right - left) / longest_ns, y);
  }
  svg.time_axis({left, y}, right, longest_ns);
  const int tasks = evaluation.experiment->plan.tasks;
  std::vector<Svg::Key> keys = {{"idle slot", idle_colour}};
  for (int task = 0; task < std::min(tasks, colours); ++task) {
    keys.push_back(
        {fmt::format("task {}{}", task + 1,
                     task + colours < tasks ? fmt::format(", {}…", task + colours + 1) : ""),
         series_colour(task)});
  }
  return svg.finish(svg.legend({left, y + 44}, keys) + 16);
}

}  // namespace

void add_tail(Markdown& page, const Evaluation& evaluation, const std::string& path) {
  std::vector<const Row*> rows;
  for (const Row& row : evaluation.experiment->rows) {
    if (row.ok() && row.blocks) {
      rows.push_back(&row);
    }
  }
  if (rows.empty()) {
    return;
  }
  page.picture("Blocks on each SM against time, serial above several streams", path,
               tail_svg(evaluation, rows));
  page.paragraph(
      "Each line is a block in a slot of its SM, by its own time stamps in a separate run. The "
      "idle share counts the time when any block ran. The gain that filled slots is from CUPTI "
      "records.");
  page.table(slots_table(evaluation));
}

}  // namespace tailwave
