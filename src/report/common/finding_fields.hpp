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
std::string_view fix(const Finding& finding);

/// "k on stream 7 waited 1 ms after j, at 5 ms"
std::string example_text(const Example& example);

/// The columns of findings.csv: `tabulate(findings, finding_fields())` is the table.
std::vector<Field<Finding>> finding_fields();

}  // namespace tailwave
