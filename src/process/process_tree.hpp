#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "base/environment_variables.hpp"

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
  std::optional<int> status();

 private:
  std::vector<pid_t> earlier_children_;  ///< Inherited through an exec. They are not ours.
  pid_t program_ = -1;
  std::optional<int> status_;
};

}  // namespace tailwave
