#include "base/quantity.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/trim.hpp>
#include <charconv>
#include <cmath>
#include <optional>
#include <span>
#include <string>

#include "base/text.hpp"
#include "tailwave/error.hpp"

namespace tailwave {
namespace {

constexpr std::size_t max_range_values = 10'000;

struct Unit {
  std::string_view suffix;
  double factor;
};

constexpr auto count_units = std::to_array<Unit>({{"", 1},
                                                  {"k", 1e3},
                                                  {"K", 1e3},
                                                  {"M", 1e6},
                                                  {"G", 1e9},
                                                  {"T", 1e12},
                                                  {"Ki", 0x1p10},
                                                  {"ki", 0x1p10},
                                                  {"Mi", 0x1p20},
                                                  {"Gi", 0x1p30}});
constexpr auto time_units =
    std::to_array<Unit>({{"", 1}, {"s", 1}, {"ms", 1e-3}, {"us", 1e-6}, {"min", 60}, {"h", 3600}});

std::optional<double> with_unit(std::string_view typed, std::span<const Unit> units) {
  std::string text = boost::trim_copy(std::string(typed));
  std::erase(text, '_');
  double number = 0;
  const auto [rest, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const auto unit = std::ranges::find(units, boost::trim_copy(std::string(rest)), &Unit::suffix);
  if (error != std::errc() || unit == units.end()) {
    return std::nullopt;
  }
  return std::isfinite(number * unit->factor) ? std::optional(number * unit->factor) : std::nullopt;
}

/// Drops the binary noise of 0.1 * 3 or 1.1 * 1e6.
double tidy(double number) {
  const std::string digits = fmt::format("{:.14g}", number);
  std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return number;
}

}  // namespace

double parse_number(std::string_view text) {
  const std::size_t caret = text.find('^');
  std::optional<double> number = with_unit(text.substr(0, caret), count_units);
  if (number && caret != std::string_view::npos) {
    const std::optional<double> exponent = with_unit(text.substr(caret + 1), count_units);
    number = exponent ? std::optional(std::pow(*number, *exponent)) : std::nullopt;
  }
  if (!number || !std::isfinite(*number)) {
    throw InputError(
        fmt::format("'{}' is not a number such as 1000000, 1e6, 1M, 1Mi, 2^20 or 0.25", text));
  }
  return tidy(*number);
}

std::vector<double> parse_range(std::string_view text) {
  const std::vector<std::string> parts = split(text, ':');
  if (parts.size() == 1) {
    return {parse_number(text)};
  }
  const std::string step_text = parts.size() == 2 ? "+1" : parts[2];
  const bool multiplies = step_text.starts_with('x');
  if (parts.size() > 3 || !(multiplies || step_text.starts_with('+'))) {
    throw InputError(fmt::format("'{}' is not a range such as 1k:10M:x10 or 0.1:4:+0.1", text));
  }
  const double first = parse_number(parts[0]);
  const double last = parse_number(parts[1]);
  const double step = parse_number(step_text.substr(1));
  if (last < first || (multiplies ? step <= 1 || first <= 0 : step <= 0)) {
    throw InputError(fmt::format("the range '{}' does not rise from its start to its end", text));
  }
  std::vector<double> values;
  while (values.size() <= max_range_values) {
    const auto i = static_cast<double>(values.size());
    const double value = tidy(multiplies ? first * std::pow(step, i) : first + (step * i));
    if (value > last) {
      return values;
    }
    values.push_back(value);
  }
  throw InputError(fmt::format("the range '{}' has over {} values", text, max_range_values));
}

double parse_percentage(std::string_view text) {
  constexpr auto units = std::to_array<Unit>({{"%", 1}, {"", 1}});
  const std::optional<double> percent = with_unit(text, units);
  if (!percent || *percent < 0) {
    throw InputError(fmt::format("'{}' is not a percentage such as 5% or 0.25%", text));
  }
  if (!text.contains('%') && *percent > 0 && *percent < 1) {
    throw InputError(fmt::format("'{}' could be {}% or {}%: type it with the % sign", text,
                                 *percent, tidy(*percent * 100)));
  }
  return tidy(*percent / 100);
}

double parse_seconds(std::string_view text) {
  const std::optional<double> seconds = with_unit(text, time_units);
  if (!seconds || *seconds < 0 || *seconds > 1e7) {
    throw InputError(fmt::format("'{}' is not a time such as 2s, 500ms or 3min", text));
  }
  return *seconds;
}

double parse_option(std::string_view option, std::string_view text,
                    double (*parse)(std::string_view), double least, double most,
                    std::string_view limits) {
  try {
    const double value = parse(text);
    if (value < least || value > most) {
      throw InputError(fmt::format("{} is not {}", text, limits));
    }
    return value;
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", option, error.what()));
  }
}

}  // namespace tailwave
