#pragma once

#include "inject/capture/draft.hpp"

// Each copies all that the driver was given, and throws Refusal.
namespace tailwave {

/// A launch, copy or memset. Its stream is never null: the default streams have their own handles.
Draft read_call(const CUpti_CallbackData& call);

Draft read_copy(const CUDA_MEMCPY3D& copy);
Draft read_memset(const CUDA_MEMSET_NODE_PARAMS& memset);

/// Of a launch, copy or memset. They never throw, and give nothing for what would be refused.
CUstream stream_of_work(const CUpti_CallbackData& call);
Words arguments_of_work(const CUpti_CallbackData& call);

/// The stream that a call means by this handle.
CUstream stream_of(const CUpti_CallbackData& call, CUstream handle);

}  // namespace tailwave
