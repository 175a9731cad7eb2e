#include "inject/capture/capture_session.hpp"

// The names are CUDA's and NVTX's.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

[[gnu::visibility("default")]] int InitializeInjection() {
  tailwave::CaptureSession::of_process().attach();
  return 1;
}

[[gnu::visibility("default")]] int InitializeInjectionNvtx2(tailwave::NvtxExports exports) {
  return tailwave::install_nvtx_hooks(exports, tailwave::CaptureSession::of_process());
}
}
// NOLINTEND(readability-identifier-naming)
