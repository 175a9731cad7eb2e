#pragma once

#include <cstdlib>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <type_traits>

namespace tailwave {

using Variables = std::map<std::string, std::string>;

/// The value of the first of these variables that is set.
inline std::optional<std::string> first_variable(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (const char* value = std::getenv(name)) {
      return value;
    }
  }
  return std::nullopt;
}

// `Settings` names its members in `variables(variable)`. They are text or whole numbers.

template <class Settings>
Variables to_variables(Settings settings) {
  Variables all;
  settings.variables([&]<class T>(const char* name, const T& value) {
    if constexpr (std::is_integral_v<T>) {
      all[name] = std::to_string(value);
    } else {
      all[name] = value;
    }
  });
  return all;
}

template <class Settings>
Settings from_environment() {
  Settings settings;
  settings.variables([]<class T>(const char* name, T& value) {
    if (const std::optional<std::string> text = first_variable({name})) {
      if constexpr (std::is_integral_v<T>) {
        value = static_cast<T>(std::stoll(*text));
      } else {
        value = *text;
      }
    }
  });
  return settings;
}

}  // namespace tailwave
