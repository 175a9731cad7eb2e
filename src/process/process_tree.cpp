#include "process/process_tree.hpp"

#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <sstream>

#include "base/files.hpp"
#include "process/program.hpp"

namespace tailwave {
namespace {

std::vector<pid_t> children() {
  std::vector<pid_t> found;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/proc", ignored)) {
    // "pid (name) state parent ...", where the name may hold anything.
    const std::string stat = text_of(entry.path() / "stat");
    pid_t process = 0;
    pid_t parent = 0;
    char state = 0;
    std::istringstream(stat) >> process;
    std::istringstream(stat.substr(stat.rfind(')') + 1)) >> state >> parent;
    if (process > 0 && parent == getpid()) {
      found.push_back(process);
    }
  }
  return found;
}

}  // namespace

ProcessTree::ProcessTree(const std::vector<std::string>& program, const Variables& variables)
    : earlier_children_(children()) {
  prctl(PR_SET_CHILD_SUBREAPER, 1);  // Orphans become our children, and so stay in sight.
  program_.emplace([&] { become_program(program, variables); });
}

ProcessTree::~ProcessTree() {
  program_.reset();
  for (bool any = true; any;) {
    any = false;
    for (const pid_t child : children()) {
      if (std::ranges::count(earlier_children_, child) == 0 && kill(child, SIGKILL) == 0) {
        waitpid(child, nullptr, 0);
        any = true;
      }
    }
  }
}

}  // namespace tailwave
