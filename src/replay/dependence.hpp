#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tailwave/hotspot.hpp"

namespace tailwave {

/// The experiments that tell whether tasks are independent. Tasks are numbered from 0.
class DependenceProbe {
 public:
  /// Whether the reader is given any memory that the writer writes to.
  virtual bool can_reach(int reader, int writer) = 0;
  /// Whether the reader's output changes when what the writer writes is poisoned.
  virtual bool poison_shows(int reader, int writer) = 0;
  /// Whether the reader's output changes after the writer ran on other input, in other memory.
  virtual bool leaks(int reader, int writer) = 0;

 protected:
  ~DependenceProbe() = default;
};

struct Dependence {
  Independence independence = Independence::independent;
  std::string evidence;  ///< Names the tasks, if they are dependent.
  std::vector<std::string> notes;
};

/// Poison can crash or hang its reader, which is proof enough. So before each such experiment,
/// `if_fatal` is told what to conclude should there be no further word.
Dependence find_dependence(const std::vector<CapturedTask>& tasks, DependenceProbe& probe,
                           const std::function<void(const Dependence&)>& if_fatal);

}  // namespace tailwave
