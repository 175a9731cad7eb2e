#pragma once

#include <string>
#include <vector>

#include "analysis/compare/row_times.hpp"
#include "report/render/table.hpp"

namespace tailwave {

/// From `workload` to `metric`: the columns that lead comparison.csv and history.csv.
std::vector<Field<RowKey>> leading_key_fields();
std::vector<Field<RowKey>> further_key_fields();

/// "sort n=1000000 type=u32, 4 tasks", or a cost's probe and parameters.
std::string subject_text(const RowKey& key);
/// What sets the row apart within its subject: "gated, 4 streams", or the metric.
std::string variant_text(const RowKey& key);

}  // namespace tailwave
