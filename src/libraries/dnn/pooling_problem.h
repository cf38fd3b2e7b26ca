// What pooling is asked to do. Kernels include this file too.
#pragma once

#include "libraries/dnn/tensor.h"

namespace cudaway::libraries::dnn {

constexpr int maxPooledAxes = 3;

enum class Pool : std::uint8_t {
  Maximum,          ///< Of the elements that are not padding.
  MeanWithPadding,  ///< The divisor is the part of the window that the padded input covers.
  MeanOfElements,   ///< The divisor leaves out the padding.
  MaximumWithZeros, ///< The padding holds zeros.
};

/// Along one spatial axis. The output may have any extent.
struct Window {
  int size = 1;
  int stride = 1;
  int paddingBefore = 0;
  int paddingAfter = INT32_MAX; ///< It matters only to `MeanWithPadding`.
};

/// The tensors have one rank, from 3 to 5, and any strides.
struct Pooling {
  Pool pool = Pool::Maximum;
  Tensor input = {};
  Tensor output = {};
  Window windows[maxPooledAxes] = {}; ///< For the spatial axes, in their order.
  /// Optional, with the output's extents and an integer type that can count a window's elements.
  /// It holds the position of each maximum in its window, and the first of equal ones.
  Tensor choices = {};
  Blend blend = {};
  bool keepsNan = true; ///< Or else a maximum prefers a number to a NaN.
};

} // namespace cudaway::libraries::dnn
