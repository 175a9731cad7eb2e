#pragma once

#include "inject/capture/draft.hpp"

namespace tailwave {

/// Reads cuLaunchKernel, cuLaunchKernelEx or cuLaunchCooperativeKernel. Throws Refusal.
Draft read_launch(const CUpti_CallbackData& call);

/// `node` gives the launch attributes, and may be null.
Draft read_kernel_node(const CUDA_KERNEL_NODE_PARAMS& params, CUgraphNode node);

/// The grid and the stream of one of those three calls.
CUlaunchConfig launch_config(const CUpti_CallbackData& call);
Words launch_arguments(const CUpti_CallbackData& call);

}  // namespace tailwave
