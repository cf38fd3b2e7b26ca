// The convolutions of cuDNN's legacy API. One implementation stands behind every algorithm. It is
// deterministic, and takes no workspace from the program.
#include "api/cudnn/convolution_descriptor.h"
#include "libraries/dnn/reduction.h"
#include "libraries/dnn/walks.h"

#include <algorithm>
#include <chrono>

namespace cudaway::api::cudnn {
namespace {

using Operand = dnn::Tensor dnn::Convolution::*;
constexpr Operand input = &dnn::Convolution::input;
constexpr Operand filter = &dnn::Convolution::filter;
constexpr Operand output = &dnn::Convolution::output;

struct Pass {
  /// In the order of the functions' arguments. The last is written.
  Operand operands[3];
  int algorithms;
  int listedAlgorithms; ///< The most that a search returns, in NVIDIA's library.
  void (*run)(Stream&, const dnn::Convolution&, const dnn::Blend&);
};

template <auto Run>
void runBlended(Stream& stream, const dnn::Convolution& problem, const dnn::Blend& blend) {
  Run(stream, problem, {blend});
}

constexpr Pass forward{
    {input, filter, output}, CUDNN_CONVOLUTION_FWD_ALGO_COUNT, 10, runBlended<dnn::convolve>};
constexpr Pass backwardData{{filter, output, input},
                            CUDNN_CONVOLUTION_BWD_DATA_ALGO_COUNT,
                            8,
                            runBlended<dnn::convolveBackwardData>};
constexpr Pass backwardFilter{{input, output, filter},
                              CUDNN_CONVOLUTION_BWD_FILTER_ALGO_COUNT,
                              9,
                              dnn::convolveBackwardFilter};

/// The three passes' structures differ only in the enumeration of their first member.
using Performance = cudnnConvolutionFwdAlgoPerf_t;
using Pointers = std::array<void*, 3>;

void expectTypes(const dnn::Convolution& problem, int computeType) {
  const Type type = problem.input.type;
  expectSupport(problem.filter.type == type, "a convolution's input and filter differ in type");
  const bool isSuited =
      computeType == (type == Type::Double ? CUDNN_DATA_DOUBLE : CUDNN_DATA_FLOAT) ||
      (computeType == CUDNN_DATA_HALF && type == Type::Half);
  expectSupport(isSuited, "these tensors cannot be convolved in data type {}", computeType);
}

dnn::Convolution problemOf(const Pass& pass, const void* convolution, const Pointers& descriptors) {
  dnn::Convolution given;
  for (std::size_t index = 0; index < descriptors.size(); ++index)
    given.*pass.operands[index] =
        pass.operands[index] == filter
            ? filterAt(static_cast<cudnnFilterDescriptor_t>(descriptors[index]))
            : tensorAt(static_cast<cudnnTensorDescriptor_t>(descriptors[index]));
  const auto& descriptor = descriptorAt<ConvolutionDescriptor>(convolution);
  dnn::Convolution problem = descriptor.problemWith(given.input, given.filter);
  expect(dnn::haveSameExtents(given.output, problem.output),
         "the convolution's output is {}, and not {}", shapeOf(problem.output),
         shapeOf(given.output));
  problem.output = given.output;
  expect(problem.filter.extents[0] % problem.groups == 0, "{} filters do not make {} equal groups",
         problem.filter.extents[0], problem.groups);
  expectTypes(problem, descriptor.computeType);
  dnn::check(problem);
  return problem;
}

dnn::Convolution withData(const Pass& pass, dnn::Convolution problem, const Pointers& data) {
  for (std::size_t index = 0; index < data.size(); ++index) {
    expect(data[index] != nullptr, "a convolution's operand is null");
    (problem.*pass.operands[index]).data = data[index];
  }
  return problem;
}

void expectAlgorithm(const Pass& pass, int algorithm) {
  expectSupport(algorithm >= 0 && algorithm < pass.algorithms, "there is no algorithm {}",
                algorithm);
}

/// Algorithm 1 comes first: in each pass, programs know it as general and deterministic.
void listAlgorithms(const Pass& pass, const void* convolution, float milliseconds, int capacity,
                    int* count, Performance* results) {
  expect(results != nullptr, "the list of algorithms is null");
  out(count) = std::clamp(capacity, 0, pass.algorithms);
  const int math = descriptorAt<ConvolutionDescriptor>(convolution).math;
  for (int index = 0; index < *count; ++index)
    results[index] = {static_cast<cudnnConvolutionFwdAlgo_t>(index < 2 ? 1 - index : index),
                      CUDNN_STATUS_SUCCESS,
                      milliseconds,
                      0,
                      CUDNN_DETERMINISTIC,
                      static_cast<cudnnMathType_t>(math),
                      {}};
}

/// Of the second run, since the first may compile.
float millisecondsOf(const Pass& pass, Stream& stream, const dnn::Convolution& problem) {
  std::chrono::duration<float, std::milli> time{};
  for (int run = 0; run < 2; ++run) {
    const auto start = std::chrono::steady_clock::now();
    pass.run(stream, problem, {});
    stream.synchronize();
    time = std::chrono::steady_clock::now() - start;
  }
  return time.count();
}

/// Zeros in the layout of `model`.
class TrialTensor : libraries::Scratch {
public:
  TrialTensor(Stream& stream, const dnn::Tensor& model) : Scratch(stream, bytesOf(model)) {
    libraries::clear(stream, data(), bytesOf(model));
    for (int axis = 0; axis < model.rank; ++axis)
      origin_ += (model.extents[axis] - 1) * std::max<Size>(-model.strides[axis], 0) *
                 libraries::bytesOf(model.type);
  }

  [[nodiscard]] void* origin() const { return static_cast<char*>(data()) + origin_; }

private:
  static Size bytesOf(const dnn::Tensor& model) {
    Size elements = 1;
    for (int axis = 0; axis < model.rank; ++axis)
      elements += (model.extents[axis] - 1) * std::abs(model.strides[axis]);
    return elements * libraries::bytesOf(model.type);
  }

  Size origin_ = 0;
};

template <const Pass& ThePass>
void countAlgorithms(cudnnHandle_t handle, int* count) {
  descriptorAt<Handle>(handle);
  out(count) = ThePass.listedAlgorithms;
}

template <const Pass& ThePass>
void getAlgorithms(cudnnHandle_t handle, void* first, void* second, const void* convolution,
                   void* result, int capacity, int* count, Performance* results) {
  constexpr float untimed = -1;
  descriptorAt<Handle>(handle);
  problemOf(ThePass, convolution, {first, second, result});
  listAlgorithms(ThePass, convolution, untimed, capacity, count, results);
}

template <const Pass& ThePass>
void findAlgorithmsWith(cudnnHandle_t handle, void* first, void* firstData, void* second,
                        void* secondData, const void* convolution, void* result, void* resultData,
                        int capacity, int* count, Performance* results, void* /*workspace*/,
                        std::size_t /*workspaceBytes*/) {
  const dnn::Convolution problem =
      withData(ThePass, problemOf(ThePass, convolution, {first, second, result}),
               {firstData, secondData, resultData});
  expect(capacity > 0, "there is no room for an algorithm");
  listAlgorithms(ThePass, convolution, millisecondsOf(ThePass, *streamOf(handle), problem),
                 capacity, count, results);
}

template <const Pass& ThePass>
void findAlgorithms(cudnnHandle_t handle, void* first, void* second, const void* convolution,
                    void* result, int capacity, int* count, Performance* results) {
  const std::shared_ptr<Stream> stream = streamOf(handle);
  const dnn::Convolution problem = problemOf(ThePass, convolution, {first, second, result});
  const auto trial = [&](int index) {
    return TrialTensor(*stream, problem.*ThePass.operands[index]);
  };
  findAlgorithmsWith<ThePass>(handle, first, trial(0).origin(), second, trial(1).origin(),
                              convolution, result, trial(2).origin(), capacity, count, results,
                              nullptr, 0);
}

template <const Pass& ThePass>
void getWorkspaceBytes(cudnnHandle_t handle, void* first, void* second, const void* convolution,
                       void* result, int algorithm, std::size_t* bytes) {
  descriptorAt<Handle>(handle);
  problemOf(ThePass, convolution, {first, second, result});
  expectAlgorithm(ThePass, algorithm);
  out(bytes) = 0;
}

template <const Pass& ThePass>
void compute(cudnnHandle_t handle, const void* alpha, void* first, void* firstData, void* second,
             void* secondData, const void* convolution, int algorithm, void* /*workspace*/,
             std::size_t /*workspaceBytes*/, const void* beta, void* result, void* resultData) {
  const dnn::Convolution problem =
      withData(ThePass, problemOf(ThePass, convolution, {first, second, result}),
               {firstData, secondData, resultData});
  expectAlgorithm(ThePass, algorithm);
  ThePass.run(*streamOf(handle), problem, blendAt(alpha, beta, problem.output.type));
}

dnn::Rectifier rectifierAt(const void* handle) {
  const auto& activation = descriptorAt<ActivationDescriptor>(handle);
  if (activation.mode == CUDNN_ACTIVATION_IDENTITY)
    return {};
  expectSupport(activation.mode == CUDNN_ACTIVATION_RELU,
                "only ReLU and the identity are fused with a convolution");
  return {.lower = 0, .keepsNan = activation.nans == CUDNN_PROPAGATE_NAN};
}

bool isBiasOf(const dnn::Tensor& tensor, const dnn::Tensor& bias) {
  return bias.rank == tensor.rank && bias.extents[1] == tensor.extents[1] &&
         bias.elementCount() == bias.extents[1];
}

void computeFused(cudnnHandle_t handle, const void* alpha, void* x, void* xData, void* w,
                  void* wData, const void* convolution, int algorithm, void* /*workspace*/,
                  std::size_t /*workspaceBytes*/, const void* beta, cudnnTensorDescriptor_t z,
                  const void* zData, cudnnTensorDescriptor_t bias, const void* biasData,
                  const void* activation, void* y, void* yData) {
  const dnn::Convolution problem =
      withData(forward, problemOf(forward, convolution, {x, w, y}), {xData, wData, yData});
  expectAlgorithm(forward, algorithm);
  const dnn::ConvolutionTail tail{blendAt(alpha, beta, problem.output.type), tensorAt(z, zData),
                                  tensorAt(bias, biasData), rectifierAt(activation)};
  expect(tail.bias.rank == problem.output.rank, "a bias must have the output's rank");
  if (!dnn::haveSameExtents(tail.residual, problem.output) || !isBiasOf(problem.output, tail.bias))
    refuse(CUDNN_STATUS_NOT_SUPPORTED_SHAPE,
           "a residual of {} and a bias of {} do not suit an output of {}", shapeOf(tail.residual),
           shapeOf(tail.bias), shapeOf(problem.output));
  dnn::convolve(*streamOf(handle), problem, tail);
}

void computeBiasGradient(cudnnHandle_t handle, const void* alpha, cudnnTensorDescriptor_t dy,
                         const void* dyData, const void* beta, cudnnTensorDescriptor_t db,
                         void* dbData) {
  const dnn::Tensor gradient = tensorAt(dy, dyData);
  const dnn::Tensor bias = tensorAt(db, dbData);
  expect(isBiasOf(gradient, bias), "{} is not the shape of a bias for {}", shapeOf(bias),
         shapeOf(gradient));
  expect(bias.type == gradient.type, "a bias and its output differ in type");
  dnn::reduce(*streamOf(handle),
              dnn::Reduction{dnn::Reducer::Sum, gradient, bias, blendAt(alpha, beta, bias.type)});
}

void unfold(cudnnHandle_t handle, cudnnTensorDescriptor_t x, const void* xData,
            cudnnFilterDescriptor_t w, const void* convolution, void* matrix) {
  dnn::Convolution problem =
      descriptorAt<ConvolutionDescriptor>(convolution).problemWith(tensorAt(x, xData), filterAt(w));
  expect(matrix != nullptr, "the matrix is null");
  expectSupport(problem.spatialRank() == 2 && problem.groups == 1,
                "only images of two dimensions and one group are unfolded");
  problem.output.type = problem.input.type;
  dnn::unfold(*streamOf(handle), problem, matrix);
}

} // namespace

#include "api/cudnn/symbols_convolution.def"

} // namespace cudaway::api::cudnn
