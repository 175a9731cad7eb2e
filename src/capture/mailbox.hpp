#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <string>
#include <string_view>

#include "tailwave/trace.hpp"

namespace tailwave {

/// What `tailwave replay` tells the injected library, through the environment.
struct CaptureSettings {
  std::string mailbox;  ///< The paths of two files that only exist in memory.
  std::string file;
  std::string range;       ///< A name or shell pattern; or else
  std::string kernel;      ///< a regular expression. With neither, the passes of the main loop.
  std::int64_t skip = -1;  ///< -1: find the steady state.
  int instances = 1;

  void variables(auto&& variable) {
    variable("TAILWAVE_CAPTURE_MAILBOX", mailbox);
    variable("TAILWAVE_CAPTURE_FILE", file);
    variable("TAILWAVE_CAPTURE_RANGE", range);
    variable("TAILWAVE_CAPTURE_KERNEL", kernel);
    variable("TAILWAVE_CAPTURE_SKIP", skip);
    variable("TAILWAVE_CAPTURE_INSTANCES", instances);
  }
};

/// Text in shared memory. What does not fit is cut off.
template <std::size_t Size>
struct SharedText {
  std::array<char, Size> characters;

  void set(std::string_view text) { characters[text.copy(characters.data(), Size - 1)] = 0; }
  std::string get() const { return {characters.begin(), std::ranges::find(characters, 0)}; }
};

/// Memory that the program's processes share with `tailwave replay`. It starts as zeros.
struct Mailbox {
  std::atomic<bool> claimed;  ///< By the one process that captures.
  std::atomic<bool> finished;
  std::atomic<std::int64_t> instances;  ///< The most that occurred in any process.
  /// If no instance has opened by then, the capture at hand is the one to use. 0: wait on.
  std::atomic<Ns> deadline;
  /// Without a range or kernel: all kernels so far, and those in the passes of the captured loop.
  std::atomic<std::int64_t> kernels;
  std::atomic<std::int64_t> kernels_in_loop;
  std::atomic<std::size_t> name_count;
  std::array<SharedText<512>, 40> names;  ///< Of the ranges or kernels that occurred.
  SharedText<2048> error;                 ///< Why the latest capture failed.
  SharedText<1 << 16> error_stack;        ///< As JSON.
};

}  // namespace tailwave
