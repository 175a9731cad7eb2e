#include "sweep/plan_options.hpp"

#include <algorithm>
#include <limits>
#include <set>

#include "base/quantity.hpp"
#include "store/stored_runs.hpp"
#include "sweep/parameter_values.hpp"

namespace tailwave {
namespace {

template <class Enum>
std::vector<Enum> parse_choices(std::string_view option, const std::vector<std::string>& lists,
                                Enum last) {
  const auto& names = enum_names<Enum>;
  std::vector<Enum> chosen;
  for (const std::string& name :
       parse_values({.name = std::string(option),
                     .type = Parameter::Type::choice,
                     .choices = {names.begin(), names.begin() + static_cast<int>(last) + 1}},
                    lists)) {
    chosen.push_back(static_cast<Enum>(std::ranges::find(names, name) - names.begin()));
  }
  return chosen;
}

constexpr double above_zero = std::numeric_limits<double>::min();

/// Powers of two, then as many streams as there are tasks or hardware queues.
std::vector<int> default_streams(int tasks) {
  const int most = std::min(tasks, 32);
  std::vector<int> streams;
  for (int count = 2; count < most; count *= 2) {
    streams.push_back(count);
  }
  streams.push_back(most);
  return streams;
}

std::vector<Schedule> make_schedules(const PlanOptions& options, int tasks) {
  const std::vector<int> counts = options.streams.empty()
                                      ? default_streams(tasks)
                                      : parse_counts("--streams", options.streams, most_streams);
  std::vector<Priority> priorities =
      parse_choices("--priority", options.priorities, Priority::rising);
  priorities.push_back(Priority::equal);
  std::set<Schedule> schedules;
  for (const Launch launch : parse_choices("--launch", options.launches, Launch::graph)) {
    schedules.insert({.launch = launch});
    for (const Order order : parse_choices("--order", options.orders, Order::breadth)) {
      for (const int streams : counts) {
        for (const Priority priority : priorities) {
          schedules.insert(streams == 1 ? Schedule{launch}
                                        : Schedule{launch, streams, order, Remedy::none, priority});
        }
      }
    }
    if (options.remedy) {
      schedules.insert({{.launch = launch, .remedy = Remedy::batched},
                        {.launch = launch, .remedy = Remedy::pdl}});
    }
  }
  return {schedules.begin(), schedules.end()};
}

}  // namespace

Sampling make_sampling(const PlanOptions& options) {
  return {.precision = parse_option("--precision", options.precision, parse_percentage, above_zero,
                                    0.5, "above 0% and at most 50%"),
          .max_seconds = parse_option("--max-time", options.max_time, parse_seconds, above_zero,
                                      3600, "above 0 and at most an hour")};
}

std::vector<Plan> make_plans(const PlanOptions& options, int default_tasks) {
  const Sampling sampling = make_sampling(options);
  const std::vector<int> task_counts = options.tasks.empty()
                                           ? std::vector{default_tasks}
                                           : parse_counts("--tasks", options.tasks, most_tasks);
  const auto caches = parse_choices("--cache", options.caches, Cache::flushed);
  const auto iteration_counts = parse_counts("--iterations", options.iterations, 100'000);
  std::vector<Plan> plans;
  std::size_t rows = 0;
  for (const int tasks : task_counts) {
    const std::vector<Schedule> schedules = make_schedules(options, tasks);
    check_row_count(rows += schedules.size() * caches.size() * iteration_counts.size());
    for (const Cache cache : caches) {
      for (const int iterations : iteration_counts) {
        plans.push_back({tasks, schedules, cache, iterations, sampling, !options.no_trace});
      }
    }
  }
  return plans;
}

Run begin_run(const PlanOptions& options, const std::string& command_line) {
  Run run = new_run(options.label, command_line);
  run.min_gain = parse_option("--min-gain", options.min_gain, parse_percentage, above_zero, 100,
                              "above 0% and at most 10000%");
  return run;
}

}  // namespace tailwave
