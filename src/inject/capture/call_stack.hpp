#pragma once

#include "capture/capture.hpp"

namespace tailwave {

/// Where the calling thread is: its Python frames, or else its native ones, still unresolved.
/// It takes Python's global lock, so the caller must hold no lock of its own.
Stack current_stack();

bool is_python_process();

}  // namespace tailwave
