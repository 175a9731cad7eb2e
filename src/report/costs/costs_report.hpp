#pragma once

#include "report/render/report.hpp"
#include "tailwave/result.hpp"

namespace tailwave {

/// Every file of the output folder of `tailwave costs`, run.json among them.
Report render_costs(const Run& run, CsvStyle style);

}  // namespace tailwave
