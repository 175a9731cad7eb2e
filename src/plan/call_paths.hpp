#pragma once

#include <span>
#include <vector>

#include "capture/capture.hpp"

namespace tailwave {

/// One frame of code that the user can change, as an operation passed through it.
struct CallLevel {
  const Frame* frame = nullptr;
  int invocation = 0;  ///< The same for operations of one call of the function.
  int callee = 0;      ///< Likewise for the call that it was making. 0 if that is unknown.
};

/// The outermost first. Points into the capture.
using CallPath = std::vector<CallLevel>;

/// One for each operation. That of a graph's node leads through the launch into the code that
/// built the graph.
std::vector<CallPath> call_paths(const Capture& capture);

}  // namespace tailwave
