#include "capture/frames.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <initializer_list>

namespace tailwave {
namespace {

using Parts = std::initializer_list<std::string_view>;

bool lies_in(const Frame& frame, Parts parts) {
  return std::ranges::any_of(parts, [&](auto part) { return frame.file.contains(part); });
}

bool passes_through(const Stack& stack, Parts parts) {
  return std::ranges::any_of(stack, [&](const Frame& frame) { return lies_in(frame, parts); });
}

bool in_package(const Frame& frame) {
  return lies_in(frame, {"/site-packages/", "/dist-packages/"});
}

}  // namespace

bool in_framework(const Frame& frame) {
  return frame.line == 0 || (frame.file.starts_with('<') && frame.file != "<string>") ||
         lies_in(frame, {"-packages/torch/", "-packages/cupy", "-packages/jax", "-packages/triton/",
                         "-packages/numba", "-packages/tensorflow/", "/torchinductor_",
                         "/usr/include/", "/include/c++/", "/include/cccl/", "/include/cub/",
                         "/include/thrust/", "/include/crt/", "/cuda_runtime.h", ".stub.c"}) ||
         (lies_in(frame, {"/lib/python"}) && !in_package(frame));
}

std::string source_line(const Stack& stack) {
  const auto own = std::ranges::find_if(
      stack, [](const Frame& frame) { return !in_framework(frame) && !in_package(frame); });
  return own == stack.end()
             ? ""
             : fmt::format("{}:{}", std::filesystem::path(own->file).filename().string(),
                           own->line);
}

bool refuses_graphs(const Stack& stack) {
  return passes_through(stack, {"-packages/cupy/linalg/", "-packages/cupyx/cusolver",
                                "-packages/cupyx/cusparse", "-packages/cupyx/lapack"});
}

Framework framework_of(const Capture& capture) {
  const auto uses = [&](std::string_view package) {
    return std::ranges::any_of(
        capture.stacks, [&](const Stack& stack) { return passes_through(stack, {package}); });
  };
  // A call can reach a framework's native code without a frame of its own. Its kernels tell then.
  const auto launches = [&](std::string_view part) {
    return std::ranges::any_of(capture.operations, [&](const Operation& each) {
      return each.kernel && each.kernel->symbol.contains(part);
    });
  };
  return !capture.python                                      ? Framework::cuda
         : uses("-packages/torch/") || launches("2at6native") ? Framework::pytorch
         : uses("-packages/jax")                              ? Framework::other_python
         : uses("-packages/cupy") || launches("cupy_")        ? Framework::cupy
                                                              : Framework::other_python;
}

}  // namespace tailwave
