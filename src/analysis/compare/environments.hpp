#pragma once

#include <string>
#include <vector>

#include "tailwave/result.hpp"

namespace tailwave {

/// 13000 as "13.0".
std::string cuda_version(int number);
std::string settings_text(const Environment& environment);

/// A clause for each thing that differs, such as "the driver changed from 570.1 to 580.2".
/// What is unknown on one side, or already in one of the runs before, has not changed.
std::vector<std::string> environment_changes(const std::vector<Environment>& before,
                                             const std::vector<Environment>& after);

/// Notes that part of a run was measured on the card of `other`.
void add_card(Environment& environment, const Environment& other);

}  // namespace tailwave
