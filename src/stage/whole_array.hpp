#pragma once

#include <cuda.h>

#include <algorithm>

#include "capture/refusal.hpp"

namespace tailwave {

/// A copy of all of an array, with its two sides still to be filled in.
inline CUDA_MEMCPY3D whole_array(const CUDA_ARRAY3D_DESCRIPTOR& shape) {
  std::size_t channel_bytes = 0;
  switch (shape.Format) {
    case CU_AD_FORMAT_UNSIGNED_INT8:
    case CU_AD_FORMAT_SIGNED_INT8:
      channel_bytes = 1;
      break;
    case CU_AD_FORMAT_UNSIGNED_INT16:
    case CU_AD_FORMAT_SIGNED_INT16:
    case CU_AD_FORMAT_HALF:
      channel_bytes = 2;
      break;
    case CU_AD_FORMAT_UNSIGNED_INT32:
    case CU_AD_FORMAT_SIGNED_INT32:
    case CU_AD_FORMAT_FLOAT:
      channel_bytes = 4;
      break;
    default:
      throw Refusal("a texture has a compressed or packed format");
  }
  return {.WidthInBytes = shape.Width * shape.NumChannels * channel_bytes,
          .Height = std::max<std::size_t>(shape.Height, 1),
          .Depth = std::max<std::size_t>(shape.Depth, 1)};
}

}  // namespace tailwave
