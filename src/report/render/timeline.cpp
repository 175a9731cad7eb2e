#include "report/render/timeline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <vector>

#include "base/text.hpp"
#include "base/units.hpp"
#include "report/render/svg.hpp"
#include "trace/op_label.hpp"

namespace tailwave {
namespace {

constexpr double left = 90;
constexpr double right = Svg::width - 30;
constexpr std::size_t most_lanes = 32;
constexpr std::size_t most_keys = 7;
constexpr std::string_view other_colour = "#afb8c1";

Ns span_ns(std::span<const Op> ops) {
  return ops.empty() ? 0 : std::ranges::max(ops, {}, &Op::end).end - ops.front().start;
}

/// Gives the labels that take the most time a colour each.
class Palette {
 public:
  explicit Palette(std::span<const TimelinePanel> panels) {
    std::map<Key, std::pair<const Op*, Ns>> by_key;
    for (const TimelinePanel& panel : panels) {
      for (const Op& op : panel.ops) {
        auto& [example, total] = by_key[{panel.trace, op.kind, op.shape}];
        example = &op;
        total += op.end - op.start;
      }
    }
    std::map<std::string, Ns> by_label;
    for (const auto& [key, use] : by_key) {
      by_label[labels_[key] = op_label(*std::get<0>(key), *use.first)] += use.second;
    }
    std::vector<std::pair<std::string, Ns>> ranked(by_label.begin(), by_label.end());
    std::ranges::stable_sort(ranked, std::greater(), &std::pair<std::string, Ns>::second);
    for (std::size_t i = 0; i < ranked.size() && i <= most_keys; ++i) {
      keys_.push_back(i < most_keys ? Svg::Key{ranked[i].first, series_colour(i)}
                                    : Svg::Key{"others", other_colour});
    }
  }

  std::string_view colour(const Trace* trace, const Op& op) const {
    const auto key =
        std::ranges::find(keys_, labels_.at({trace, op.kind, op.shape}), &Svg::Key::label);
    return key != keys_.end() ? key->colour : other_colour;
  }

  const std::vector<Svg::Key>& keys() const { return keys_; }

 private:
  using Key = std::tuple<const Trace*, OpKind, Index>;

  std::map<Key, std::string> labels_;
  std::vector<Svg::Key> keys_;
};

/// From the operation that ends last, always back to the one that ended last before it began.
std::vector<const Op*> critical_path(std::span<const Op> ops) {
  std::multimap<Ns, const Op*> by_end;
  for (const Op& op : ops) {
    by_end.emplace(op.end, &op);
  }
  std::vector<const Op*> path;
  for (auto next = by_end.end(); next != by_end.begin();) {
    path.push_back(std::prev(next)->second);
    next = by_end.upper_bound(std::min(path.back()->start, path.back()->end - 1));
  }
  return path;
}

struct Lane {
  double y = 0;
  double drawn_to = 0;
  /// For each pixel, how much of it narrow operations cover, and the colour of the first.
  std::vector<std::pair<double, std::string_view>> covered;
};

void draw_density(Svg& svg, const Lane& lane, double lane_height) {
  for (const auto [pixel, cover] : std::views::enumerate(lane.covered)) {
    if (const double height = std::min(cover.first, 1.0) * (lane_height - 2); height > 0) {
      svg.box({left + static_cast<double>(pixel), lane.y + lane_height - 1 - height}, {1, height},
              cover.second);
    }
  }
}

/// Returns the y below them.
double draw_ranges(Svg& svg, const TimelinePanel& panel, const auto& x, double y) {
  constexpr std::size_t most_depths = 4;
  constexpr double height = 16;
  constexpr double character_width = 7;
  const Trace& trace = *panel.trace;
  std::multimap<Ns, const Op*> by_launch;
  for (const Op& op : panel.ops) {
    if (op.call != no_index) {
      by_launch.emplace(trace.calls[op.call].start, &op);
    }
  }
  std::vector<double> drawn_to;
  for (const Range& range : trace.ranges) {
    const auto first = by_launch.lower_bound(range.start);
    const auto end = by_launch.lower_bound(range.end);
    if (first == end) {
      continue;
    }
    const double from = x(first->second->start);
    const double to = x(std::prev(end)->second->end);
    const auto depth = static_cast<std::size_t>(
        std::ranges::find_if(drawn_to, [&](double each) { return each <= from + 0.5; }) -
        drawn_to.begin());
    if (depth < most_depths && to - from >= 2) {
      drawn_to.resize(std::max(drawn_to.size(), depth + 1));
      drawn_to[depth] = to;
      const double top = y + (height * static_cast<double>(depth));
      svg.box({from, top + 1}, {to - from - 0.7, height - 2}, grid_colour);
      if (const auto room = static_cast<std::size_t>((to - from) / character_width); room >= 4) {
        svg.text({from + 2, top + height - 4}, abridged(trace.names[range.name], room));
      }
    }
  }
  if (!drawn_to.empty()) {
    svg.text({left - 8, y + height - 4}, "ranges", Anchor::end, muted_colour);
  }
  return y + (height * static_cast<double>(drawn_to.size()));
}

/// Returns the y below the panel.
double draw_panel(Svg& svg, const TimelinePanel& panel, const Palette& palette,
                  double pixels_per_ns, double y) {
  std::vector<Index> streams;
  for (const Op& op : panel.ops) {
    if (streams.size() <= most_lanes && std::ranges::count(streams, op.stream) == 0) {
      streams.push_back(op.stream);
    }
  }
  const bool cut = streams.size() > most_lanes;
  streams.resize(std::min(streams.size(), most_lanes));
  const auto id_of = [&](Index stream) { return panel.trace->streams[stream].id; };
  std::ranges::sort(streams, {}, id_of);

  svg.title(
      {16, y + 16},
      fmt::format("{}: {}{}", panel.title, format_duration(static_cast<double>(span_ns(panel.ops))),
                  cut ? fmt::format(" (the first {} streams)", most_lanes) : ""));
  const auto x = [&](Ns time) {
    return left + (static_cast<double>(time - panel.ops.front().start) * pixels_per_ns);
  };
  y = panel.shows_ranges ? draw_ranges(svg, panel, x, y + 26) : y + 26;
  const double lane_height = streams.size() > 8 ? 13 : 22;
  std::map<Index, Lane> lanes;
  for (const Index stream : streams) {
    lanes[stream] = {.y = y};
    svg.box({left, y + 1}, {right - left, lane_height - 2}, "#f6f8fa");
    svg.text({left - 8, y + (lane_height / 2) + 4}, fmt::format("stream {}", id_of(stream)),
             Anchor::end, muted_colour);
    y += lane_height;
  }
  for (const Op& op : panel.ops) {
    const auto lane = lanes.find(op.stream);
    if (lane != lanes.end() && panel.by_density && x(op.end) - x(op.start) < 1) {
      auto& covered = lane->second.covered;
      const auto pixel = static_cast<std::size_t>(x(op.start) - left);
      covered.resize(std::max(covered.size(), pixel + 1));
      covered[pixel].first += x(op.end) - x(op.start);
      if (covered[pixel].second.empty()) {
        covered[pixel].second = palette.colour(panel.trace, op);
      }
    } else if (lane != lanes.end() && x(op.end) > lane->second.drawn_to) {
      const double width = std::max(x(op.end) - x(op.start), 0.8);
      svg.box({x(op.start), lane->second.y + 1}, {width > 4 ? width - 0.7 : width, lane_height - 2},
              palette.colour(panel.trace, op));
      lane->second.drawn_to = x(op.start) + width;
    }
  }
  for (const Lane& lane : lanes | std::views::values) {
    draw_density(svg, lane, lane_height);
  }
  if (panel.marks_critical_path) {
    std::vector<Svg::Bar> bars;
    for (const Op* const op : critical_path(panel.ops)) {
      if (const auto lane = lanes.find(op->stream); lane != lanes.end()) {
        bars.push_back(
            {{x(op->start), lane->second.y + lane_height - 2.5}, x(op->end) - x(op->start)});
      }
    }
    svg.bars(bars, 4, ink_colour);
  }
  return y + 6;
}

}  // namespace

std::string timeline_svg(std::span<const TimelinePanel> panels) {
  double longest_ns = 1;
  for (const TimelinePanel& panel : panels) {
    longest_ns = std::max(longest_ns, static_cast<double>(span_ns(panel.ops)));
  }
  const double pixels_per_ns = (right - left) / longest_ns;
  const Palette palette(panels);

  Svg svg;
  double y = 8;
  for (const TimelinePanel& panel : panels) {
    y = draw_panel(svg, panel, palette, pixels_per_ns, y);
  }
  svg.time_axis({left, y}, right, longest_ns);
  std::vector<Svg::Key> keys = palette.keys();
  if (std::ranges::any_of(panels, &TimelinePanel::marks_critical_path)) {
    keys.push_back({"critical path (underlined)", ink_colour});
  }
  return svg.finish(svg.legend({left, y + 44}, keys) + 16);
}

}  // namespace tailwave
