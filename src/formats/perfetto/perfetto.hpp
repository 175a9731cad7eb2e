#pragma once

#include <span>
#include <string>

#include "tailwave/trace.hpp"

namespace tailwave {

struct NamedTrace {
  std::string name;
  const Trace* trace = nullptr;
};

/// Trace Event JSON, which ui.perfetto.dev opens. Each trace is a process with a track for every
/// stream and host thread, and further ones of the same name where their slices partly overlap.
std::string to_perfetto(std::span<const NamedTrace> traces);

}  // namespace tailwave
