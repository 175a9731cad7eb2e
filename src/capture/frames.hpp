#pragma once

#include <string>

#include "capture/capture.hpp"

// Whose code the frames of a call stack are.
namespace tailwave {

/// Code that users call but do not change: PyTorch, CuPy, CUB, and what a compiler has generated.
/// A model from an installed package is no part of that.
bool in_framework(const Frame& frame);

/// "model.py:12": the innermost call outside any installed package. Empty if none is known.
std::string source_line(const Stack& stack);

/// CuPy refuses to call cuSOLVER and cuSPARSE while a stream is being captured.
bool refuses_graphs(const Stack& stack);

Framework framework_of(const Capture& capture);

}  // namespace tailwave
