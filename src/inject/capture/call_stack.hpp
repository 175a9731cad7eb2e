#pragma once

#include "capture/capture.hpp"

namespace tailwave {

struct CallSite {
  Stack stack;
  std::optional<int> new_frames;  ///< As in Operation.
};

/// Where the calling thread is: its Python frames, or else its native ones, still unresolved.
/// It takes Python's global lock, so the caller must hold no lock of its own.
CallSite current_site();

bool is_python_process();

}  // namespace tailwave
