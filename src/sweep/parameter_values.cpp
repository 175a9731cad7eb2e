#include "sweep/parameter_values.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <cmath>
#include <set>

#include "base/quantity.hpp"
#include "base/text.hpp"
#include "base/units.hpp"

namespace tailwave {
namespace {

using Type = Parameter::Type;

constexpr std::size_t most_rows = 100'000;

std::string name_in(const std::string& assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string::npos) {
    throw InputError(fmt::format("-p takes name=values, such as n=1M,10M, not '{}'", assignment));
  }
  return boost::trim_copy(assignment.substr(0, equals));
}

std::string checked_number(const Parameter& parameter, double value) {
  const bool whole = parameter.type != Type::real;
  if (value < parameter.min || value > parameter.max || (whole && value != std::floor(value))) {
    throw InputError(fmt::format("{:.14g} is not {}", value, valid_values(parameter)));
  }
  return whole ? fmt::to_string(std::llround(value)) : fmt::format("{:.14g}", value + 0.0);
}

std::vector<std::string> item_values(const Parameter& parameter, const std::string& item) {
  if (parameter.type == Type::choice) {
    if (std::ranges::count(parameter.choices, item) == 0) {
      throw InputError(fmt::format("'{}' is not {}", item, valid_values(parameter)));
    }
    return {item};
  }
  if (item.size() > 1 && item[0] == '0' &&
      item.find_first_not_of("0123456789") == std::string::npos) {
    throw InputError("a comma separates values: type a number without thousands separators");
  }
  std::vector<std::string> values;
  if (parameter.type == Type::counts) {
    for (const std::string& part : split(item, '/')) {
      values.push_back(checked_number(parameter, parse_number(boost::trim_copy(part))));
    }
    return {fmt::format("{}", fmt::join(values, "/"))};
  }
  for (const double value : parse_range(item)) {
    values.push_back(checked_number(parameter, value));
  }
  return values;
}

std::vector<std::string> lists_for(const std::string& name,
                                   std::span<const std::string> assignments) {
  std::vector<std::string> lists;
  for (const std::string& assignment : assignments) {
    if (name_in(assignment) == name) {
      lists.push_back(assignment.substr(assignment.find('=') + 1));
    }
  }
  return lists;
}

/// What was typed for the parameter, else its default, unless another one takes its place.
std::vector<std::string> lists_in_force(const WorkloadInfo& workload, const Parameter& parameter,
                                        std::span<const std::string> assignments) {
  std::vector<std::string> lists = lists_for(parameter.name, assignments);
  for (const Parameter& other : workload.parameters) {
    if (other.replaces == parameter.name && !lists_for(other.name, assignments).empty()) {
      if (!lists.empty()) {
        throw InputError(fmt::format("give {} or {}, not both", parameter.name, other.name));
      }
      return {};
    }
  }
  if (lists.empty() && !parameter.fallback.empty()) {
    lists.push_back(parameter.fallback);
  }
  return lists;
}

}  // namespace

void check_row_count(std::size_t rows) {
  if (rows > most_rows) {
    throw InputError(fmt::format("the sweep has over {} rows, which is the limit", most_rows));
  }
}

std::vector<std::string> parse_values(const Parameter& parameter,
                                      std::span<const std::string> lists) {
  std::vector<std::string> values;
  std::set<std::string> seen;
  std::size_t typed = 0;
  try {
    for (const std::string& list : lists) {
      for (const std::string& item : split(list, ',')) {
        const std::vector<std::string> more = item_values(parameter, boost::trim_copy(item));
        std::ranges::copy_if(more, std::back_inserter(values),
                             [&](const std::string& value) { return seen.insert(value).second; });
        check_row_count(typed += more.size());
      }
    }
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", parameter.name, error.what()));
  }
  return values;
}

std::string valid_values(const Parameter& parameter) {
  if (parameter.type == Type::choice) {
    return fmt::format("one of {}", fmt::join(parameter.choices, ", "));
  }
  return fmt::format("a {}number from {} to {}", parameter.type == Type::real ? "" : "whole ",
                     format_count(parameter.min), format_count(parameter.max));
}

std::vector<int> parse_counts(std::string_view what, std::span<const std::string> lists, int most) {
  std::vector<int> counts;
  for (const std::string& value :
       parse_values({.name = std::string(what), .max = static_cast<double>(most)}, lists)) {
    counts.push_back(std::stoi(value));
  }
  return counts;
}

void check_parameter_names(std::span<const WorkloadInfo> workloads,
                           std::span<const std::string> assignments) {
  std::set<std::string> known;
  for (const WorkloadInfo& workload : workloads) {
    for (const Parameter& parameter : workload.parameters) {
      known.insert(parameter.name);
    }
  }
  for (const std::string& assignment : assignments) {
    if (!known.contains(name_in(assignment))) {
      throw InputError(fmt::format("unknown parameter '{}'. The choices are: {}",
                                   name_in(assignment), fmt::join(known, ", ")));
    }
  }
}

std::vector<Arguments> expand_parameters(const WorkloadInfo& workload,
                                         std::span<const std::string> assignments) {
  std::vector<Arguments> points(1);
  for (const Parameter& parameter : workload.parameters) {
    const auto values = parse_values(parameter, lists_in_force(workload, parameter, assignments));
    if (values.empty()) {
      continue;
    }
    check_row_count(points.size() * values.size());
    std::vector<Arguments> longer;
    for (const Arguments& point : points) {
      for (const std::string& value : values) {
        longer.emplace_back(point).values.push_back({parameter.name, value});
      }
    }
    points = std::move(longer);
  }
  return points;
}

}  // namespace tailwave
