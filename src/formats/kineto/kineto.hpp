#pragma once

#include "formats/common/trace_file.hpp"

namespace tailwave {

/// A trace from torch.profiler, JAX or TensorFlow, plain or gzip, read as a stream.
TraceFile read_kineto(const std::filesystem::path& path, const ReadOptions& options);

}  // namespace tailwave
