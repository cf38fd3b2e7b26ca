// cuDNN's descriptors of a recurrent network and of its data.
#pragma once

#include "api/cudnn/dropout.h"
#include "libraries/dnn/recurrent/recurrent.h"

namespace cudaway::api::cudnn {

namespace recurrent = dnn::recurrent;

/// What the program set, as it set it.
struct RnnDescriptor {
  int algorithm = CUDNN_RNN_ALGO_STANDARD; ///< All of them run in the same way.
  int cell = CUDNN_RNN_RELU;
  int biases = CUDNN_RNN_DOUBLE_BIAS;
  int directions = CUDNN_UNIDIRECTIONAL;
  int input = CUDNN_LINEAR_INPUT;
  int type = CUDNN_DATA_FLOAT;
  int arithmetic = CUDNN_DATA_FLOAT;
  int math = CUDNN_DEFAULT_MATH;
  int inputSize = 0;
  int hiddenSize = 0;
  int projectedSize = 0;
  int layers = 0;
  std::shared_ptr<DropoutDescriptor> dropout = {};
  unsigned flags = CUDNN_RNN_PADDED_IO_DISABLED;
  recurrent::Clipping clipping = {};

  /// Refuses settings that are out of range, or do not go together.
  [[nodiscard]] const RnnDescriptor& checked() const;
  /// Without its dropout, which only training needs.
  [[nodiscard]] recurrent::Network network() const;
};

struct RnnDataDescriptor {
  int type = CUDNN_DATA_FLOAT;
  recurrent::Batch batch;
  int width = 0;
  alignas(double) std::array<std::byte, sizeof(double)> paddingBytes = {};

  [[nodiscard]] double padding() const {
    return libraries::widened(paddingBytes.data(), realStorageOf(type)).real;
  }
};

/// Null for a null handle.
std::shared_ptr<DropoutDescriptor> dropoutAt(const void* handle);

void setClipping(const void* descriptor, int mode, int nans, double lowest, double highest);
void getClipping(const void* descriptor, int* mode, int* nans, double* lowest, double* highest);

Size weightBytesOf(const recurrent::Network& network);

/// The matrix and the bias that cuDNN numbers `part`: each gate's for the input, then each gate's
/// for the state, then the projection. One that the network does without is empty.
struct WeightPart {
  Matrix matrix;
  Matrix bias;
};
WeightPart weightPartOf(const recurrent::Network& network, int lane, std::size_t weightBytes,
                        const void* weights, int part);
/// Tells the program where one of the two lies.
void describe(const Matrix& weights, int type, TensorDescriptor& layout, void** address);

} // namespace cudaway::api::cudnn
