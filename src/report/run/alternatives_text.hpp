#pragma once

#include <string>
#include <vector>

#include "analysis/verdict/evaluation.hpp"

namespace tailwave {

/// A sentence for each remedy and priority: whether it beats streams by `min_gain`.
std::vector<std::string> alternative_sentences(const Evaluation& evaluation, double min_gain);

}  // namespace tailwave
