#include "analysis/compare/environments.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <set>

namespace tailwave {
namespace {

using Aspect = std::function<std::string(const Environment&)>;

std::set<std::string> values_of(const std::vector<Environment>& environments,
                                const Aspect& aspect) {
  std::set<std::string> values;
  for (const Environment& environment : environments) {
    values.insert(aspect(environment));
  }
  values.erase("");
  return values;
}

std::string toolkit(const Environment& environment) {
  return environment.toolkit_cuda > 0 ? "CUDA " + cuda_version(environment.toolkit_cuda) : "";
}

std::string power_limit(const Environment& environment) {
  return environment.power_limit_watts > 0 ? fmt::format("{} W", environment.power_limit_watts)
                                           : "";
}

}  // namespace

std::string settings_text(const Environment& environment) {
  return environment.settings.values.empty() ? "the defaults" : environment.settings.joined(", ");
}

std::string cuda_version(int number) {
  return fmt::format("{}.{}", number / 1000, number % 1000 / 10);
}

std::vector<std::string> environment_changes(const std::vector<Environment>& before,
                                             const std::vector<Environment>& after) {
  const std::vector<std::pair<const char*, Aspect>> aspects = {
      {"GPU model", [](const Environment& each) { return each.device.name; }},
      {"driver", &Environment::driver},
      {"toolkit", toolkit},
      {"card", &Environment::gpu_uuid},
      {"CPU", &Environment::cpu},
      {"power limit", power_limit},
      {"CUDA settings", settings_text}};
  std::vector<std::string> changes;
  for (const auto& [name, aspect] : aspects) {
    const std::set<std::string> was = values_of(before, aspect);
    const std::set<std::string> is = values_of(after, aspect);
    if (!was.empty() && !std::ranges::includes(was, is)) {
      changes.push_back(fmt::format("the {} changed from {} to {}", name, fmt::join(was, " and "),
                                    fmt::join(is, " and ")));
    }
  }
  return changes;
}

void add_card(Environment& environment, const Environment& other) {
  if (!environment.gpu_uuid.contains(other.gpu_uuid)) {
    environment.gpu_uuid += '+' + other.gpu_uuid;
  }
}

}  // namespace tailwave
