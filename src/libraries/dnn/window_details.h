// What the kernels that visit a window around each element get, beside their walk.
#pragma once

#include "libraries/dnn/pooling_problem.h"

namespace cudaway::libraries::dnn {

/// The axes of a tensor along which windows move. Any that are spare come first.
struct Box {
  int extents[maxPooledAxes] = {1, 1, 1};
  Size strides[maxPooledAxes] = {};
};

constexpr Box boxOf(const Tensor& tensor, int firstAxis, int count) {
  Box box;
  for (int index = 0; index < count && tensor.rank != 0; ++index) {
    box.extents[maxPooledAxes - count + index] =
        static_cast<int>(tensor.extents[firstAxis + index]);
    box.strides[maxPooledAxes - count + index] = tensor.strides[firstAxis + index];
  }
  return box;
}

/// These walks start with their result, and then a counter for each axis of the box.
constexpr int firstCounter = 1;
constexpr int afterCounters = firstCounter + maxPooledAxes;

/// A window is read from `Source`, whose track stays at the corner of its box.
struct PoolingDetails {
  enum Tracks : std::uint8_t { Result, Source = afterCounters, Choices };

  Pool pool;
  bool keepsNan;
  Blend blend;
  double lowest; ///< The least that a maximum can be.
  Window windows[maxPooledAxes];
  Box input;
  Box output;
  Box choices;
};

/// The tracks of `Source`, `Means` and `Pulls` are moved by offsets from the element itself.
struct NeighbourhoodDetails {
  enum Tracks : std::uint8_t {
    Result,
    Source = afterCounters,
    Means,
    Gradient,
    Pulls,
    MeansGradient,
  };

  int widths[maxPooledAxes];
  double offset;
  double weight; ///< Of each square.
  double exponent;
  Blend blend;
  Box source;
  Box means;
  Box pulls;
};

} // namespace cudaway::libraries::dnn
