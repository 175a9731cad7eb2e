#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "report/render/svg.hpp"
#include "report/render/table.hpp"

namespace tailwave {

struct Tick {
  double value = 0;
  std::string label;
};

struct Axis {
  std::string label;
  Style style = Style::number;
  bool logarithmic = false;
  std::vector<Tick> ticks;  ///< None: round values.
};

struct Series {
  /// A model is a dashed grey line, so that nobody takes it for a measurement.
  enum class Look : std::uint8_t { joined_dots, dots, line, model };

  std::string label;
  std::vector<Point> points;
  Look look = Look::joined_dots;
};

struct Chart {
  std::string title;
  Axis x;
  Axis y;
  std::vector<Series> series;
  std::optional<double> reference_y;  ///< A level to mark, such as a speed-up of 1.
};

std::string to_svg(const Chart& chart);

}  // namespace tailwave
