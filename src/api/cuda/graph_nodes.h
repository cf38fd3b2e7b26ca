// The graph nodes whose parameters the driver lays out in its own way.
#pragma once

#include "api/common/graph_nodes.h"
#include "api/cuda/copies.h"
#include "api/cuda/launches.h"

namespace cudaway::api {

/// Of CUDA 11: the later structure adds a library's kernel and a context.
struct KernelNodeOfCuda11 {
  CUfunction func;
  unsigned gridDimX, gridDimY, gridDimZ, blockDimX, blockDimY, blockDimZ, sharedMemBytes;
  void** kernelParams;
  void** extra;
};

template <class Parameters>
runtime::KernelLaunch functionNode(const Parameters* parameters) {
  const void* function = in(parameters).func;
  CUcontext context = nullptr;
  if constexpr (requires { parameters->kern; }) {
    if (function == nullptr) {
      function = parameters->kern;
      context = parameters->ctx;
    }
  }
  return runtime::prepareLaunch(function, context ? contextAt(context) : currentContext(),
                                shapeOf(*parameters),
                                argumentsOf(parameters->kernelParams, parameters->extra));
}

template <class Parameters>
void getFunctionNode(CUgraphNode node, Parameters* parameters) {
  const auto& launch = operationAt<runtime::KernelLaunch>(node);
  const auto& [grid, block, sharedBytes, cooperative, namesCluster] = launch.shape;
  out(parameters) = {.func = handleOf<CUfunction>(launch.function.get()),
                     .gridDimX = grid.x,
                     .gridDimY = grid.y,
                     .gridDimZ = grid.z,
                     .blockDimX = block.x,
                     .blockDimY = block.y,
                     .blockDimZ = block.z,
                     .sharedMemBytes = static_cast<unsigned>(sharedBytes),
                     .kernelParams = argumentPointersOf(node)};
}

// Addresses are unified, so the context of a copy or a fill says nothing new.

inline MemoryCopy copyNodeInContext(const CUDA_MEMCPY3D* description, CUcontext /*context*/) {
  return describedCopy(description);
}

inline MemoryFill fillNodeInContext(const CUDA_MEMSET_NODE_PARAMS* parameters,
                                    CUcontext /*context*/) {
  return fillNode(parameters);
}

inline void getDescribedCopyNode(CUgraphNode node, CUDA_MEMCPY3D* description) {
  const device::Copy& copy = operationAt<MemoryCopy>(node).copy;
  out(description) = {.srcMemoryType = CU_MEMORYTYPE_UNIFIED,
                      .srcDevice = addressOf(copy.source),
                      .srcPitch = copy.sourcePitches.row,
                      .srcHeight = rowsOf(copy.sourcePitches),
                      .dstMemoryType = CU_MEMORYTYPE_UNIFIED,
                      .dstDevice = addressOf(copy.target),
                      .dstPitch = copy.targetPitches.row,
                      .dstHeight = rowsOf(copy.targetPitches),
                      .WidthInBytes = copy.extent.rowBytes,
                      .Height = copy.extent.rows,
                      .Depth = copy.extent.layers};
}

inline runtime::Operation anyDriverNode(CUgraphNodeParams* parameters) {
  if (in(parameters).type == CU_GRAPH_NODE_TYPE_KERNEL)
    return functionNode(&parameters->kernel);
  if (parameters->type == CU_GRAPH_NODE_TYPE_MEMCPY)
    return describedCopy(&parameters->memcpy.copyParams);
  return commonNode(*parameters);
}

} // namespace cudaway::api
