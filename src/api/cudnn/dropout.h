#pragma once

#include "api/cudnn/sequences.h"
#include "libraries/dnn/dropout.h"

namespace cudaway::api::cudnn {

struct DropoutDescriptor {
  dnn::Dropout dropout;
  unsigned long long seed = 0;

  /// Refuses what no mask can be drawn with.
  [[nodiscard]] const dnn::Dropout& forDrawing() const;
};

} // namespace cudaway::api::cudnn
