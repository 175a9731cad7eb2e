#include "report/render/svg.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "base/text.hpp"
#include "base/units.hpp"

namespace tailwave {

std::string_view series_colour(std::size_t index) {
  // Okabe and Ito's palette.
  constexpr auto colours = std::to_array<std::string_view>(
      {"#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442"});
  return colours.at(index % colours.size());
}

void Svg::box(Point corner, Point size, std::string_view colour) {
  body_ +=
      fmt::format(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" fill="{}"/>{})",
                  corner.x, corner.y, size.x, size.y, colour, '\n');
}

void Svg::line(std::span<const Point> points, std::string_view colour, double thickness,
               bool dashed) {
  body_ += fmt::format(R"(<polyline fill="none" stroke="{}" stroke-width="{}"{} points=")", colour,
                       thickness, dashed ? R"( stroke-dasharray="5 3")" : "");
  for (const Point& point : points) {
    body_ += fmt::format("{:.1f},{:.1f} ", point.x, point.y);
  }
  body_ += "\"/>\n";
}

void Svg::line(Point from, Point to, std::string_view colour) {
  line(std::array{from, to}, colour);
}

void Svg::bars(std::span<const Bar> all, double thickness, std::string_view colour) {
  body_ +=
      fmt::format(R"(<path fill="none" stroke="{}" stroke-width="{:.2f}" d=")", colour, thickness);
  for (const Bar& bar : all) {
    body_ += fmt::format("M{:.1f} {:.1f}h{:.1f}", bar.start.x, bar.start.y, bar.length);
  }
  body_ += "\"/>\n";
}

void Svg::dot(Point centre, double radius, std::string_view colour) {
  body_ += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{}" fill="{}"/>{})", centre.x,
                       centre.y, radius, colour, '\n');
}

void Svg::text(Point at, std::string_view words, Anchor anchor, std::string_view colour) {
  constexpr auto anchors = std::to_array<std::string_view>({"start", "middle", "end"});
  body_ += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}" fill="{}">{}</text>{})",
                       at.x, at.y, anchors.at(static_cast<std::size_t>(anchor)), colour,
                       xml_text(words), '\n');
}

void Svg::title(Point at, std::string_view words) {
  body_ += fmt::format(
      R"(<text x="{:.1f}" y="{:.1f}" font-size="14" font-weight="bold" fill="{}">{}</text>{})",
      at.x, at.y, ink_colour, xml_text(words), '\n');
}

void Svg::time_axis(Point from, double right, double length_ns) {
  line(from, {right, from.y}, muted_colour);
  for (const double tick : round_ticks(0, length_ns, 7)) {
    const double x = from.x + ((right - from.x) * tick / length_ns);
    line({x, from.y}, {x, from.y + 5}, muted_colour);
    text({x, from.y + 19}, tick == 0 ? "0" : format_duration(tick), Anchor::middle, muted_colour);
  }
}

double Svg::legend(Point at, std::span<const Key> keys) {
  constexpr double character_width = 7.2;
  Point next = at;
  for (const Key& key : keys) {
    const double length = 16 + (character_width * static_cast<double>(key.label.size()));
    if (next.x > at.x && next.x + length > width - 10) {
      next = {at.x, next.y + 18};
    }
    if (key.radius > 0) {
      dot({next.x + 5.5, next.y - 4.5}, key.radius, key.colour);
    } else {
      box({next.x, next.y - 10}, {11, 11}, key.colour);
    }
    text({next.x + 16, next.y}, key.label);
    next.x += length + 14;
  }
  return next.y;
}

std::string Svg::finish(double height) const {
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1:.0f}" viewBox="0 0 {0} {1:.0f}" font-family="sans-serif" font-size="12">
<rect width="100%" height="100%" fill="white"/>
{2}</svg>
)",
      width, height, body_);
}

std::vector<double> round_ticks(double low, double high, int count) {
  const double rough = (high - low) / count;
  if (!std::isnormal(rough) || rough < 0) {
    return {low};
  }
  const double decade = std::pow(10, std::floor(std::log10(rough)));
  const double digit = rough / decade;
  const double step = decade * (digit < 1.5 ? 1 : digit < 3.5 ? 2 : digit < 7.5 ? 5 : 10);
  std::vector<double> ticks;
  const double first = std::ceil((low / step) - 1e-9);
  for (int i = 0; i <= 2 * count && (first + i) * step <= high + (step * 1e-9); ++i) {
    ticks.push_back(((first + i) * step) + 0.0);
  }
  return ticks;
}

}  // namespace tailwave
