// Plans the walks of the kernels in window_details.h.
#pragma once

#include "libraries/dnn/walks.h"
#include "libraries/dnn/window_details.h"

#include <array>

namespace cudaway::libraries::dnn {

inline std::array<Tensor, maxPooledAxes> countersOf(const Tensor& model, int firstAxis, int count) {
  std::array<Tensor, maxPooledAxes> counters;
  for (int index = 0; index < count; ++index)
    counters[maxPooledAxes - count + index] = coordinateOf(model, firstAxis + index);
  return counters;
}

/// Kernels count along a window's axes in 32 bits.
inline void checkReach(Size position) {
  if (position > INT32_MAX)
    fail(Status::NotSupported, "a window reaches position {}, and the limit is 2^31 - 1", position);
}

} // namespace cudaway::libraries::dnn
