#include "process/program.hpp"

#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstring>

#include "base/text.hpp"
#include "process/process.hpp"
#include "tailwave/error.hpp"

namespace tailwave {
namespace {

namespace fs = std::filesystem;

bool runnable(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
}

/// Job control stays with the shell, which stops and continues the whole group.
sigset_t relayed_signals() {
  sigset_t signals{};
  sigfillset(&signals);
  for (const int signal : {SIGTSTP, SIGTTIN, SIGTTOU, SIGCONT}) {
    sigdelset(&signals, signal);
  }
  return signals;
}

}  // namespace

fs::path installed_file(std::string_view relative) {
  fs::path path = fs::read_symlink("/proc/self/exe").parent_path().parent_path() / relative;
  if (!fs::exists(path)) {
    throw RunError(fmt::format("{} is missing. Build or unpack tailwave again", path.string()));
  }
  return path;
}

Variables injection_variables(std::string_view library) {
  if (const auto other = first_variable({"CUDA_INJECTION64_PATH"}); other && !other->empty()) {
    throw InputError(fmt::format(
        "another profiler is set up here (CUDA_INJECTION64_PATH={}), and CUDA takes only one. Run "
        "tailwave outside it",
        *other));
  }
  const std::string path = installed_file(fmt::format("lib/tailwave/lib{}.so", library));
  return {{"CUDA_INJECTION64_PATH", path}, {"NVTX_INJECTION64_PATH", path}};
}

std::optional<fs::path> find_program(const std::string& name) {
  const std::vector<std::string> folders =
      split(!name.contains('/') ? first_variable({"PATH"}).value_or("/bin:/usr/bin") : "", ':');
  const auto folder =
      std::ranges::find_if(folders, [&](const fs::path& each) { return runnable(each / name); });
  return folder != folders.end() ? std::optional(fs::path(*folder) / name) : std::nullopt;
}

void check_program(const std::vector<std::string>& words) {
  if (words.empty()) {
    throw InputError("give the program to run after --, as in: -- ./app arguments");
  }
  const std::string& name = words[0];
  if (!find_program(name)) {
    std::error_code ignored;
    throw InputError(fmt::format("cannot run {}: {}", name,
                                 runnable(name) ? "not found on the PATH. Type ./" + name
                                 : fs::exists(name, ignored) ? "it is not executable"
                                                             : "not found"));
  }
}

void become_program(const std::vector<std::string>& words, const Variables& variables) {
  for (const auto& [name, value] : variables) {
    setenv(name.c_str(), value.c_str(), 1);
  }
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(),
                         [](const std::string& word) { return const_cast<char*>(word.c_str()); });
  execvp(arguments[0], arguments.data());
  fmt::print(stderr, "tailwave: cannot run {}: {}\n", printable(words[0]), std::strerror(errno));
  _exit(126);
}

int run_in_place(const std::vector<std::string>& words, const Variables& variables) {
  const sigset_t relayed = relayed_signals();
  sigset_t before{};
  sigprocmask(SIG_BLOCK, &relayed, &before);
  Process program([&] {
    sigprocmask(SIG_SETMASK, &before, nullptr);
    become_program(words, variables);
  });
  while (!program.status()) {
    // What the terminal sends has reached the program already.
    if (siginfo_t info{};
        sigwaitinfo(&relayed, &info) > 0 && info.si_signo != SIGCHLD && info.si_code != SI_KERNEL) {
      kill(program.id(), info.si_signo);
    }
  }
  // A signal that came with the program's end was meant for it, and must not cost the report.
  for (const timespec at_once{}; sigtimedwait(&relayed, nullptr, &at_once) > 0;) {
  }
  sigprocmask(SIG_SETMASK, &before, nullptr);
  return program.wait();
}

int end_like(int wait_status) {
  if (WIFSIGNALED(wait_status)) {
    const rlimit no_core{};
    setrlimit(RLIMIT_CORE, &no_core);
    std::signal(WTERMSIG(wait_status), SIG_DFL);
    std::raise(WTERMSIG(wait_status));
    return 128 + WTERMSIG(wait_status);
  }
  return WEXITSTATUS(wait_status);
}

}  // namespace tailwave
