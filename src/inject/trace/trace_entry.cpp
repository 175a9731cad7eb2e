#include "inject/trace/tracer.hpp"

// The names are CUDA's and NVTX's.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

[[gnu::visibility("default")]] int InitializeInjection() noexcept try {
  tailwave::Tracer::of_process().start();
  return 1;
} catch (...) {
  return 1;
}

[[gnu::visibility("default")]] int InitializeInjectionNvtx2(tailwave::NvtxExports exports) noexcept
    try {
  return tailwave::install_nvtx_hooks(exports, tailwave::Tracer::of_process().ranges());
} catch (...) {
  return 0;
}
}
// NOLINTEND(readability-identifier-naming)
