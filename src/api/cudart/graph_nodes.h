// The graph nodes whose parameters the runtime lays out in its own way.
#pragma once

#include "api/common/graph_nodes.h"
#include "api/cudart/launches.h"
#include "api/cudart/memory.h"

namespace cudaway::api {

template <class Parameters>
runtime::KernelLaunch kernelNode(const Parameters* parameters) {
  const auto& [kernel, grid, block, sharedBytes, arguments, extra] = in(parameters);
  return runtime::prepareLaunch(kernel, currentContext(),
                                {dimensionsOf(grid), dimensionsOf(block), sharedBytes},
                                argumentsOf(arguments, extra));
}

inline void getKernelNode(CUgraphNode node, cudaKernelNodeParams* parameters) {
  const auto& launch = operationAt<runtime::KernelLaunch>(node);
  const auto& [grid, block, sharedBytes, cooperative, namesCluster] = launch.shape;
  // Programs compare this with their kernel's function, whichever handle launched it.
  const auto kernel = root().kernels.find(launch.handle);
  const void* hostFunction = kernel != nullptr ? kernel->hostFunction.load() : nullptr;
  out(parameters) = {.func = handleOf<void*>(hostFunction ? hostFunction : launch.handle),
                     .gridDim = {grid.x, grid.y, grid.z},
                     .blockDim = {block.x, block.y, block.z},
                     .sharedMemBytes = static_cast<unsigned>(sharedBytes),
                     .kernelParams = argumentPointersOf(node)};
}

inline void getCopyNode(CUgraphNode node, cudaMemcpy3DParms* description) {
  const device::Copy& copy = operationAt<MemoryCopy>(node).copy;
  const auto side = [&](const void* memory, const device::Pitches& pitches) {
    return cudaPitchedPtr{handleOf<void*>(memory), pitches.row, copy.extent.rowBytes,
                          rowsOf(pitches)};
  };
  out(description) = {.srcPtr = side(copy.source, copy.sourcePitches),
                      .dstPtr = side(copy.target, copy.targetPitches),
                      .extent = {copy.extent.rowBytes, copy.extent.rows, copy.extent.layers},
                      .kind = cudaMemcpyDefault};
}

inline runtime::Operation anyRuntimeNode(cudaGraphNodeParams* parameters) {
  if (in(parameters).type == cudaGraphNodeTypeKernel)
    return kernelNode(&parameters->kernel);
  if (parameters->type == cudaGraphNodeTypeMemcpy)
    return volumeCopy(&parameters->memcpy.copyParams);
  return commonNode(*reinterpret_cast<CUgraphNodeParams*>(parameters));
}

} // namespace cudaway::api
