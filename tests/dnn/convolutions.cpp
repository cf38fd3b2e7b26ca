#include "dnn/convolutions.h"

namespace cudaway::tests {
namespace {

ConvolutionShape completed(ConvolutionShape shape) {
  for (Axes* numbers : {&shape.paddings, &shape.strides, &shape.dilations})
    numbers->resize(shape.input.size() - 2, numbers->front());
  return shape;
}

Axes outputOf(const ConvolutionShape& shape) {
  Axes extents{shape.input[0], shape.filter[0]};
  for (std::size_t axis = 0; axis < shape.strides.size(); ++axis) {
    const int reach = (shape.filter[2 + axis] - 1) * shape.dilations[axis] + 1;
    extents.push_back(
        (shape.input[2 + axis] + 2 * shape.paddings[axis] - reach) / shape.strides[axis] + 1);
  }
  return extents;
}

Axes spaceOf(const Tensor& tensor) {
  return {tensor.extents.begin() + 2, tensor.extents.end()};
}

/// Places in one channel of each tensor that a product joins.
struct Link {
  int x;
  int w;
  int y;
};

std::vector<Link> linksOf(const ConvolutionCase& problem) {
  const ConvolutionShape& shape = problem.shape;
  std::vector<Link> links;
  int y = 0;
  forPositions(spaceOf(problem.y), [&](const Axes& place) {
    int w = 0;
    forPositions(spaceOf(problem.w), [&](const Axes& taps) {
      int x = 0;
      bool isInside = true;
      for (std::size_t axis = 0; axis < place.size(); ++axis) {
        const int tap =
            shape.mode == CUDNN_CONVOLUTION ? shape.filter[2 + axis] - 1 - taps[axis] : taps[axis];
        const int at =
            place[axis] * shape.strides[axis] + tap * shape.dilations[axis] - shape.paddings[axis];
        isInside = isInside && at >= 0 && at < shape.input[2 + axis];
        x = x * shape.input[2 + axis] + at;
      }
      if (isInside)
        links.push_back({x, w, y});
      ++w;
    });
    ++y;
  });
  return links;
}

} // namespace

void* convolutionWorkspace() {
  static void* const workspace = [] {
    void* memory = nullptr;
    EXPECT_EQ(cudaMalloc(&memory, convolutionWorkspaceBytes), cudaSuccess);
    return memory;
  }();
  return workspace;
}

ConvolutionCase::ConvolutionCase(ConvolutionShape given, cudnnDataType_t type, Layout layout)
    : shape(completed(std::move(given))), x(type, shape.input, layout),
      w(type, shape.filter, layout == Layout::Gaps ? Layout::ChannelsFirst : layout),
      y(type, outputOf(shape), layout) {
  const int rank = static_cast<int>(shape.input.size());
  const auto format = layout == Layout::ChannelsLast ? CUDNN_TENSOR_NHWC : CUDNN_TENSOR_NCHW;
  EXPECT_EQ(cudnnSetFilterNdDescriptor(filter, type, format, rank, shape.filter.data()), 0);
  EXPECT_EQ(cudnnSetConvolutionNdDescriptor(
                convolution, rank - 2, shape.paddings.data(), shape.strides.data(),
                shape.dilations.data(), shape.mode,
                type == CUDNN_DATA_DOUBLE ? CUDNN_DATA_DOUBLE : CUDNN_DATA_FLOAT),
            0);
  EXPECT_EQ(cudnnSetConvolutionGroupCount(convolution, shape.groups), 0);
  // NVIDIA's default rounds floats to TF32.
  if (type == CUDNN_DATA_FLOAT) {
    EXPECT_EQ(cudnnSetConvolutionMathType(convolution, CUDNN_FMA_MATH), 0);
  }
}

Tensor& ConvolutionCase::resultOf(Pass pass) {
  return pass == Pass::Forward ? y : pass == Pass::BackwardData ? x : w;
}

cudnnStatus_t ConvolutionCase::run(Pass pass, double alpha, double beta,
                                   cudnnHandle_t handle) const {
  const Factor a(x.type, alpha);
  const Factor b(x.type, beta);
  void* workspace = convolutionWorkspace();
  const auto runWith = [&](int algorithm) {
    if (pass == Pass::Forward)
      return cudnnConvolutionForward(handle, a, x.descriptor, x.data(), filter, w.data(),
                                     convolution, cudnnConvolutionFwdAlgo_t(algorithm), workspace,
                                     convolutionWorkspaceBytes, b, y.descriptor, y.data());
    if (pass == Pass::BackwardData)
      return cudnnConvolutionBackwardData(handle, a, filter, w.data(), y.descriptor, y.data(),
                                          convolution, cudnnConvolutionBwdDataAlgo_t(algorithm),
                                          workspace, convolutionWorkspaceBytes, b, x.descriptor,
                                          x.data());
    return cudnnConvolutionBackwardFilter(handle, a, x.descriptor, x.data(), y.descriptor, y.data(),
                                          convolution, cudnnConvolutionBwdFilterAlgo_t(algorithm),
                                          workspace, convolutionWorkspaceBytes, b, filter,
                                          w.data());
  };
  const cudnnStatus_t status = runWith(1);
  return CUDNN_STATUS_CATEGORY(status) == CUDNN_STATUS_NOT_SUPPORTED ? runWith(0) : status;
}

void ConvolutionCase::expect(Pass pass, double alpha, double beta) {
  const std::vector<Link> links = linksOf(*this);
  const int channels = shape.filter[1];
  const int filters = shape.filter[0];
  const auto startOf = [](const Tensor& tensor, int outer, int inner) {
    return std::size_t(outer * tensor.extents[1] + inner) * countOf(spaceOf(tensor));
  };
  std::vector<double>& result = resultOf(pass).values;
  std::vector<double> sums(result.size());
  forPositions({shape.input[0], filters, channels}, [&](const Axes& indices) {
    const auto [image, k, c] = std::tie(indices[0], indices[1], indices[2]);
    const std::size_t xs = startOf(x, image, k / (filters / shape.groups) * channels + c);
    const std::size_t ws = startOf(w, k, c);
    const std::size_t ys = startOf(y, image, k);
    for (const Link& link : links)
      if (pass == Pass::Forward)
        sums[ys + link.y] += x.values[xs + link.x] * w.values[ws + link.w];
      else if (pass == Pass::BackwardData)
        sums[xs + link.x] += y.values[ys + link.y] * w.values[ws + link.w];
      else
        sums[ws + link.w] += x.values[xs + link.x] * y.values[ys + link.y];
  });
  for (std::size_t index = 0; index < result.size(); ++index)
    result[index] = alpha * sums[index] + (beta == 0 ? 0 : beta * result[index]);
}

testing::AssertionResult ConvolutionCase::agrees(Pass pass, double alpha, double beta) {
  using testing::PrintToString;
  const cudnnStatus_t status = run(pass, alpha, beta);
  expect(pass, alpha, beta);
  testing::AssertionResult result = status == CUDNN_STATUS_SUCCESS
                                        ? resultOf(pass).matches(64)
                                        : testing::AssertionFailure() << "status " << status;
  resultOf(pass).upload();
  return result << " in pass " << int(pass) << " of " << PrintToString(shape.input) << " by "
                << PrintToString(shape.filter) << ", paddings " << PrintToString(shape.paddings)
                << ", strides " << PrintToString(shape.strides) << ", dilations "
                << PrintToString(shape.dilations) << ", mode " << shape.mode << ", type " << x.type
                << ", x's strides " << PrintToString(x.strides) << ", beta " << beta;
}

} // namespace cudaway::tests
