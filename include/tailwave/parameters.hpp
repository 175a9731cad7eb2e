#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tailwave/error.hpp"

namespace tailwave {

/// A setting of a workload, given as `-p name=value`.
struct Parameter {
  /// `counts` holds one count a task, typed as `1M/2M/5M`.
  enum class Type : std::uint8_t { count, real, choice, counts };

  std::string name;
  std::string help;
  Type type = Type::count;
  std::string fallback;  ///< The default, as a user would type it. Empty: absent unless given.
  double min = 1;
  double max = 1e12;
  std::vector<std::string> choices;
  std::string replaces;  ///< A parameter that is absent when this one is given.
};

/// A checked value in its one spelling: `1000000` however it was typed.
struct Argument {
  std::string name;
  std::string value;

  bool operator==(const Argument&) const = default;
};

/// One point of a sweep, in the order in which the workload lists its parameters.
struct Arguments {
  std::vector<Argument> values;

  bool has(std::string_view name) const {
    return std::ranges::find(values, name, &Argument::name) != values.end();
  }

  const std::string& text(std::string_view name) const {
    const auto found = std::ranges::find(values, name, &Argument::name);
    if (found == values.end()) {
      throw RunError("the workload has no parameter " + std::string(name));
    }
    return found->value;
  }

  double real(std::string_view name) const {
    const std::string& digits = text(name);
    double number = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), number);
    return number;
  }

  std::int64_t count(std::string_view name) const { return counts(name).at(0); }

  std::vector<std::int64_t> counts(std::string_view name) const {
    const std::string& digits = text(name);
    std::vector<std::int64_t> numbers;
    const char* const end = digits.data() + digits.size();
    for (const char* next = digits.data(); next < end; ++next) {
      next = std::from_chars(next, end, numbers.emplace_back()).ptr;
    }
    return numbers;
  }

  /// `n=1000000;type=u32`
  std::string joined(std::string_view separator = ";") const {
    std::string all;
    for (const Argument& argument : values) {
      all.append(all.empty() ? "" : separator).append(argument.name + '=' + argument.value);
    }
    return all;
  }

  bool operator==(const Arguments&) const = default;
};

}  // namespace tailwave
