#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tailwave/parameters.hpp"
#include "tailwave/trace.hpp"

namespace tailwave {

/// Starts the reason of a probe that went wrong, as against one that this GPU cannot run.
inline constexpr std::string_view probe_failed = "failed: ";

/// One figure of `tailwave costs`. Its probe, measure and parameters name it within a run.
struct Cost {
  std::string probe;
  std::string measure;  ///< Empty in a row that says why the probe stopped.
  Arguments params;
  std::string unit;             ///< `us`, `bytes`, `count` or `share`.
  std::optional<double> value;  ///< Nothing if it could not be measured.
  std::optional<double> low;    ///< With `high`, the 95% interval of a value that has one.
  std::optional<double> high;
  std::vector<Ns> samples;  ///< Of a time: the value is their median.
  std::string reason;       ///< Why there is no value.

  bool failed() const { return reason.starts_with(probe_failed); }
  bool operator==(const Cost&) const = default;
};

}  // namespace tailwave
