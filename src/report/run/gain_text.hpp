#pragma once

#include <string>

#include "analysis/verdict/evaluation.hpp"

namespace tailwave {

/// A sentence on where a row's gain over one stream comes from. Empty if the records do not say.
std::string reason_text(const Evaluation& evaluation, const Row& row);

}  // namespace tailwave
