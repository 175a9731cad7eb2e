#include "report/render/chart.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/units.hpp"

namespace tailwave {
namespace {

constexpr double left = 72;
constexpr double right = Svg::width - 30;
constexpr double top = 58;
constexpr double bottom = 320;

/// Maps an axis's values to pixels.
class Scale {
 public:
  Scale(const Axis& axis, double from_pixel, double to_pixel)
      : axis_(&axis), from_(from_pixel), to_(to_pixel) {}

  bool can_show(double value) const { return std::isfinite(position(value)); }

  void include(double value) {
    if (can_show(value)) {
      low_ = std::min(low_, position(value));
      high_ = std::max(high_, position(value));
    }
  }

  void add_margin() {
    if (low_ > high_) {
      low_ = high_ = 0;
    }
    const double margin = high_ > low_ ? (high_ - low_) * 0.04 : 0.5;
    low_ -= low_ == 0 && !axis_->logarithmic ? 0 : margin;
    high_ += margin;
  }

  double pixel(double value) const {
    return from_ + ((to_ - from_) * (position(value) - low_) / (high_ - low_));
  }

  std::vector<Tick> ticks() const {
    std::vector<Tick> shown = axis_->ticks;
    for (const double value : shown.empty() ? round_values() : std::vector<double>()) {
      shown.push_back({value, axis_->style == Style::number ? format_count(value)
                                                            : display(value, axis_->style)});
    }
    std::erase_if(shown, [&](const Tick& tick) {
      return !axis_->ticks.empty() && (position(tick.value) < low_ || position(tick.value) > high_);
    });
    return shown;
  }

 private:
  std::vector<double> round_values() const {
    if (!axis_->logarithmic) {
      return round_ticks(low_, high_, 6);
    }
    std::vector<double> values;
    for (auto decade = static_cast<int>(std::floor(low_)); decade <= high_; ++decade) {
      for (const double digit : {1.0, 2.0, 5.0}) {
        const double value = digit * std::pow(10, decade);
        if (position(value) >= low_ && position(value) <= high_ &&
            (digit == 1 || high_ - low_ < 2.5)) {
          values.push_back(value);
        }
      }
    }
    return values;
  }

  double position(double value) const { return axis_->logarithmic ? std::log10(value) : value; }

  const Axis* axis_;
  double from_;
  double to_;
  double low_ = std::numeric_limits<double>::infinity();
  double high_ = -std::numeric_limits<double>::infinity();
};

void draw_axes(Svg& svg, const Chart& chart, const Scale& x, const Scale& y) {
  for (const auto& [tick, label] : y.ticks()) {
    svg.line({left, y.pixel(tick)}, {right, y.pixel(tick)}, grid_colour);
    svg.text({left - 8, y.pixel(tick) + 4}, label, Anchor::end, muted_colour);
  }
  for (const auto& [tick, label] : x.ticks()) {
    svg.line({x.pixel(tick), top}, {x.pixel(tick), bottom}, grid_colour);
    svg.text({x.pixel(tick), bottom + 18}, label, Anchor::middle, muted_colour);
  }
  if (chart.reference_y) {
    svg.line({left, y.pixel(*chart.reference_y)}, {right, y.pixel(*chart.reference_y)}, ink_colour);
  }
  svg.title({16, 24}, chart.title);
  svg.text({16, top - 12}, chart.y.label, Anchor::start, muted_colour);
  svg.text({(left + right) / 2, bottom + 38}, chart.x.label, Anchor::middle, muted_colour);
}

bool has_dots(const Series& series) {
  return series.look == Series::Look::dots || series.look == Series::Look::joined_dots;
}

void draw_series(Svg& svg, const Series& series, std::string_view colour, double radius,
                 const Scale& x, const Scale& y) {
  using enum Series::Look;
  std::vector<Point> pixels;
  for (const Point& point : series.points) {
    if (x.can_show(point.x) && y.can_show(point.y)) {
      pixels.push_back({x.pixel(point.x), y.pixel(point.y)});
    }
  }
  if (series.look != dots) {
    svg.line(pixels, colour, series.look == model ? 1.2 : 2, series.look == model);
  }
  if (has_dots(series)) {
    for (const Point& pixel : pixels) {
      svg.dot(pixel, radius, colour);
    }
  }
}

}  // namespace

std::string to_svg(const Chart& chart) {
  Scale x(chart.x, left, right);
  Scale y(chart.y, bottom, top);
  y.include(chart.reference_y.value_or(0));
  for (const Series& series : chart.series) {
    for (const Point& point : series.points) {
      x.include(point.x);
      y.include(point.y);
    }
  }
  x.add_margin();
  y.add_margin();

  Svg svg;
  draw_axes(svg, chart, x, y);
  std::vector<Svg::Key> keys;
  std::size_t coloured = 0;
  for (const Series& series : chart.series) {
    const std::string_view colour =
        series.look == Series::Look::model ? muted_colour : series_colour(coloured++);
    // Later dots are smaller, so that they do not hide earlier ones in the same place.
    const double radius = std::max(2.5, 7 - (1.5 * static_cast<double>(coloured)));
    draw_series(svg, series, colour, radius, x, y);
    keys.push_back({series.label, colour, has_dots(series) ? radius : 0});
  }
  return svg.finish(svg.legend({left, bottom + 62}, keys) + 16);
}

}  // namespace tailwave
