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

/// A command line that ends in the program, or in a stand-in if that is not known.
std::string command_for(std::vector<std::string> words, const std::vector<std::string>& program);

/// The command that would measure a range. Empty for the other kind.
std::string replay_command(const Opportunity& opportunity, const std::vector<std::string>& program);

}  // namespace tailwave
