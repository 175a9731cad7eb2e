#pragma once

#include <chrono>

#include "tailwave/trace.hpp"

namespace tailwave {

inline Ns now_ns() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

template <class Work>
Ns wall_ns(Work&& work) {
  const Ns start = now_ns();
  std::forward<Work>(work)();
  return now_ns() - start;
}

}  // namespace tailwave
