#include "base/quantity.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

#include "fuzz/support.hpp"
#include "sweep/parameter_values.hpp"

namespace tailwave::fuzz {
namespace {

/// A value's one spelling must read back as itself.
void try_list(Parameter::Type type, const std::string& text) {
  const Parameter parameter{.name = "p", .type = type, .min = 0, .max = 1e12};
  const std::vector<std::string> values = parse_values(parameter, {&text, 1});
  expect(parse_values(parameter, values) == values, "a value changes when it is typed again");
}

}  // namespace

/// The first byte chooses the syntax.
void try_input(std::string_view bytes) {
  const std::string text(bytes.substr(std::min<std::size_t>(bytes.size(), 1)));
  const auto sound = [](double value) { return std::isfinite(value); };
  switch (bytes.empty() ? 0 : bytes[0]) {
    case '%':
      return expect(sound(parse_percentage(text)), "a percentage is not finite");
    case 's':
      return expect(sound(parse_seconds(text)), "a time is not finite");
    case ':': {
      const std::vector<double> values = parse_range(text);
      return expect(
          !values.empty() && std::ranges::all_of(values, sound) && std::ranges::is_sorted(values),
          "a range does not rise");
    }
    case '/':
      return try_list(Parameter::Type::counts, text);
    case '.':
      return try_list(Parameter::Type::real, text);
    default:
      return try_list(Parameter::Type::count, text);
  }
}

}  // namespace tailwave::fuzz
