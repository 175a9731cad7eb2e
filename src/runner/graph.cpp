#include "runner/graph.hpp"

namespace tailwave {

OwnedGraph capture_graph(cudaStream_t origin, const std::function<void()>& enqueue) {
  cudaGraph_t graph = nullptr;
  check(cudaStreamBeginCapture(origin, cudaStreamCaptureModeThreadLocal));
  try {
    enqueue();
  } catch (...) {
    cudaStreamEndCapture(origin, &graph);
    cudaGetLastError();
    const OwnedGraph partial(graph);
    throw;
  }
  check(cudaStreamEndCapture(origin, &graph));
  return OwnedGraph(graph);
}

OwnedGraphExec instantiate(const OwnedGraph& graph, unsigned flags) {
  cudaGraphExec_t executable = nullptr;
  check(cudaGraphInstantiate(&executable, graph.get(), flags));
  return OwnedGraphExec(executable);
}

}  // namespace tailwave
