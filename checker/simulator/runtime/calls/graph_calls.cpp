// Graphs that are built by hand, and what can be done with any graph.
#include "simulator/runtime/calls/tasks.hpp"

using namespace warplab;
using namespace warplab::sim;

namespace {

Graph::Node& node_in(Graph& graph, cudaGraphNode_t handle) {
  const auto found = graph.nodes.find(bit_cast<uint64_t>(handle));
  require(found != graph.nodes.end(), cudaErrorInvalidValue, ApiRule::WrongNode);
  return found->second;
}

// A node's handle does not say which graph it is in.
Graph::Node& node_anywhere(Context& context, cudaGraphNode_t handle) {
  for (auto& [number, graph] : context.graphs.all()) {
    if (graph.nodes.count(bit_cast<uint64_t>(handle)) > 0) return node_in(graph, handle);
  }
  throw CallFailure{cudaErrorInvalidValue, finding::FailedCall{"", "", ApiRule::WrongNode}};
}

struct NewNode {
  cudaGraphNode_t* handle;
  cudaGraph_t graph;
  const cudaGraphNode_t* after;
  size_t count;
};

cudaError_t add_node(const char* name, const NewNode& place,
                     const std::function<Graph::Node(Context&)>& make) {
  return call(name, [&](Context& context) {
    Graph& graph = context.graphs.at(place.graph);
    Graph::Node node = make(context);
    for (size_t i = 0; i < place.count; ++i) {
      node_in(graph, result(place.after + i));
      node.after.insert(bit_cast<uint64_t>(place.after[i]));
    }
    result(place.handle) = bit_cast<cudaGraphNode_t>(context.new_number());
    graph.nodes.emplace(bit_cast<uint64_t>(*place.handle), std::move(node));
  });
}

Task node_task(Context& context, const cudaKernelNodeParams* parameters) {
  const cudaKernelNodeParams& own = result(parameters);
  return kernel_task(context,
                     {own.func, own.gridDim, own.blockDim, own.kernelParams, own.sharedMemBytes});
}

void replace_task(Graph::Node& node, Task task) {
  require(node.task.work == task.work, cudaErrorInvalidValue, ApiRule::WrongNode);
  node.task = std::move(task);
}

// The nodes' dependencies, with each node named by its position.
std::vector<std::pair<Work, std::set<size_t>>> topology_of(const Graph& graph) {
  std::map<uint64_t, size_t> positions;
  for (const auto& [handle, node] : graph.nodes) positions.emplace(handle, positions.size());
  std::vector<std::pair<Work, std::set<size_t>>> topology;
  for (const auto& [handle, node] : graph.nodes) {
    std::set<size_t>& after = topology.emplace_back(node.task.work, std::set<size_t>()).second;
    for (const uint64_t other : node.after) after.insert(positions.at(other));
  }
  return topology;
}

}  // namespace

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned /*flags*/) {
  return call(__func__, [&](Context& context) { result(graph) = context.graphs.add({}); });
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph) {
  return call(__func__, [&](Context& context) {
    result(clone) = context.graphs.add(context.graphs.at(graph));
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return call(__func__, [&](Context& context) { context.graphs.remove(graph); });
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   const cudaGraphNode_t* after, size_t count,
                                   const cudaKernelNodeParams* parameters) {
  return add_node(__func__, {node, graph, after, count},
                  [&](Context& context) { return Graph::Node{node_task(context, parameters)}; });
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   const cudaGraphNode_t* after, size_t count,
                                   const cudaMemcpy3DParms* parameters) {
  return add_node(__func__, {node, graph, after, count}, [&](Context& context) {
    return Graph::Node{copy_task(context, result(parameters))};
  });
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* node, cudaGraph_t graph,
                                     const cudaGraphNode_t* after, size_t count, void* to,
                                     const void* from, size_t size, cudaMemcpyKind kind) {
  return add_node(__func__, {node, graph, after, count}, [&](Context& context) {
    return Graph::Node{copy_task(context, to, from, size, kind)};
  });
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   const cudaGraphNode_t* after, size_t count,
                                   const cudaMemsetParams* parameters) {
  return add_node(__func__, {node, graph, after, count}, [&](Context& context) {
    return Graph::Node{fill_task(context, result(parameters))};
  });
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                 const cudaGraphNode_t* after, size_t count,
                                 const cudaHostNodeParams* parameters) {
  return add_node(__func__, {node, graph, after, count}, [&](Context& /*context*/) {
    return Graph::Node{host_function_task([own = result(parameters)] { own.fn(own.userData); })};
  });
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                  const cudaGraphNode_t* after, size_t count) {
  return add_node(__func__, {node, graph, after, count},
                  [](Context& /*context*/) { return Graph::Node(); });
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                       const cudaGraphNode_t* after, size_t count,
                                       cudaGraph_t child) {
  return add_node(__func__, {node, graph, after, count}, [&](Context& context) {
    return Graph::Node{{}, {}, std::make_shared<Graph>(context.graphs.at(child))};
  });
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to,
#if CUDART_VERSION >= 13000
                                     const cudaGraphEdgeData* /*kinds*/,
#endif
                                     size_t count) {
  return call(__func__, [&](Context& context) {
    Graph& own = context.graphs.at(graph);
    for (size_t i = 0; i < count; ++i) {
      node_in(own, from[i]);
      node_in(own, to[i]).after.insert(bit_cast<uint64_t>(from[i]));
    }
  });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return call(__func__, [&](Context& context) {
    const size_t room = result(count);
    *count = 0;
    for (const auto& [handle, node] : context.graphs.at(graph).nodes) {
      if (nodes != nullptr && *count == room) break;
      if (nodes != nullptr) nodes[*count] = bit_cast<cudaGraphNode_t>(handle);
      ++*count;
    }
  });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
  return call(__func__, [&](Context& context) {
    constexpr std::array kTypes{cudaGraphNodeTypeKernel,  cudaGraphNodeTypeMemcpy,
                                cudaGraphNodeTypeMemset,  cudaGraphNodeTypeMemAlloc,
                                cudaGraphNodeTypeMemFree, cudaGraphNodeTypeHost,
                                cudaGraphNodeTypeEmpty};
    const Graph::Node& own = node_anywhere(context, node);
    result(type) =
        own.child ? cudaGraphNodeTypeGraph : kTypes.at(static_cast<size_t>(own.task.work));
  });
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node,
                                         const cudaKernelNodeParams* parameters) {
  return call(__func__, [&](Context& context) {
    replace_task(node_anywhere(context, node), node_task(context, parameters));
  });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* runnable, cudaGraph_t graph,
                                 unsigned long long /*flags*/) {
  return call(__func__, [&](Context& context) {
    result(runnable) =
        context.runnable_graphs.add({context.graphs.at(graph), context.new_number()});
  });
}
cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* runnable, cudaGraph_t graph,
                                          unsigned long long flags) {
  return cudaGraphInstantiate(runnable, graph, flags);
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t runnable, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* parameters) {
  return call(__func__, [&](Context& context) {
    replace_task(node_in(context.runnable_graphs.at(runnable).graph, node),
                 node_task(context, parameters));
  });
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t runnable, cudaGraphNode_t node,
                                               void* to, const void* from, size_t size,
                                               cudaMemcpyKind kind) {
  return call(__func__, [&](Context& context) {
    replace_task(node_in(context.runnable_graphs.at(runnable).graph, node),
                 copy_task(context, to, from, size, kind));
  });
}

// A program is expected to try this, and to instantiate the graph again if it fails.
cudaError_t cudaGraphExecUpdate(cudaGraphExec_t runnable, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo* info) {
  return call(__func__, [&](Context& context) {
    Graph& own = context.runnable_graphs.at(runnable).graph;
    const Graph& newer = context.graphs.at(graph);
    const bool alike = topology_of(own) == topology_of(newer);
    result(info) = {alike ? cudaGraphExecUpdateSuccess : cudaGraphExecUpdateErrorTopologyChanged};
    if (!alike) throw CallFailure{cudaErrorGraphExecUpdateFailure};
    auto source = newer.nodes.begin();
    for (auto& [handle, node] : own.nodes) {
      std::tie(node.task, node.child) = std::tie(source->second.task, source->second.child);
      ++source;
    }
  });
}

cudaError_t cudaGraphUpload(cudaGraphExec_t runnable, cudaStream_t /*stream*/) {
  return call(__func__, [&](Context& context) { context.runnable_graphs.at(runnable); });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t runnable, cudaStream_t stream) {
  return call(__func__, [&](Context& context) {
    context.launch_graph(context.runnable_graphs.at(runnable), stream);
  });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t runnable) {
  return call(__func__, [&](Context& context) { context.runnable_graphs.remove(runnable); });
}
