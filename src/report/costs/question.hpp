#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/units.hpp"
#include "report/costs/probe_rows.hpp"
#include "report/render/chart.hpp"

namespace tailwave {

/// Measures against one parameter, with a line for each setting of the others.
struct Plot {
  std::string_view title;
  std::vector<Measure> measures;
  Param over;  ///< Empty: the distribution of each row's samples.
  std::string_view x_label;
  Params params;  ///< Only the rows that have these.
};

struct Question {
  std::string_view text;
  /// One sentence. Throws Unmeasured.
  std::string (*answer)(const ProbeRows&) = nullptr;
  std::optional<Plot> plot;
};

/// What the report says of one probe.
struct Topic {
  std::string_view probe;
  std::vector<Question> questions;
  std::string_view method;
};

Topic streams_topic();
Topic events_topic();
Topic launch_topic();
Topic graphs_topic();
Topic copies_topic();
Topic scheduling_topic();
Topic concurrency_topic();

/// Has no series where nothing was measured.
Chart to_chart(const Plot& plot, const ProbeRows& rows);

/// A ratio of times counts as a difference once its whole interval is beyond this.
inline constexpr double telling_ratio = 1.05;
inline bool gains(const Interval& speedup) { return speedup.low >= telling_ratio; }
inline bool loses(const Interval& speedup) { return speedup.high <= 1 / telling_ratio; }

/// Whether there is a gain.
inline std::string_view yes_or_no(const Interval& speedup) {
  return gains(speedup) ? "Yes" : speedup.high < telling_ratio ? "No" : "Unclear";
}

/// "1.40x faster than", "1.20x slower than" or "not clearly different (1.01x) from".
std::string speed_text(const Interval& speedup);

inline std::string time_text(double us) { return format_duration(us * 1e3); }
inline std::string time_text(const Interval& us) { return time_text(us.value); }

/// From the row `limit` or `most_tried`.
std::string limit_text(const ProbeRows& rows, std::string_view things);

}  // namespace tailwave
