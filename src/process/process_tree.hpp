#pragma once

#include <vector>

#include "base/environment_variables.hpp"
#include "process/process.hpp"

namespace tailwave {

/// A program and every process that it starts, however it detaches them. They end with this
/// object, and no other process is touched.
class ProcessTree {
 public:
  ProcessTree(const std::vector<std::string>& program, const Variables& variables);
  ~ProcessTree();
  ProcessTree(const ProcessTree&) = delete;
  ProcessTree& operator=(const ProcessTree&) = delete;

  /// The program's wait status, once it has ended.
  std::optional<int> status() { return program_->status(); }

 private:
  std::vector<pid_t> earlier_children_;  ///< Inherited through an exec. They are not ours.
  std::optional<Process> program_;
};

}  // namespace tailwave
