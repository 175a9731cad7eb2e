#pragma once

#include "analysis/verdict/evaluation.hpp"
#include "report/render/markdown.hpp"

// The parts of a report that only `plan` has.
namespace tailwave {

Table changes_table(const StepPlan& step);
Table schedule_table(const StepPlan& step);

/// The step, its picture, and each change with its sketch.
void add_step(Markdown& page, const Evaluation& evaluation, const std::string& picture_path);

}  // namespace tailwave
