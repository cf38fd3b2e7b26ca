// Convolutions with random operands, run by cuDNN's legacy API and checked against the definition.
#pragma once

#include "dnn/tensors.h"

namespace cudaway::tests {

enum class Pass : std::uint8_t { Forward, BackwardData, BackwardFilter };

constexpr Pass passes[] = {Pass::Forward, Pass::BackwardData, Pass::BackwardFilter};

struct ConvolutionShape {
  Axes input;
  Axes filter;
  /// One number serves every spatial axis.
  Axes paddings = {0};
  Axes strides = {1};
  Axes dilations = {1};
  int groups = 1;
  cudnnConvolutionMode_t mode = CUDNN_CROSS_CORRELATION;
};

class ConvolutionCase {
public:
  /// The filter has the tensors' order of axes, and no gaps.
  explicit ConvolutionCase(ConvolutionShape shape, cudnnDataType_t type = CUDNN_DATA_FLOAT,
                           Layout layout = Layout::ChannelsFirst);

  [[nodiscard]] Tensor& resultOf(Pass pass);
  /// With the first algorithm that works, of those that do not transform their operands.
  [[nodiscard]] cudnnStatus_t run(Pass pass, double alpha = 1, double beta = 0,
                                  cudnnHandle_t handle = dnnHandle()) const;
  /// Puts what `run` should give in the result's values.
  void expect(Pass pass, double alpha = 1, double beta = 0);
  /// Runs and compares.
  [[nodiscard]] testing::AssertionResult agrees(Pass pass, double alpha = 1, double beta = 0);

  ConvolutionShape shape;
  Tensor x;
  Tensor w;
  Tensor y;
  DESCRIPTOR(Filter) filter;
  DESCRIPTOR(Convolution) convolution;
};

/// Ample for every case. Only NVIDIA's library uses it.
void* convolutionWorkspace();
constexpr std::size_t convolutionWorkspaceBytes = 64 << 20;

} // namespace cudaway::tests
