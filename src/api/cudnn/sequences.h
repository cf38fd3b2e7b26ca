// The checks that dropout, RNNs and the CTC loss share.
#pragma once

#include "api/cudnn/tensors.h"

#include <host/dnn/sequences.h>

namespace cudaway::api::cudnn {

/// Refuses memory that is null or too small. `name` is what the program knows it by.
inline void expectSpace(const char* name, const void* memory, std::size_t bytes, Size needed) {
  expect(memory != nullptr || needed == 0, "the {} is null", name);
  expect(std::cmp_greater_equal(bytes, needed), "the {} has {} bytes, and needs {}", name, bytes,
         needed);
}

/// Refuses any type but float, double, half and bfloat16.
inline Type realStorageOf(int type) {
  expectSupport(type == CUDNN_DATA_FLOAT || type == CUDNN_DATA_DOUBLE || type == CUDNN_DATA_HALF ||
                    type == CUDNN_DATA_BFLOAT16,
                "data type {} is not float, double, half or bfloat16", type);
  return storageOf(static_cast<cudnnDataType_t>(type));
}

} // namespace cudaway::api::cudnn
