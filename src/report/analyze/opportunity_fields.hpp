#pragma once

#include <string>
#include <vector>

#include "analysis/estimate/opportunities.hpp"
#include "report/render/table.hpp"

namespace tailwave {

/// The columns of opportunities.csv.
std::vector<Field<Opportunity>> opportunity_fields();

/// The estimate in a few sentences.
std::string opportunity_text(const Opportunity& opportunity);

/// The command that would measure it. Empty where the program already uses streams.
std::string replay_command(const Opportunity& opportunity);

}  // namespace tailwave
