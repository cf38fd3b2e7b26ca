// A recurrent network with all its arrays, and the formulas of cuDNN's manual as its reference.
#pragma once

#include "dnn/tensors.h"

#include <optional>

namespace cudaway::tests {

struct NetworkShape {
  cudnnRNNMode_t cell = CUDNN_LSTM;
  cudnnDataType_t type = CUDNN_DATA_FLOAT;
  cudnnRNNDataLayout_t layout = CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_PACKED;
  cudnnRNNBiasMode_t biases = CUDNN_RNN_DOUBLE_BIAS;
  cudnnRNNInputMode_t input = CUDNN_LINEAR_INPUT;
  int inputSize = 3;
  int hiddenSize = 5;
  int projection = 0; ///< Or none.
  int layers = 2;
  int directions = 2;
  int steps = 4;
  Axes lengths = {4, 2, 1};
  double clip = 0;               ///< Or none. The lower bound is half as far from zero.
  std::optional<double> padding; ///< Otherwise cuDNN is given null, which stands for zero.
  bool hasStates = true;         ///< Otherwise each state, and each gradient of one, is null.
  cudnnDropoutDescriptor_t dropout = nullptr;
  unsigned flags = CUDNN_RNN_PADDED_IO_ENABLED;

  [[nodiscard]] int batchSize() const { return static_cast<int>(lengths.size()); }
  [[nodiscard]] int stateSize() const { return projection == 0 ? hiddenSize : projection; }
  [[nodiscard]] int gates() const { return cell == CUDNN_LSTM ? 4 : cell == CUDNN_GRU ? 3 : 1; }
  /// Counted in vectors.
  [[nodiscard]] int placeOf(int step, int sequence) const;
};

/// Device memory that starts full of NaNs.
struct Space {
  explicit Space(std::size_t bytes = 0);

  std::size_t bytes;
  void* memory = nullptr;
  std::shared_ptr<void> owner;
};

class Network {
public:
  explicit Network(const NetworkShape& shape);

  cudnnStatus_t forward(cudnnForwardMode_t mode = CUDNN_FWD_MODE_TRAINING);
  cudnnStatus_t backwardData();
  cudnnStatus_t backwardWeights(cudnnWgradMode_t mode = CUDNN_WGRAD_MODE_ADD);

  /// Where cuDNN says that a matrix or bias starts in the weights, or -1.
  [[nodiscard]] std::ptrdiff_t offsetOf(int pseudoLayer, int part, bool isBias) const;
  /// Puts the reference's results in the `values` of each output.
  void expectReference();
  void checkForward() const;
  void checkBackward() const;

  NetworkShape shape;
  DESCRIPTOR(RNN) descriptor;
  DESCRIPTOR(RNNData) xLayout, yLayout;
  std::size_t weightBytes = 0;
  Tensor weights, dw, x, dx, y, dy, hx, dhx, hy, dhy, cx, dcx, cy, dcy;
  Space workspace, reserve;

private:
  /// Sets the descriptor, and counts the weights.
  int describe();
  [[nodiscard]] void* stateData(const Tensor& state) const;
  [[nodiscard]] double slack() const;
};

} // namespace cudaway::tests
