// The order in which NVIDIA's integer matrix units read a filter of 32-lane vectors. We gain
// nothing from it, but programs prepare their filters in it, some without the library's help.
#pragma once

#include "api/cudnn/backend/planner.h"

namespace cudaway::api::cudnn {

inline bool isReordered(const Descriptor& tensor) {
  return tensor.integer(CUDNN_ATTR_TENSOR_REORDERING_MODE) != CUDNN_TENSOR_REORDERING_NONE;
}

/// A plain copy of `stored`, which is the memory of the reordered `tensor`.
Operand unscrambled(Planner& planner, const Descriptor& tensor, const Operand& stored);

void reorderFilterAndBias(cudnnHandle_t handle, const void* descriptor, int reordering,
                          const void* filter, void* reorderedFilter, int hasBias, const void* bias,
                          void* reorderedBias);

} // namespace cudaway::api::cudnn
