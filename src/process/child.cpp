#include "process/child.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <system_error>
#include <utility>
#include <vector>

namespace tailwave {
namespace {

volatile std::sig_atomic_t caught_signal = 0;

void handle_with(void (*handler)(int)) {
  std::signal(SIGINT, handler);
  std::signal(SIGTERM, handler);
}

/// A child takes a while to die with its CUDA context, and must not keep a killed parent's output
/// folder locked meanwhile. Other files may be a profiler's or a workload's, and stay open.
void close_folders() {
  std::error_code ignored;
  const std::vector<std::filesystem::path> open_files(
      std::filesystem::directory_iterator("/proc/self/fd", ignored), {});
  for (const std::filesystem::path& file : open_files) {
    if (is_directory(file, ignored)) {
      close(std::stoi(file.filename()));
    }
  }
}

}  // namespace

Interruption::Interruption() {
  caught_signal = 0;
  handle_with([](int signal) { caught_signal = signal; });
}

Interruption::~Interruption() { handle_with(SIG_DFL); }

int Interruption::signal() { return caught_signal; }

Child::Child(const std::function<void(int)>& work) {
  std::array<int, 2> ends{};
  std::fflush(nullptr);
  if (pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
  }
  pid_ = fork();
  if (pid_ < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot start a process");
  }
  if (pid_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    // Ctrl-C reaches the whole group. The parent decides what it means.
    handle_with(SIG_IGN);
    close(ends[0]);
    close_folders();
    [&]() noexcept { work(ends[1]); }();
    std::fflush(nullptr);
    _exit(0);
  }
  close(ends[1]);
  lines_.emplace(ends[0]);
}

Child::~Child() {
  if (pid_ > 0) {
    kill(pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
  }
}

std::optional<std::string> Child::read_line(Ns deadline) {
  return lines_->read_line([=] { return Interruption::signal() != 0 || now_ns() > deadline; });
}

std::string Child::ending() {
  int status = 0;
  waitpid(std::exchange(pid_, -1), &status, 0);
  return ending_text(status);
}

std::string ending_text(int status) {
  return WIFSIGNALED(status)
             ? fmt::format("signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)))
             : fmt::format("exit status {}", WEXITSTATUS(status));
}

}  // namespace tailwave
