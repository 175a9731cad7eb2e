#pragma once

#include <string>
#include <vector>

#include "tailwave/result.hpp"

// What a replay observed, in sentences. Each is empty where there is nothing to say.
namespace tailwave {

/// Begins in lower case, as the next does.
std::string dependences_text(const HotspotFindings& findings);
/// Why the tasks are not called independent.
std::string blind_spot_text(const Hotspot& hotspot);

/// What a rewrite has to see to, and what the verdict rests on.
std::vector<std::string> condition_sentences(const Hotspot& hotspot);

/// What stands in the way of a graph, and which host time it is taken to remove.
std::vector<std::string> graph_conditions(const Experiment& experiment);

/// Where the host decides the program's own time: that the interval does not cover its variation.
std::string host_variation_text(const Experiment& experiment);

/// The waits that stay, and what removing them would add.
std::string kept_waits_text(const Experiment& experiment);

/// For the report's section on the captured tasks.
std::vector<std::string> finding_facts(const Hotspot& hotspot);

}  // namespace tailwave
