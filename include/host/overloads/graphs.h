// Shorter ways to make events and executable graphs.
#pragma once

#include "../../cuda_runtime_api.h"

inline cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned flags) {
  return cudaEventCreateWithFlags(event, flags);
}

/// The form of CUDA 11. It writes no log.
inline cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                        cudaGraphNode_t* /*failedNode*/, char* /*log*/,
                                        size_t /*logBytes*/) {
  return cudaGraphInstantiate(executable, graph, 0);
}

/// The form of CUDA 11.
inline cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                       cudaGraphNode_t* failedNode,
                                       cudaGraphExecUpdateResult* result) {
  cudaGraphExecUpdateResultInfo info = {cudaGraphExecUpdateError, 0, 0};
  const cudaError_t status = cudaGraphExecUpdate(executable, graph, &info);
  if (failedNode)
    *failedNode = info.errorNode;
  if (result)
    *result = info.result;
  return status;
}
