#pragma once

#include <sys/wait.h>

#include <functional>
#include <optional>
#include <string>

namespace tailwave {

/// A child process: every one that tailwave starts is one of these. It never outlives this object,
/// nor the thread that started it.
class Process {
 public:
  /// Forks, and runs `work` there, which must not throw. For a program, call become_program().
  explicit Process(const std::function<void()>& work);
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  pid_t id() const { return id_; }
  /// The wait status, once the process has ended.
  std::optional<int> status() { return reap(WNOHANG); }
  int wait() { return *reap(0); }

 private:
  std::optional<int> reap(int options);

  pid_t id_ = -1;
  std::optional<int> status_;
};

/// A wait status in words: "exit status 1", "signal 9 (Killed)"
std::string ending_text(int status);

}  // namespace tailwave
