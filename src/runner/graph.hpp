#pragma once

#include <functional>

#include "tailwave/cuda.hpp"

namespace tailwave {

/// Captures what `enqueue` puts on `origin` and on streams forked from it. If that throws, the
/// streams are left fit for use.
OwnedGraph capture_graph(cudaStream_t origin, const std::function<void()>& enqueue);

OwnedGraphExec instantiate(const OwnedGraph& graph, unsigned flags = 0);

}  // namespace tailwave
