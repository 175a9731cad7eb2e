#pragma once

#include <sys/types.h>

#include <functional>
#include <limits>
#include <optional>
#include <string>

#include "base/clock.hpp"
#include "process/line_reader.hpp"

namespace tailwave {

/// Notes SIGINT and SIGTERM for as long as it lives, instead of letting them end the process.
class Interruption {
 public:
  Interruption();
  ~Interruption();
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;

  /// The signal that came, or 0.
  static int signal();
};

/// A wait status in words: "exit status 1", "signal 9 (Killed)"
std::string ending_text(int status);

/// A forked process that reports back in lines of text. It never outlives this object.
/// CUDA must not have been used in this process: it does not survive a fork.
class Child {
 public:
  static constexpr Ns never = std::numeric_limits<Ns>::max();

  /// Runs `work` in the child, with the descriptor to write to.
  explicit Child(const std::function<void(int)>& work);
  ~Child();
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  /// The next whole line. Nothing once the child has closed its end, on an Interruption, or at the
  /// deadline.
  std::optional<std::string> read_line(Ns deadline = never);

  /// Waits for the child, and says in words how it ended.
  std::string ending();

 private:
  pid_t pid_ = -1;
  std::optional<LineReader> lines_;
};

}  // namespace tailwave
