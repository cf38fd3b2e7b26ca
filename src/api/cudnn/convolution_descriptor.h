// The descriptor of a convolution in cuDNN's legacy API.
#pragma once

#include "api/cudnn/tensors.h"
#include "libraries/dnn/convolution.h"

#include <array>
#include <host/dnn/convolution.h>

namespace cudaway::api::cudnn {

struct ConvolutionDescriptor {
  using Numbers = std::array<int, CUDNN_DIM_MAX - 2>;

  int rank = 0; ///< Of space.
  Numbers paddings = {};
  Numbers strides = {};
  Numbers dilations = {};
  int mode = CUDNN_CONVOLUTION;
  int computeType = CUDNN_DATA_FLOAT;
  int groups = 1;
  int math = CUDNN_DEFAULT_MATH;
  int reorder = CUDNN_DEFAULT_REORDER;

  /// Its output has the right extents, and nothing else. Refuses operands that do not fit.
  [[nodiscard]] dnn::Convolution problemWith(const dnn::Tensor& input,
                                             const dnn::Tensor& filter) const;
};

} // namespace cudaway::api::cudnn
