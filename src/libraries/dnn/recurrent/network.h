// The shape of a recurrent network, and where its weights lie.
#pragma once

#include "libraries/dnn/dropout.h"
#include "libraries/dnn/recurrent/cells.h"

namespace cudaway::libraries::dnn::recurrent {

/// The weights of one direction of one layer. A matrix has a row for each unit of each gate, and a
/// bias is a column. What the network does without is empty.
struct Weights {
  Matrix input;
  Matrix recurrent;
  Matrix projection;
  Matrix inputBias;
  Matrix recurrentBias;
};

/// A *lane* is one direction of one layer. Lanes are numbered by layer, and then by direction.
struct Network {
  Cell cell = Cell::Relu;
  Type type = Type::Float;
  Size inputSize = 0;
  Size hiddenSize = 0;
  Size projectedSize = 0; ///< The hidden size, unless an LSTM projects its output to fewer.
  Size layers = 0;
  Size directions = 1;
  bool hasInputBias = true;
  bool hasRecurrentBias = true;
  bool skipsInput = false; ///< The first layer adds its input to each gate, with no matrix.
  Clipping clipping;
  Dropout dropout; ///< Between layers, in training.

  [[nodiscard]] Size lanes() const { return layers * directions; }
  [[nodiscard]] Size gateCount() const;
  [[nodiscard]] Size gateRows() const { return gateCount() * hiddenSize; }
  [[nodiscard]] Size outputSize() const { return directions * projectedSize; }
  [[nodiscard]] bool isProjected() const { return projectedSize < hiddenSize; }
  /// Of a matrix that has rows for each gate, or is empty.
  [[nodiscard]] Matrix rowsOfGate(Size gate, const Matrix& matrix) const;

  /// Fails if that is more than memory can hold.
  [[nodiscard]] Size weightCount() const;
  /// All the weights, as one column.
  [[nodiscard]] Matrix weightsAt(const void* address) const;
  /// The order is cuDNN's, on which saved models depend: each lane's matrices, row by row, and then
  /// each lane's biases.
  [[nodiscard]] Weights weightsOf(Size lane, const Matrix& all) const;
};

} // namespace cudaway::libraries::dnn::recurrent
