// What the kernels of normalization and softmax get, beside their walk.
#pragma once

#include "libraries/dnn/tensor.h"

namespace cudaway::libraries::dnn {

struct NormalizingDetails {
  enum Tracks : std::uint8_t { Output, Input, Mean, InverseDeviation, Scale, Bias, Residual };

  bool rectifies;
  Blend blend;
};

/// From the sums of the deviations from an estimate of the mean, and of their squares.
struct StatisticsDetails {
  enum Tracks : std::uint8_t {
    InverseDeviation,
    Mean, ///< It holds the estimate at first.
    Sum,
    SquareSum,
    PreviousMean,
    NextMean,
    PreviousVariance,
    NextVariance,
  };

  Size count = 1;
  double epsilon = 0;
  double momentum = 0;
};

struct InputGradientDetails {
  enum Tracks : std::uint8_t {
    Output,
    Input,
    Mean,
    InverseDeviation,
    Scale,
    Gradient,
    Sum,
    WeightedSum,
  };

  Size count;
  bool areSumsScaled;
  Blend blend;
};

struct SoftmaxDetails {
  /// `Other` is the largest input, or in the backward pass the output's gradient.
  enum Tracks : std::uint8_t { Output, Input, Total, Other };

  bool isLogarithmic;
  bool isBackward;
  Blend blend;
};

} // namespace cudaway::libraries::dnn
