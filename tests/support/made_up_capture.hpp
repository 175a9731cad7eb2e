#pragma once

#include "capture/capture.hpp"

namespace tailwave::testing {

/// Two tasks of one kernel each. The first launch also loads the kernel.
inline Capture made_up_capture() {
  Capture capture{.pattern = "t",
                  .task_names = {"t", "t"},
                  .allocations = {{{0x10000, 0x20000}}},
                  .modules = {{}},
                  .stacks = {{{"/opt/site-packages/torch/nn.py", 3}, {"/home/model.py", 12}}}};
  for (const int task : {0, 1}) {
    capture.operations.push_back(
        {.name = "k",
         .task = task,
         .host_ns = task == 0 ? 9000 : 10,
         .gpu_ns = 100,
         .arguments = {0x10000},
         .kernel = KernelLaunch{.symbol = "k", .grid = {1, 1, 1}, .block = {1, 1, 1}}});
  }
  return capture;
}

}  // namespace tailwave::testing
