#include "inject/capture/graphs.hpp"

#include <algorithm>
#include <utility>

#include "cupti/driver.hpp"
#include "inject/capture/call_reader.hpp"
#include "inject/capture/kernel_launch.hpp"
#include "schedule/topological_order.hpp"
#include "stage/driver_values.hpp"
#include "tailwave/trace_builder.hpp"

namespace tailwave {
namespace {

std::vector<GraphNode> read_graph(CUgraph graph);

// NOLINTBEGIN(misc-no-recursion): a graph can hold graphs.
void read_child(CUgraph child, GraphNode& node) {
  node.drafts.clear();
  for (const GraphNode& inner : read_graph(child)) {
    node.drafts.insert(node.drafts.end(), inner.drafts.begin(), inner.drafts.end());
  }
}

template <class Params, class Get>
Params ask(Get get, CUgraphNode node) {
  Params params{};
  check(get(node, &params));
  return params;
}

void read_node(GraphNode& node) {
  CUgraphNode handle = node.handle;
  switch (ask<CUgraphNodeType>(TAILWAVE_DRIVER(cuGraphNodeGetType), handle)) {
    case CU_GRAPH_NODE_TYPE_KERNEL:
      return node.drafts.push_back(read_kernel_node(
          ask<CUDA_KERNEL_NODE_PARAMS>(TAILWAVE_DRIVER(cuGraphKernelNodeGetParams), handle),
          handle));
    case CU_GRAPH_NODE_TYPE_MEMCPY:
      return node.drafts.push_back(
          read_copy(ask<CUDA_MEMCPY3D>(TAILWAVE_DRIVER(cuGraphMemcpyNodeGetParams), handle)));
    case CU_GRAPH_NODE_TYPE_MEMSET:
      return node.drafts.push_back(read_memset(
          ask<CUDA_MEMSET_NODE_PARAMS>(TAILWAVE_DRIVER(cuGraphMemsetNodeGetParams), handle)));
    case CU_GRAPH_NODE_TYPE_HOST:
      return node.drafts.push_back(
          {{.action = Action::wait, .name = "a host node", .waiting = Waiting::wait}});
    case CU_GRAPH_NODE_TYPE_GRAPH:
      return read_child(ask<CUgraph>(TAILWAVE_DRIVER(cuGraphChildGraphNodeGetGraph), handle), node);
    case CU_GRAPH_NODE_TYPE_MEM_ALLOC: {
      const auto p =
          ask<CUDA_MEM_ALLOC_NODE_PARAMS>(TAILWAVE_DRIVER(cuGraphMemAllocNodeGetParams), handle);
      return node.allocations.push_back({p.dptr, p.dptr + p.bytesize});
    }
    case CU_GRAPH_NODE_TYPE_EMPTY:
    case CU_GRAPH_NODE_TYPE_WAIT_EVENT:
    case CU_GRAPH_NODE_TYPE_EVENT_RECORD:
    case CU_GRAPH_NODE_TYPE_MEM_FREE:
      return;
    default:
      throw Refusal("it launches a graph with a conditional, semaphore or memory-operation node");
  }
}

/// Each node comes as early in the driver's list as its edges allow.
std::vector<GraphNode> read_graph(CUgraph graph) {
  // By its full name, which CUDA 12's header does not give to the short one.
  static const auto get_edges =
      reinterpret_cast<CUresult (*)(CUgraph, CUgraphNode*, CUgraphNode*, CUgraphEdgeData*,
                                    std::size_t*)>(driver_symbol("cuGraphGetEdges_v2"));
  std::size_t count = 0;
  check(TAILWAVE_DRIVER(cuGraphGetNodes)(graph, nullptr, &count));
  std::vector<CUgraphNode> handles(count);
  check(TAILWAVE_DRIVER(cuGraphGetNodes)(graph, handles.data(), &count));
  check(get_edges(graph, nullptr, nullptr, nullptr, &count));
  std::vector<CUgraphNode> from(count);
  std::vector<CUgraphNode> to(count);
  std::vector<CUgraphEdgeData> data(count);
  check(get_edges(graph, from.data(), to.data(), data.data(), &count));

  std::map<CUgraphNode, int> positions;
  for (CUgraphNode handle : handles) {
    positions.emplace(handle, positions.size());
  }
  std::vector<std::vector<int>> after(handles.size());
  for (std::size_t i = 0; i < from.size(); ++i) {
    after[positions[to[i]]].push_back(positions[from[i]]);
  }
  std::vector<GraphNode> nodes;
  for (const std::size_t position : topological_order(after, [](int index) { return index; })) {
    read_node(nodes.emplace_back(GraphNode{handles[position], position}));
  }
  return nodes;
}
// NOLINTEND(misc-no-recursion)

/// Later calls still name the nodes of the graph that was instantiated.
void update(std::vector<GraphNode>& nodes, std::vector<GraphNode> fresh) {
  std::vector<GraphNode> before = std::exchange(nodes, std::move(fresh));
  std::ranges::sort(before, {}, &GraphNode::position);
  for (GraphNode& node : nodes) {
    node.handle = before.at(node.position).handle;
    node.enabled = before.at(node.position).enabled;
  }
}

void set_kernel(GraphNode& node, const CUDA_KERNEL_NODE_PARAMS& params) {
  Draft draft = read_kernel_node(params, nullptr);
  draft.operation.kernel->attributes = node.drafts.at(0).operation.kernel.value().attributes;
  node.drafts = {draft};
}

void set_any(GraphNode& node, const CUgraphNodeParams& p) {
  // The newer structures only add members at their ends.
  if (p.type == CU_GRAPH_NODE_TYPE_KERNEL) {
    set_kernel(node, from_words<CUDA_KERNEL_NODE_PARAMS>(to_words(p.kernel)));
  } else if (p.type == CU_GRAPH_NODE_TYPE_MEMCPY) {
    node.drafts = {read_copy(p.memcpy.copyParams)};
  } else if (p.type == CU_GRAPH_NODE_TYPE_MEMSET) {
    node.drafts = {read_memset(from_words<CUDA_MEMSET_NODE_PARAMS>(to_words(p.memset)))};
  } else if (p.type == CU_GRAPH_NODE_TYPE_GRAPH) {
    read_child(p.graph.graph, node);
  }
}

void set_node(std::vector<GraphNode>& nodes, const CUpti_CallbackData& call) {
  const std::string_view name = call_name(call.functionName);
  const auto node = std::ranges::find(nodes, params_of<cuGraphNodeSetEnabled_params>(call).hNode,
                                      &GraphNode::handle);
  if (node == nodes.end()) {
    throw Refusal(fmt::format("it calls {} on a node inside a child graph", name));
  }
  if (name == "cuGraphNodeSetEnabled") {
    node->enabled = params_of<cuGraphNodeSetEnabled_params>(call).isEnabled != 0;
  } else if (name == "cuGraphExecKernelNodeSetParams") {
    set_kernel(*node, *params_of<cuGraphExecKernelNodeSetParams_v2_params>(call).nodeParams);
  } else if (name == "cuGraphExecMemcpyNodeSetParams") {
    node->drafts = {read_copy(*params_of<cuGraphExecMemcpyNodeSetParams_params>(call).copyParams)};
  } else if (name == "cuGraphExecMemsetNodeSetParams") {
    node->drafts = {
        read_memset(*params_of<cuGraphExecMemsetNodeSetParams_params>(call).memsetParams)};
  } else if (name == "cuGraphExecChildGraphNodeSetParams") {
    read_child(params_of<cuGraphExecChildGraphNodeSetParams_params>(call).childGraph, *node);
  } else if (name == "cuGraphExecNodeSetParams") {
    set_any(*node, *params_of<cuGraphExecNodeSetParams_params>(call).nodeParams);
  }
}

bool is_capturing(CUstream stream) {
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  TAILWAVE_DRIVER(cuStreamIsCapturing)(stream, &status);
  return status != CU_STREAM_CAPTURE_STATUS_NONE;
}

}  // namespace

void Graphs::follow(const CUpti_CallbackData& call) {
  const std::string_view name = call_name(call.functionName);
  const bool instantiates = name.starts_with("cuGraphInstantiate");
  CUgraphExec handle = instantiates
                           ? *params_of<cuGraphInstantiateWithFlags_params>(call).phGraphExec
                           : params_of<CUgraphExec>(call);
  Instantiated& graph = graphs_[handle];
  try {
    if (instantiates) {
      graph = {read_with_sites(params_of<cuGraphInstantiateWithFlags_params>(call).hGraph)};
    } else if (name == "cuGraphExecDestroy") {
      graphs_.erase(handle);
    } else if (!graph.refusal) {
      name == "cuGraphExecUpdate"
          ? update(graph.nodes,
                   read_with_sites(params_of<cuGraphExecUpdate_v2_params>(call).hGraph))
          : set_node(graph.nodes, call);
    }
  } catch (const RunError& error) {
    graph.refusal = error;
  }
}

// The driver is asked, since its calls for this do not come in pairs.
void Graphs::follow_stream_capture(const CUpti_CallbackData& call) {
  CUstream stream = stream_of(call, params_of<CUstream>(call));
  capturing_.erase(stream);
  if (is_capturing(stream)) {
    capturing_.insert(stream);
  }
}

void Graphs::note_site(const CUpti_CallbackData& call, const CallSite& site) {
  static const auto get_info =
      reinterpret_cast<CUresult (*)(CUstream, CUstreamCaptureStatus*, cuuint64_t*, CUgraph*,
                                    const CUgraphNode**, const CUgraphEdgeData**, std::size_t*)>(
          driver_symbol("cuStreamGetCaptureInfo_v3"));
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  const CUgraphNode* last = nullptr;
  const CUgraphEdgeData* edges = nullptr;
  std::size_t count = 0;
  CUstream stream = stream_of_work(call);
  if (swallows(stream) &&
      get_info(stream, &status, nullptr, nullptr, &last, &edges, &count) == CUDA_SUCCESS &&
      count == 1) {
    sites_[*last] = site;
  }
}

std::vector<GraphNode> Graphs::read_with_sites(CUgraph graph) {
  std::vector<GraphNode> nodes = read_graph(graph);
  for (GraphNode& node : nodes) {
    if (auto known = sites_.extract(node.handle)) {
      node.site = std::move(known.mapped());
    }
  }
  return nodes;
}

bool Graphs::swallows(CUstream stream) const {
  return being_built() && stream != CU_STREAM_LEGACY && is_capturing(stream);
}

int Graphs::size_of(CUgraphExec graph) const {
  const auto found = graphs_.find(graph);
  return found != graphs_.end() ? std::max(static_cast<int>(found->second.nodes.size()), 1) : 1;
}

const std::vector<GraphNode>& Graphs::nodes_of(CUgraphExec graph) const {
  const auto found = graphs_.find(graph);
  if (found == graphs_.end()) {
    throw Refusal("it launches a graph whose instantiation was not seen");
  }
  if (found->second.refusal) {
    throw RunError(*found->second.refusal);
  }
  return found->second.nodes;
}

}  // namespace tailwave
