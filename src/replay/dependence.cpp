#include "replay/dependence.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace tailwave {
namespace {

constexpr std::size_t most_named = 4;

std::string task_name(const std::vector<CapturedTask>& tasks, int task) {
  return fmt::format("task {} ({})", task + 1, tasks[task].name);
}

Dependence dependent(const std::vector<std::string>& pairs) {
  return {Independence::dependent, fmt::format("{}", fmt::join(pairs, "; "))};
}

}  // namespace

Dependence find_dependence(const std::vector<CapturedTask>& tasks, DependenceProbe& probe,
                           const std::function<void(const Dependence&)>& if_fatal) {
  const int count = static_cast<int>(tasks.size());
  std::vector<std::string> pairs;
  for (int reader = 1; reader < count && pairs.size() < most_named; ++reader) {
    // Latest first: where several tasks wrote the same bytes, it is the last that was read.
    for (int writer = reader - 1; writer >= 0; --writer) {
      pairs.push_back(fmt::format("{} reads what {} wrote", task_name(tasks, reader),
                                  task_name(tasks, writer)));
      if (probe.can_reach(reader, writer)) {
        if_fatal(dependent(pairs));
        if (probe.poison_shows(reader, writer)) {
          break;
        }
      }
      pairs.pop_back();
    }
  }
  if (!pairs.empty()) {
    return dependent(pairs);
  }

  if_fatal({Independence::unchecked});
  for (int reader = 1; reader < count; ++reader) {
    for (int writer = reader - 1; writer >= 0; --writer) {
      if (probe.leaks(reader, writer)) {
        return dependent({fmt::format(
            "{} reads what {} left outside its arguments, such as in a __device__ variable",
            task_name(tasks, reader), task_name(tasks, writer))});
      }
    }
  }

  // An allocator that hands a finished task's input to the next does this. It is no dependence.
  Dependence found;
  for (int reader = 0; reader < count && found.notes.size() < most_named; ++reader) {
    for (int writer = reader + 1; writer < count; ++writer) {
      if (!probe.can_reach(reader, writer)) {
        continue;
      }
      found.notes.push_back(
          fmt::format("On streams, {} needs its own copy of its input: {} overwrites it.",
                      task_name(tasks, reader), task_name(tasks, writer)));
      if_fatal(found);
      if (probe.poison_shows(reader, writer)) {
        break;
      }
      found.notes.pop_back();
    }
  }
  return found;
}

}  // namespace tailwave
