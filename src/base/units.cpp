#include "base/units.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

namespace tailwave {
namespace {

/// Units that rise by a factor of 1,000.
std::string scaled(double value, const std::array<std::string_view, 4>& units) {
  std::size_t unit = 0;
  for (; std::abs(value) >= 999.5 && unit + 1 < units.size(); ++unit) {
    value /= 1000;
  }
  return fmt::format("{} {}",
                     unit == 0 ? std::to_string(std::llround(value)) : format_number(value),
                     units.at(unit));
}

}  // namespace

std::string format_number(double value) {
  const double size = std::abs(value);
  if (size == 0) {
    return "0";
  }
  const int decimals = size >= 99.95 ? 0 : size >= 9.995 ? 1 : size >= 0.9995 ? 2 : 3;
  return fmt::format("{:.{}f}", value, decimals);
}

std::string format_count(double value) {
  for (const auto& [size, suffix] :
       {std::pair(1e9, 'G'), std::pair(1e6, 'M'), std::pair(1e3, 'k')}) {
    if (std::abs(value) >= size && std::fmod(value, size / 10) == 0) {
      return fmt::format("{:.12g}{}", value / size, suffix);
    }
  }
  return fmt::format("{:.12g}", value);
}

std::string format_duration(double nanoseconds) {
  return scaled(nanoseconds, {"ns", "µs", "ms", "s"});
}

std::string format_bytes(double bytes) { return scaled(bytes, {"B", "kB", "MB", "GB"}); }

std::string format_speedup(double ratio) { return fmt::format("{:.2f}x", ratio); }

std::string format_share(double fraction) {
  return fmt::format("{}%", std::llround(fraction * 100));
}

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace tailwave
