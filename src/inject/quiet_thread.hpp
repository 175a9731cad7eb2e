#pragma once

#include <csignal>
#include <thread>
#include <utility>

namespace tailwave {

/// Starts a detached thread that never takes one of the program's signals.
template <class Work>
void start_quiet_thread(Work work) {
  struct AllBlocked {
    sigset_t before{};

    AllBlocked() {
      sigset_t all{};
      sigfillset(&all);
      pthread_sigmask(SIG_SETMASK, &all, &before);
    }
    ~AllBlocked() { pthread_sigmask(SIG_SETMASK, &before, nullptr); }
  } const blocked;
  std::thread(std::move(work)).detach();
}

}  // namespace tailwave
