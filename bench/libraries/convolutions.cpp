// The three passes of typical layers, each by the algorithm that cuDNN finds fastest, without
// matrix units.
#include "timing.h"

#include <cudnn.h>

namespace {

struct Layer {
  const char* name;
  int channels;
  int filters;
  int side;
  int taps;
  int stride = 1;
  int groups = 1;
  cudnnTensorFormat_t format = CUDNN_TENSOR_NCHW;
  cudnnDataType_t type = CUDNN_DATA_FLOAT;
};

constexpr Layer layers[] = {
    {"7x7, 3 to 64, 224, stride 2", 3, 64, 224, 7, 2},
    {"3x3, 64 to 64, 56", 64, 64, 56, 3},
    {"3x3, 256 to 256, 14", 256, 256, 14, 3},
    {"3x3, 128 to 128, 56, stride 2", 128, 128, 56, 3, 2},
    {"1x1, 64 to 256, 56", 64, 256, 56, 1},
    {"1x1, 1024 to 256, 14", 1024, 256, 14, 1},
    {"3x3, depthwise 144, 56", 144, 144, 56, 3, 1, 144},
    {"3x3, depthwise 144, 56, NHWC", 144, 144, 56, 3, 1, 144, CUDNN_TENSOR_NHWC},
    {"3x3, 128 to 128, 28, NHWC", 128, 128, 28, 3, 1, 1, CUDNN_TENSOR_NHWC},
    {"3x3, 128 to 128, 28, half", 128, 128, 28, 3, 1, 1, CUDNN_TENSOR_NCHW, CUDNN_DATA_HALF},
    {"3x3, 128 to 128, 28, double", 128, 128, 28, 3, 1, 1, CUDNN_TENSOR_NCHW, CUDNN_DATA_DOUBLE},
};

constexpr std::size_t workspaceBytes = 256 << 20;

/// Zeros, since our random floats would not all be numbers in another type.
std::shared_ptr<void> zeros(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, bytes));
  check(cudaMemset(memory, 0, bytes));
  return {memory, cudaFree};
}

template <class Handle>
auto made(cudnnStatus_t (*create)(Handle**), cudnnStatus_t (*destroy)(Handle*)) {
  Handle* handle = nullptr;
  check(create(&handle));
  return std::shared_ptr<Handle>(handle, destroy);
}

void timeLayer(cudnnHandle_t handle, const Layer& layer, int batch, void* workspace) {
  const auto& [name, channels, filters, side, taps, stride, groups, format, type] = layer;
  const int places = (side - 1) / stride + 1;
  const bool isDouble = type == CUDNN_DATA_DOUBLE;
  const auto x = made(cudnnCreateTensorDescriptor, cudnnDestroyTensorDescriptor);
  const auto y = made(cudnnCreateTensorDescriptor, cudnnDestroyTensorDescriptor);
  const auto w = made(cudnnCreateFilterDescriptor, cudnnDestroyFilterDescriptor);
  const auto sweep = made(cudnnCreateConvolutionDescriptor, cudnnDestroyConvolutionDescriptor);
  check(cudnnSetTensor4dDescriptor(x.get(), format, type, batch, channels, side, side));
  check(cudnnSetTensor4dDescriptor(y.get(), format, type, batch, filters, places, places));
  check(cudnnSetFilter4dDescriptor(w.get(), type, format, filters, channels / groups, taps, taps));
  check(cudnnSetConvolution2dDescriptor(sweep.get(), taps / 2, taps / 2, stride, stride, 1, 1,
                                        CUDNN_CROSS_CORRELATION,
                                        isDouble ? type : CUDNN_DATA_FLOAT));
  check(cudnnSetConvolutionGroupCount(sweep.get(), groups));
  check(cudnnSetConvolutionMathType(sweep.get(), CUDNN_FMA_MATH));

  const std::size_t weights = std::size_t{1} * filters * (channels / groups) * taps * taps;
  const auto input = std::pair(x.get(), zeros(sizeof(double) * batch * channels * side * side));
  const auto output = std::pair(y.get(), zeros(sizeof(double) * batch * filters * places * places));
  const auto filter = std::pair(w.get(), zeros(sizeof(double) * weights));
  const float narrowOne = 1;
  const double wideOne = 1;
  const double zero = 0;
  const void* one = isDouble ? static_cast<const void*>(&wideOne) : &narrowOne;

  const auto time = [&](const char* pass, auto found, auto find, auto run, const auto& a,
                        const auto& b, const auto& result) {
    int count = 0;
    check(find(handle, a.first, a.second.get(), b.first, b.second.get(), sweep.get(), result.first,
               result.second.get(), 1, &count, &found, workspace, workspaceBytes));

    report(fmt::format("{}, {}, GFLOP/s", name, pass),
           2e-9 * static_cast<double>(weights) * batch * places * places, [&] {
             return run(handle, one, a.first, a.second.get(), b.first, b.second.get(), sweep.get(),
                        found.algo, workspace, workspaceBytes, &zero, result.first,
                        result.second.get());
           });
  };
  time("forward", cudnnConvolutionFwdAlgoPerf_t{}, cudnnFindConvolutionForwardAlgorithmEx,
       cudnnConvolutionForward, input, filter, output);
  time("backward-data", cudnnConvolutionBwdDataAlgoPerf_t{},
       cudnnFindConvolutionBackwardDataAlgorithmEx, cudnnConvolutionBackwardData, filter, output,
       input);
  time("backward-filter", cudnnConvolutionBwdFilterAlgoPerf_t{},
       cudnnFindConvolutionBackwardFilterAlgorithmEx, cudnnConvolutionBackwardFilter, input, output,
       filter);
}

} // namespace

void timeConvolutions(int batch) {
  const auto handle = made(cudnnCreate, cudnnDestroy);
  const auto workspace = zeros(workspaceBytes);
  for (const Layer& layer : layers)
    timeLayer(handle.get(), layer, batch, workspace.get());
}
