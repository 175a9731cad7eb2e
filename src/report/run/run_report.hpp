#pragma once

#include "report/render/report.hpp"
#include "tailwave/result.hpp"

namespace tailwave {

/// Every file of a run's output folder, run.json among them.
Report render_run(const Run& run, CsvStyle style);

}  // namespace tailwave
