// What a reduction is asked to do. Kernels include this file too.
#pragma once

#include "libraries/dnn/tensor.h"

namespace cudaway::libraries::dnn {

enum class Reducer : std::uint8_t {
  Sum,
  Mean,
  AbsoluteSum,
  SquareSum,
  Norm, ///< Euclidean.
  Product,
  NonzeroProduct,
  Minimum, ///< From here on, the result is one of the elements, and has a position.
  Maximum,
  AbsoluteMaximum,
};

/// The axes that are reduced are those where the output has an extent of 1.
struct Reduction {
  Reducer reducer = Reducer::Sum;
  Tensor input = {};
  Tensor output = {};
  Blend blend = {};
  /// Optional, with the output's extents and an integer type. It gets the first position of each
  /// extreme, counted through the reduced axes with the last one fastest.
  Tensor positions = {};
  bool keepsNan = true;          ///< Or else an extreme prefers a number to a NaN.
  Type arithmetic = Type::Float; ///< As for `Pointwise`, but whole numbers are summed in double.
};

} // namespace cudaway::libraries::dnn
