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
  FiniteAbsoluteMaximum,
};

/// The axes that are reduced are those where the output has an extent of 1. As in cuDNN, a maximum
/// is never below the lowest finite number, nor a minimum above the highest.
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

/// The two sums that are taken of the elements x, with d = (x - shift) spread and w = weight scale.
enum class Terms : std::uint8_t {
  Values,       ///< x
  Magnitudes,   ///< |x|
  Exponentials, ///< exp(d)
  Deviations,   ///< d, and d d
  Weights,      ///< w, and w d
};

/// A result so far.
template <class T>
struct Partial {
  T first;
  T second;
  Size position;
};

/// A reduction as its kernels get it. The first kernel writes the parts of each result, and the
/// second joins them in a fixed order.
struct ReductionDetails {
  enum Reading : std::uint8_t { Input, Slot, Shift, Spread, Weight, Scale, Position = Shift };
  enum Writing : std::uint8_t { Part, First, Second, Positions };

  Reducer reducer = Reducer::Sum;
  Terms terms = Terms::Values;
  bool keepsNan = true;
  Blend blend = {};
  Size count = 1; ///< Of the elements in each result.
  void* partials = nullptr;
};

} // namespace cudaway::libraries::dnn
