#pragma once

#include <vector>

#include "capture/capture.hpp"

namespace tailwave {

/// Turns native frames into files and lines, inlined calls included. Those of binaries that were
/// built without -g are dropped.
void resolve_lines(std::vector<Stack>& stacks);

}  // namespace tailwave
