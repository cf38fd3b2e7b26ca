#include "api/cudnn/recurrent/passes.h"

#include <algorithm>

namespace cudaway::api::cudnn {
namespace {

void expectData(const char* name, const RnnDataDescriptor& data, int type, Size width) {
  expect(data.width > 0, "the descriptor of {} was never set", name);
  expect(data.type == type, "{} has data type {}, and the RNN has {}", name, data.type, type);
  expect(data.width == width, "{} has vectors of {}, and the RNN needs {}", name, data.width,
         width);
}

recurrent::Problem problemOf(const RnnDescriptor& rnn, const RnnDataDescriptor& x,
                             bool isTraining) {
  const recurrent::Network network = rnn.network();
  expectData("x", x, rnn.type, network.inputSize);
  expect(!network.skipsInput || network.inputSize == network.hiddenSize,
         "to skip the input's matrix, its size of {} must be the hidden size, {}",
         network.inputSize, network.hiddenSize);
  return {network, x.batch, isTraining};
}

recurrent::Problem problemOf(const Pass& pass, bool isTraining) {
  recurrent::Problem problem = problemOf(pass.rnn, pass.x, isTraining);
  recurrent::Network& network = problem.network;
  expectData("y", pass.y, pass.rnn.type, network.outputSize());
  expect(pass.x.batch == pass.y.batch, "x and y differ in their layout or their lengths");
  const recurrent::Batch& batch = problem.batch;
  expect(pass.rnn.flags == CUDNN_RNN_PADDED_IO_ENABLED ||
             batch.layout == recurrent::Layout::Packed ||
             std::ranges::min(batch.lengths) == batch.steps,
         "sequences with padding need CUDNN_RNN_PADDED_IO_ENABLED");

  const recurrent::SpaceSizes sizes = recurrent::spaceSizesOf(problem);
  expectSpace("weight space", pass.weights.data, pass.weights.bytes, weightBytesOf(network));
  expectSpace("workspace", pass.workspace.data, pass.workspace.bytes, sizes.workspace);
  expectSpace("reserve space", pass.reserve.data, pass.reserve.bytes, sizes.reserve);
  problem.workspace = const_cast<void*>(pass.workspace.data);
  problem.reserve = const_cast<void*>(pass.reserve.data);
  if (isTraining && network.layers > 1 && pass.rnn.dropout != nullptr)
    network.dropout = pass.rnn.dropout->forDrawing();
  return problem;
}

const void* checkedState(const recurrent::Problem& problem, const State& state, Size width) {
  if (state.data == nullptr)
    return nullptr;
  const dnn::Tensor tensor = tensorAt(state.layout);
  const Size extents[] = {problem.network.lanes(), std::ssize(problem.batch.lengths), width};
  Size count = 1;
  bool fits = tensor.rank >= 3 && tensor.type == problem.network.type;
  for (int axis = 2; axis >= 0; count *= extents[axis--])
    fits = fits && tensor.extents[axis] == extents[axis] &&
           (extents[axis] == 1 || tensor.strides[axis] == count);
  expect(fits && tensor.elementCount() == count,
         "a state is {}, and must be a packed {}x{}x{} of the RNN's type", shapeOf(tensor),
         extents[0], extents[1], width);
  return state.data;
}

recurrent::Flow flowOf(const recurrent::Problem& problem, const Side& input, const Side& output,
                       double padding) {
  expect(input.sequences != nullptr && output.sequences != nullptr, "the sequences' data is null");
  const recurrent::Network& network = problem.network;
  const auto statesOf = [&](const Side& side) {
    const bool hasCell = network.cell == recurrent::Cell::Lstm;
    return recurrent::States{checkedState(problem, side.hidden, network.projectedSize),
                             hasCell ? checkedState(problem, side.cell, network.hiddenSize)
                                     : nullptr};
  };
  return {input.sequences, statesOf(input), output.sequences, statesOf(output), padding};
}

bool asksForTraining(int mode) {
  return choiceOf(mode, CUDNN_FWD_MODE_TRAINING, "a forward mode") == CUDNN_FWD_MODE_TRAINING;
}

Pass passOf(cudnnHandle_t handle, const void* rnn, const void* x, const void* y, Space weights,
            Space workspace, Space reserve) {
  return {handle,
          descriptorAt<RnnDescriptor>(rnn),
          descriptorAt<RnnDataDescriptor>(x),
          descriptorAt<RnnDataDescriptor>(y),
          weights,
          workspace,
          reserve};
}

void getSpaceBytes(cudnnHandle_t /*handle*/, const void* rnn, int mode, const void* x,
                   std::size_t* workspace, std::size_t* reserve) {
  const recurrent::SpaceSizes sizes = spaceSizesOf(
      descriptorAt<RnnDescriptor>(rnn), descriptorAt<RnnDataDescriptor>(x), asksForTraining(mode));
  outIfWanted(workspace, sizes.workspace);
  outIfWanted(reserve, sizes.reserve);
}

// The lengths on the device repeat those in the descriptors, and NVIDIA's ignores them too. The
// backward passes find x, y, hx and cx in the reserve, as the forward pass had them.

void runForward(cudnnHandle_t handle, const void* rnn, int mode, const int* /*deviceLengths*/,
                const void* xLayout, const void* x, const void* yLayout, void* y,
                cudnnTensorDescriptor_t h, const void* hx, void* hy, cudnnTensorDescriptor_t c,
                const void* cx, void* cy, std::size_t weightBytes, const void* weights,
                std::size_t workspaceBytes, void* workspace, std::size_t reserveBytes,
                void* reserve) {
  passOf(handle, rnn, xLayout, yLayout, {weights, weightBytes}, {workspace, workspaceBytes},
         {reserve, reserveBytes})
      .forward(asksForTraining(mode), {x, {h, hx}, {c, cx}}, {y, {h, hy}, {c, cy}});
}

void runBackwardData(cudnnHandle_t handle, const void* rnn, const int* /*deviceLengths*/,
                     const void* yLayout, const void* /*y*/, const void* dy, const void* xLayout,
                     void* dx, cudnnTensorDescriptor_t h, const void* /*hx*/, const void* dhy,
                     void* dhx, cudnnTensorDescriptor_t c, const void* /*cx*/, const void* dcy,
                     void* dcx, std::size_t weightBytes, const void* weights,
                     std::size_t workspaceBytes, void* workspace, std::size_t reserveBytes,
                     void* reserve) {
  passOf(handle, rnn, xLayout, yLayout, {weights, weightBytes}, {workspace, workspaceBytes},
         {reserve, reserveBytes})
      .backwardData({dy, {h, dhy}, {c, dcy}}, {dx, {h, dhx}, {c, dcx}});
}

void runBackwardWeights(cudnnHandle_t handle, const void* rnn, int mode,
                        const int* /*deviceLengths*/, const void* xLayout, const void* /*x*/,
                        const void* /*h*/, const void* /*hx*/, const void* yLayout,
                        const void* /*y*/, std::size_t weightBytes, void* gradients,
                        std::size_t workspaceBytes, void* workspace, std::size_t reserveBytes,
                        void* reserve) {
  passOf(handle, rnn, xLayout, yLayout, {gradients, weightBytes}, {workspace, workspaceBytes},
         {reserve, reserveBytes})
      .backwardWeights(choiceOf(mode, CUDNN_WGRAD_MODE_SET, "a gradient mode") ==
                       CUDNN_WGRAD_MODE_ADD);
}

} // namespace

void Pass::forward(bool isTraining, const Side& input, const Side& output) const {
  const recurrent::Problem problem = problemOf(*this, isTraining);
  recurrent::forward(*streamOf(handle), problem, weights.data,
                     flowOf(problem, input, output, y.padding()));
}

void Pass::backwardData(const Side& ofOutput, const Side& ofInput) const {
  const recurrent::Problem problem = problemOf(*this, true);
  recurrent::backwardData(*streamOf(handle), problem, weights.data,
                          flowOf(problem, ofOutput, ofInput, x.padding()));
}

void Pass::backwardWeights(bool isAdded) const {
  recurrent::backwardWeights(*streamOf(handle), problemOf(*this, true),
                             const_cast<void*>(weights.data), isAdded);
}

recurrent::SpaceSizes spaceSizesOf(const RnnDescriptor& rnn, const RnnDataDescriptor& x,
                                   bool isTraining) {
  const recurrent::SpaceSizes own = recurrent::spaceSizesOf(problemOf(rnn, x, isTraining));
  const Size ofInference = recurrent::spaceSizesOf(problemOf(rnn, x, false)).workspace;
  return {std::max(own.workspace, ofInference), own.reserve};
}

#include "api/cudnn/symbols_sequences.def"

} // namespace cudaway::api::cudnn
