#pragma once

#include <map>

#include "replay/step_bench.hpp"
#include "schedule/list_schedule.hpp"

namespace tailwave {

/// Finds the best timetable of a step for each schedule, and what changes in the source give.
class StepPlanner {
 public:
  StepPlanner(StepBench& bench, const Plan& plan);

  /// Assigns each several-stream schedule its timetable. The planner must outlive the workload's
  /// use.
  void search(CapturedWorkload& workload);

  /// For a schedule of the plan with several streams.
  StepPlan describe(const Schedule& best);

 private:
  struct Found {
    Timetable timetable;
    std::optional<Recipe> recipe;  ///< None for the source's own forks.
    StepBench::Fitted fitted;
    Ns ns = std::numeric_limits<Ns>::max() / 2;
  };

  bool offer(const Schedule& schedule, Timetable timetable, const std::optional<Recipe>& recipe,
             Placement& placement);
  bool offer(const Schedule& schedule, const Recipe& recipe);
  void try_recipes(const Schedule& schedule);
  void refine(const Schedule& schedule);
  void economise(const Schedule& schedule);
  double speedup_with(const StepWork& work, Placement& placement, const Schedule& schedule);
  std::vector<SourceChange> measure_changes(const Schedule& schedule);

  StepBench* bench_;
  StepWork unrenamed_;
  int most_streams_;
  Forks forks_;
  std::map<Schedule, Found> found_;
  int candidates_ = 0;
};

}  // namespace tailwave
