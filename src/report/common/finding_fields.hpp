#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analysis/causes/causes.hpp"
#include "report/render/table.hpp"

namespace tailwave {

/// As in findings.csv, such as "host-sync".
std::string_view cause_name(Cause cause);

/// The calls and kernels that show a finding, in sentences.
std::string evidence(const Finding& finding);
std::string_view fix(Cause cause);

/// The columns of findings.csv: `tabulate(findings, finding_fields())` is the table.
std::vector<Field<Finding>> finding_fields();

}  // namespace tailwave
