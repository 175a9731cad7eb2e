#include "plan/call_paths.hpp"

#include <algorithm>
#include <ranges>

#include "capture/frames.hpp"

namespace tailwave {
namespace {

using Frames = std::vector<const Frame*>;

Frames outermost_first(const Capture& capture, const Operation& operation) {
  Frames frames;
  const auto add = [&](int stack) {
    for (const Frame& frame : capture.stacks[stack] | std::views::reverse) {
      frames.push_back(&frame);
    }
  };
  if (operation.launch_stack.value_or(operation.stack) != operation.stack) {
    add(*operation.launch_stack);
  }
  add(operation.stack);
  return frames;
}

/// How many frames can be the same calls as before. The last of them may have moved to a new line.
std::size_t continued(const Frames& before, const Frames& now) {
  const auto [was, is] =
      std::ranges::mismatch(before, now, [](const Frame* a, const Frame* b) { return *a == *b; });
  const bool same_function = was != before.end() && is != now.end() &&
                             (*was)->file == (*is)->file && (*was)->function == (*is)->function;
  return (is - now.begin()) + (same_function ? 1 : 0);
}

}  // namespace

std::vector<CallPath> call_paths(const Capture& capture) {
  std::vector<CallPath> paths;
  Frames before;
  std::vector<int> invocations;
  int last_invocation = 0;
  for (const Operation& operation : capture.operations) {
    CallPath& path = paths.emplace_back();
    const Frames frames = outermost_first(capture, operation);
    if (frames.empty()) {
      continue;
    }
    const auto begun = static_cast<std::size_t>(operation.new_frames.value_or(0));
    invocations.resize(
        std::min(continued(before, frames), frames.size() - std::min(begun, frames.size())));
    while (invocations.size() < frames.size()) {
      invocations.push_back(++last_invocation);
    }
    for (std::size_t depth = 0; depth < frames.size(); ++depth) {
      if (in_framework(*frames[depth])) {
        continue;
      }
      // Native stacks do not tell one call from the next, so a library's frames say nothing there.
      if (!capture.python && !path.empty()) {
        path.back().callee = invocations[depth];
      }
      const bool calls = capture.python && depth + 1 < frames.size();
      path.push_back({frames[depth], invocations[depth], calls ? invocations[depth + 1] : 0});
    }
    before = frames;
  }
  return paths;
}

}  // namespace tailwave
