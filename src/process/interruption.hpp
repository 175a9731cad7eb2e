#pragma once

#include <csignal>

namespace tailwave {

/// Notes SIGINT and SIGTERM for as long as it lives, instead of letting them end the process.
class Interruption {
 public:
  Interruption() {
    caught = 0;
    handle_with([](int number) { caught = number; });
  }
  ~Interruption() { handle_with(SIG_DFL); }
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;

  /// The signal that came, or 0.
  static int signal() { return caught; }

  static void handle_with(void (*handler)(int)) {
    std::signal(SIGINT, handler);
    std::signal(SIGTERM, handler);
  }

 private:
  static inline volatile std::sig_atomic_t caught = 0;
};

}  // namespace tailwave
