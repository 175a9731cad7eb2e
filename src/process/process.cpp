#include "process/process.hpp"

#include <fmt/format.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <system_error>

namespace tailwave {

Process::Process(const std::function<void()>& work) {
  const pid_t parent = getpid();
  std::fflush(nullptr);
  // Where it is ignored, the kernel discards the status.
  const auto child_handler = std::signal(SIGCHLD, SIG_DFL);
  id_ = fork();
  if (id_ < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot start a process");
  }
  if (id_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    std::signal(SIGCHLD, child_handler);
    if (getppid() == parent) {
      [&]() noexcept { work(); }();
    }
    std::fflush(nullptr);
    _exit(0);
  }
}

Process::~Process() {
  if (!status() && kill(id_, SIGKILL) == 0) {
    wait();
  }
}

std::optional<int> Process::reap(int options) {
  if (int status = 0; !status_ && TEMP_FAILURE_RETRY(waitpid(id_, &status, options)) != 0) {
    status_ = status;
  }
  return status_;
}

std::string ending_text(int status) {
  return WIFSIGNALED(status)
             ? fmt::format("signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)))
             : fmt::format("exit status {}", WEXITSTATUS(status));
}

}  // namespace tailwave
