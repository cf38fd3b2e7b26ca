// What a convolution and its gradients are asked to do. Kernels include this file too.
#pragma once

#include "libraries/dnn/tensor.h"

namespace cudaway::libraries::dnn {

constexpr int maxSpatialRank = 3;

/// How the filter moves along one spatial axis.
struct Sweep {
  Size stride = 1;
  Size dilation = 1;
  Size paddingBefore = 0;
  Size paddingAfter = 0;

  /// How many elements of the input a filter with so many taps spans.
  [[nodiscard]] constexpr Size reachOf(Size taps) const { return (taps - 1) * dilation + 1; }

  /// How many places it takes in an input of `extent`.
  [[nodiscard]] constexpr Size placesIn(Size extent, Size taps) const {
    const Size room = extent + paddingBefore + paddingAfter - reachOf(taps);
    return room < 0 ? 0 : room / stride + 1;
  }
};

/// The three tensors have one rank, from 3 to 5, and any strides. They are all double, or else each
/// is float, half or bfloat16, with sums in float.
struct Convolution {
  Tensor input;                      ///< Batch, channels, space.
  Tensor filter;                     ///< Output channels, input channels of one group, space.
  Tensor output;                     ///< Batch, output channels, space.
  Sweep sweeps[maxSpatialRank] = {}; ///< For the spatial axes, in their order.
  Size groups = 1;
  bool flipsFilter = false; ///< A true convolution, and not a cross-correlation.

  [[nodiscard]] constexpr int spatialRank() const { return input.rank - 2; }
};

/// The activations that are fused: none (the default), and plain, clipped and leaky ReLU.
struct Rectifier {
  double lower = -__builtin_inf();
  double upper = __builtin_inf();
  double slopeBelow = 0; ///< Below `lower`, x becomes lower + slopeBelow (x - lower).
  bool keepsNan = true;  ///< Or else a NaN becomes `lower`.

  [[nodiscard]] constexpr bool isIdentity() const {
    return lower == -__builtin_inf() && upper == __builtin_inf();
  }
};

/// result = rectifier(alpha sums + beta residual + bias), rounded once.
struct ConvolutionTail {
  Blend blend = {};
  /// It has the result's extents, and may be the result. Without data, it is the result.
  Tensor residual = {};
  /// One number for each channel of the result, along axis 1. Without data, there is none.
  Tensor bias = {};
  Rectifier rectifier = {};

  /// Whether the result is the sums.
  [[nodiscard]] constexpr bool isEmpty() const {
    return blend.alpha == 1 && blend.beta == 0 && bias.data == nullptr && rectifier.isIdentity();
  }
};

/// A tail as a kernel of its own gets it.
struct TailDetails {
  enum Tracks : std::uint8_t { Result, Sum, Residual, Bias };

  Blend blend;
  Rectifier rectifier;
};

} // namespace cudaway::libraries::dnn
