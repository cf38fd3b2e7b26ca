// A strided view of device memory: the operand of every problem in dnn/. Kernels include this file
// too.
#pragma once

#include "libraries/common/numbers.h"

namespace cudaway::libraries::dnn {

constexpr int maxRank = 8;

/// Where the axes have a meaning, their order is batch, channel, then space, whatever the layout.
struct Tensor {
  void* data = nullptr;
  Type type = Type::Float;
  int rank = 0;
  Size extents[maxRank] = {};
  Size strides[maxRank] = {}; ///< In elements.

  [[nodiscard]] constexpr Size elementCount() const {
    Size count = 1;
    for (int axis = 0; axis < rank; ++axis)
      count *= extents[axis];
    return count;
  }

  /// The same layout at another address.
  [[nodiscard]] constexpr Tensor at(const void* address) const {
    Tensor moved = *this;
    moved.data = const_cast<void*>(address);
    return moved;
  }
};

/// An output becomes `alpha` times the result plus `beta` times itself. With a `beta` of zero it is
/// not read.
struct Blend {
  double alpha = 1;
  double beta = 0;
};

} // namespace cudaway::libraries::dnn
