#pragma once

#include "plan/forks.hpp"
#include "schedule/dependence_graph.hpp"

namespace tailwave {

/// The graph has all renaming that is possible.
StepWork step_work(const Capture& capture, const Survey& survey, const DependenceGraph& graph);

/// Where the step is in the source, and how long its longest chain is. Nothing is measured yet.
StepPlan describe_step(const StepWork& work);

std::vector<PlannedOperation> planned_operations(const StepWork& work, const Timetable& timetable);

/// Frees, of two operations that share a buffer, only those that the timetable does not order.
/// It refers to the timetable.
RenamingGoal goal_of(const StepWork& work, const Timetable& timetable);

}  // namespace tailwave
