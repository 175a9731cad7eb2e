#pragma once

#include <thread>
#include <utility>

#include "base/blocked_signals.hpp"

namespace tailwave {

/// Starts a detached thread that never takes one of the program's signals.
template <class Work>
void start_quiet_thread(Work work) {
  const BlockedSignals inherited;
  std::thread(std::move(work)).detach();
}

}  // namespace tailwave
