// What a pointwise operation is asked to do. Kernels include this file too.
#pragma once

#include "libraries/dnn/tensor.h"

namespace cudaway::libraries::dnn {

/// Of the inputs a, b and c. A comparison or a logical function gives 0 or 1.
enum class Function : std::uint8_t {
  Constant, ///< 1, of no input.
  Index,    ///< The position along `axis`. It reads no input.
  Identity,
  Add,
  AddSquare, ///< a + b * b
  Subtract,
  Multiply,
  Divide,
  Minimum,
  Maximum,
  Absolute,
  Negate,
  Complement, ///< 1 - a
  Equal,
  Unequal,
  Greater,
  GreaterOrEqual,
  Less,
  LessOrEqual,
  And,
  Or,
  Not,
  Select, ///< c ? a : b
  Relu,
  ReluBackward, ///< Like each `Backward`, a times the derivative at the forward input b.

  Ceiling, ///< Each of the three groups has its own kernels, so that they compile sooner.
  Floor,
  Reciprocal,
  SquareRoot,
  ReciprocalSquareRoot,
  Exponential,
  Erf,
  Tanh,
  Sigmoid,
  Elu,
  Gelu,
  GeluByTanh,
  Swish,
  TanhBackward,
  SigmoidBackward,
  EluBackward,
  GeluBackward,
  GeluByTanhBackward,
  SwishBackward,
  SoftplusBackward,
  TanhBackwardByOutput, ///< Here b is the forward output.
  SigmoidBackwardByOutput,
  EluBackwardByOutput,

  Modulo, ///< With the sign of a.
  Softplus,
  Logarithm,
  Power,
  Sine,
  Cosine,
  Tangent,
  Atan2,
};

constexpr int maxInputs = 3;

struct FunctionParameters {
  /// `Relu` gives lower + slopeBelow (a - lower) below `lower`, and `upper` above that.
  double lower = 0;
  double upper = __builtin_inf();
  double slopeBelow = 0;
  double coefficient = 1; ///< ELU's alpha, or the beta of swish or softplus.
  bool keepsNan = true;   ///< Or else `Minimum`, `Maximum` and `Relu` prefer a number to a NaN.
};

/// output = blend(function(scales[0] a, scales[1] b, c)), rounded once. An integer output is
/// rounded to the nearest and saturates. A scale or an alpha of zero ignores even a NaN.
///
/// Each input has the output's rank, and on each axis its extent or 1. The output may be an input
/// that has its layout. Each tensor has any real, integer or boolean type.
struct Pointwise {
  Function function = Function::Identity;
  Tensor inputs[maxInputs] = {}; ///< One that the function does not take has a rank of 0.
  Tensor output = {};
  Blend blend = {};
  double scales[2] = {1, 1};
  FunctionParameters parameters = {};
  int axis = 0;
  /// The least that is computed in: float, double, or for whole numbers `Type::Int64`. A tensor
  /// of doubles or integers raises float to double.
  Type arithmetic = Type::Float;
};

/// A problem as its kernels get it.
struct PointwiseDetails {
  enum Tracks : std::uint8_t { Output, A, B, C };

  Function function;
  Blend blend;
  double scales[2];
  FunctionParameters parameters;
};

} // namespace cudaway::libraries::dnn
