#pragma once

#include <vector>

#include "analysis/timeline/kernels.hpp"
#include "report/render/table.hpp"

namespace tailwave {

/// The columns of kernels.csv. People see the short name, and CSV holds the whole one.
std::vector<Field<KernelSummary>> kernel_fields();

}  // namespace tailwave
