#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tailwave {

struct Point {
  double x = 0;
  double y = 0;
};

enum class Anchor : std::uint8_t { start, middle, end };

inline constexpr std::string_view ink_colour = "#24292f";
inline constexpr std::string_view muted_colour = "#6e7781";
inline constexpr std::string_view grid_colour = "#e1e4e8";

/// From a palette that colour-blind readers can tell apart. It repeats after seven.
std::string_view series_colour(std::size_t index);

/// Draws a picture on a white ground, in pixels from the top left. All text is taken literally.
class Svg {
 public:
  static constexpr double width = 860;

  void box(Point corner, Point size, std::string_view colour);
  void line(std::span<const Point> points, std::string_view colour, double thickness = 1,
            bool dashed = false);
  void line(Point from, Point to, std::string_view colour);
  struct Bar {
    Point start;
    double length = 0;
  };
  /// Horizontal strokes, stored far more tightly than as many boxes.
  void bars(std::span<const Bar> all, double thickness, std::string_view colour);
  void dot(Point centre, double radius, std::string_view colour);
  void text(Point at, std::string_view words, Anchor anchor = Anchor::start,
            std::string_view colour = ink_colour);
  void title(Point at, std::string_view words);
  /// A horizontal axis from 0 at `from` to `length_ns` at `right`.
  void time_axis(Point from, double right, double length_ns);

  struct Key {
    std::string label;
    std::string_view colour;
    double radius = 0;  ///< Of the dot that it stands for. 0: it is shown as a box.
  };
  /// Lays the keys out in lines from `at`, and returns the y of the last line.
  double legend(Point at, std::span<const Key> keys);

  std::string finish(double height) const;

 private:
  std::string body_;
};

/// Round values from `low` to `high`, about `count` of them.
std::vector<double> round_ticks(double low, double high, int count);

}  // namespace tailwave
