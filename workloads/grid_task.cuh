#pragma once

#include <cstdint>

#include "tailwave/global_timer.cuh"
#include "tailwave/tasks.hpp"
#include "workloads/grid.hpp"

namespace tailwave {

/// A kernel's place in a row of programmatic dependent launches. The first starts as any kernel
/// does. The others may start early, and a dependent one then waits for the kernel before it.
enum class Link : std::uint8_t { none, first, independent, dependent };

/// What every thread of a synthetic kernel calls first and last. They are plain arguments, so the
/// kernel that is timed and the kernel that is pictured are the same code with the same occupancy.
struct BlockHooks {
  BlockSpan* spans = nullptr;  ///< One for each block, or null.
  Link link = Link::none;

  __device__ void enter() const {
#if __CUDA_ARCH__ >= 900
    if (link != Link::none) {
      asm volatile("griddepcontrol.launch_dependents;");
    }
    if (link == Link::dependent) {
      asm volatile("griddepcontrol.wait;" ::: "memory");
    }
#endif
    if (spans != nullptr && threadIdx.x == 0) {
      spans[blockIdx.x].start = global_timer_ns();
    }
  }

  __device__ void leave() const {
    if (spans != nullptr) {
      __syncthreads();
      if (threadIdx.x == 0) {
        int sm = 0;
        asm volatile("mov.u32 %0, %%smid;" : "=r"(sm));
        spans[blockIdx.x].end = global_timer_ns();
        spans[blockIdx.x].sm = sm;
      }
    }
#if __CUDA_ARCH__ >= 900
    // Without this, the end of this kernel would not imply the end of the one before it.
    if (link == Link::independent && blockIdx.x + 1 == gridDim.x) {
      asm volatile("griddepcontrol.wait;" ::: "memory");
    }
#endif
  }
};

/// A task whose every step is one kernel on the same grid. It is made from (setup, index, count):
/// with a count above 1, it does that many tasks in one grid.
struct GridTask : TaskDefaults {
  explicit GridTask(const Grid& shape) : grid(shape) {}

  template <class... Parameters, class... Values>
  void launch(void (*kernel)(BlockHooks, Parameters...), cudaStream_t stream,
              Values... values) const {
    cudaLaunchAttribute early{};
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;
    const cudaLaunchConfig_t config{.gridDim = dim3(grid.blocks),
                                    .blockDim = dim3(grid.threads),
                                    .dynamicSmemBytes = static_cast<std::size_t>(grid.shared_bytes),
                                    .stream = stream,
                                    .attrs = &early,
                                    .numAttrs = hooks.link > Link::first ? 1U : 0U};
    check(cudaLaunchKernelEx(&config, kernel, hooks, values...));
  }

  Grid grid;
  BlockHooks hooks;
};

}  // namespace tailwave
