#pragma once

#include "report/run/verdict_text.hpp"

namespace tailwave {

/// The answer of `plan`. The evaluation has a planned row.
VerdictText step_text(const Evaluation& evaluation, double min_gain);

/// "run the 4 branches of Inception._forward (googlenet.py:218–221) on streams of their own"
std::string change_text(const SourceChange& change);

/// Which loop the step is a pass of.
std::string loop_text(const Experiment& experiment);

}  // namespace tailwave
