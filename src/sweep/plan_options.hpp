#pragma once

#include <string>
#include <vector>

#include "tailwave/result.hpp"

namespace tailwave {

inline constexpr int most_streams = 128;
inline constexpr int most_tasks = 4096;

/// The options that say how to measure, as typed.
struct PlanOptions {
  std::vector<std::string> tasks;
  std::vector<std::string> streams;
  std::vector<std::string> launches = {"live,gated,graph"};
  std::vector<std::string> orders = {"depth"};
  std::vector<std::string> priorities = {"equal"};
  std::vector<std::string> caches = {"warm"};
  std::vector<std::string> iterations = {"1"};
  std::string precision = "1%";
  std::string max_time = "1.5s";
  std::string min_gain = "5%";
  std::string label;
  bool remedy = false;
  bool no_trace = false;
};

/// A plan for each combination of tasks, cache and iterations. Throws InputError.
std::vector<Plan> make_plans(const PlanOptions& options, int default_tasks);

Sampling make_sampling(const PlanOptions& options);

/// A run with no experiments yet, that starts now. Throws InputError.
Run begin_run(const PlanOptions& options, const std::string& command_line);

}  // namespace tailwave
