#pragma once

#include "api/cudnn/tensors.h"
#include "libraries/dnn/dropout.h"

namespace cudaway::api::cudnn {

struct DropoutDescriptor {
  dnn::Dropout dropout;
  unsigned long long seed = 0;

  /// Refuses what no mask can be drawn with.
  [[nodiscard]] const dnn::Dropout& forDrawing() const;
};

/// Refuses memory that is null or too small. `name` is what the program knows it by.
void expectSpace(const char* name, const void* memory, std::size_t bytes, Size needed);

/// Refuses any type but float, double, half and bfloat16.
Type realStorageOf(int type);

} // namespace cudaway::api::cudnn
