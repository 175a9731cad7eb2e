#pragma once

#include <functional>

#include "capture/program_times.hpp"
#include "formats/capture/replay_job.hpp"
#include "stage/stage.hpp"

namespace tailwave {

/// Checks, times and traces the run's one experiment on the stage. `times` are those of the
/// capture before it was multiplied. `hand_over` gets the run each time that there is more in it.
void measure_capture(Stage& stage, Survey survey, ProgramTimes times, const ReplayJob& job,
                     Progress& progress, Run run, const std::function<void(const Run&)>& hand_over);

}  // namespace tailwave
