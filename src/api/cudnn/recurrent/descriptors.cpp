#include "api/cudnn/recurrent/descriptors.h"

#include <algorithm>
#include <cstring>

namespace cudaway::api::cudnn {
namespace {

/// NVIDIA's limit, which also bounds the time that one call takes to put its work in the stream.
constexpr int mostSteps = 65535;

void setNetwork(const void* descriptor, int algorithm, int cell, int biases, int directions,
                int input, int type, int arithmetic, int math, int inputSize, int hiddenSize,
                int projectedSize, int layers, const void* dropout, unsigned flags) {
  descriptorAt<RnnDescriptor>(descriptor) =
      RnnDescriptor{algorithm,          cell, biases,    directions, input,         type,
                    arithmetic,         math, inputSize, hiddenSize, projectedSize, layers,
                    dropoutAt(dropout), flags}
          .checked();
}

void getNetwork(const void* descriptor, int* algorithm, int* cell, int* biases, int* directions,
                int* input, int* type, int* arithmetic, int* math, int* inputSize, int* hiddenSize,
                int* projectedSize, int* layers, void** dropout, unsigned* flags) {
  const auto& rnn = descriptorAt<RnnDescriptor>(descriptor);
  outIfWanted(algorithm, rnn.algorithm);
  outIfWanted(cell, rnn.cell);
  outIfWanted(biases, rnn.biases);
  outIfWanted(directions, rnn.directions);
  outIfWanted(input, rnn.input);
  outIfWanted(type, rnn.type);
  outIfWanted(arithmetic, rnn.arithmetic);
  outIfWanted(math, rnn.math);
  outIfWanted(inputSize, rnn.inputSize);
  outIfWanted(hiddenSize, rnn.hiddenSize);
  outIfWanted(projectedSize, rnn.projectedSize);
  outIfWanted(layers, rnn.layers);
  outIfWanted(dropout, rnn.dropout.get());
  outIfWanted(flags, rnn.flags);
}

void setClippingBounds(const void* descriptor, int mode, double lowest, double highest) {
  setClipping(descriptor, mode, CUDNN_PROPAGATE_NAN, lowest, highest);
}

void getClippingBounds(const void* descriptor, int* mode, double* lowest, double* highest) {
  getClipping(descriptor, mode, nullptr, lowest, highest);
}

/// NVIDIA's compiles a kernel for one size of batch here. Our kernels take any size.
void prepareForBatch(cudnnHandle_t /*handle*/, const void* descriptor, int batchSize) {
  descriptorAt<RnnDescriptor>(descriptor);
  expect(batchSize > 0, "a batch has {} sequences", batchSize);
}

void getWeightBytes(cudnnHandle_t /*handle*/, const void* descriptor, std::size_t* bytes) {
  out(bytes) = weightBytesOf(descriptorAt<RnnDescriptor>(descriptor).network());
}

void getWeights(cudnnHandle_t /*handle*/, const void* descriptor, int lane, std::size_t weightBytes,
                const void* weights, int part, const void* matrixLayout, void** matrix,
                const void* biasLayout, void** bias) {
  const auto& rnn = descriptorAt<RnnDescriptor>(descriptor);
  const WeightPart found = weightPartOf(rnn.network(), lane, weightBytes, weights, part);
  if (matrixLayout != nullptr || matrix != nullptr)
    describe(found.matrix, rnn.type, descriptorAt<TensorDescriptor>(matrixLayout), matrix);
  if (biasLayout != nullptr || bias != nullptr)
    describe(found.bias, rnn.type, descriptorAt<TensorDescriptor>(biasLayout), bias);
}

void setData(const void* descriptor, int type, int layout, int steps, int batchSize, int width,
             const int* lengths, const void* padding) {
  const Type element = realStorageOf(type);
  expect(steps > 0 && batchSize > 0 && width > 0 && lengths != nullptr,
         "sequences need lengths, and positive sizes: {} steps, {} sequences and a width of {}",
         steps, batchSize, width);
  expectSupport(steps <= mostSteps, "sequences have {} steps, and the limit is {}", steps,
                mostSteps);
  // Our layouts have cuDNN's numbers.
  RnnDataDescriptor data{type,
                         {choiceOf(layout, recurrent::Layout::PaddedSequences, "a layout"),
                          steps,
                          {lengths, lengths + batchSize}},
                         width};
  for (const int length : data.batch.lengths)
    expect(length >= 0 && length <= steps, "a sequence has {} of {} steps", length, steps);
  expect(data.batch.layout != recurrent::Layout::Packed ||
             (lengths[0] == steps && std::ranges::is_sorted(data.batch.lengths, std::greater{})),
         "packed sequences must be sorted, and the first must have all {} steps", steps);
  if (padding != nullptr)
    std::memcpy(data.paddingBytes.data(), padding, libraries::bytesOf(element));
  descriptorAt<RnnDataDescriptor>(descriptor) = std::move(data);
}

void getData(const void* descriptor, int* type, int* layout, int* steps, int* batchSize, int* width,
             int capacity, int* lengths, void* padding) {
  const auto& data = descriptorAt<RnnDataDescriptor>(descriptor);
  const auto count = static_cast<int>(data.batch.lengths.size());
  expect(capacity <= 0 || lengths != nullptr, "the array for the lengths is null");
  out(type) = data.type;
  out(layout) = static_cast<int>(data.batch.layout);
  out(steps) = static_cast<int>(data.batch.steps);
  out(batchSize) = count;
  out(width) = data.width;
  for (int index = 0; index < capacity; ++index)
    lengths[index] = index < count ? data.batch.lengths[index] : 0;
  if (padding != nullptr)
    std::memcpy(padding, data.paddingBytes.data(), libraries::bytesOf(realStorageOf(data.type)));
}

} // namespace

const RnnDescriptor& RnnDescriptor::checked() const {
  choiceOf(algorithm, CUDNN_RNN_ALGO_PERSIST_STATIC_SMALL_H, "an RNN algorithm");
  choiceOf(cell, CUDNN_GRU, "a kind of cell");
  choiceOf(biases, CUDNN_RNN_SINGLE_REC_BIAS, "a bias mode");
  choiceOf(directions, CUDNN_BIDIRECTIONAL, "a direction mode");
  choiceOf(input, CUDNN_SKIP_INPUT, "an input mode");
  choiceOf(math, CUDNN_FMA_MATH, "a math type");
  expect(flags <= CUDNN_RNN_PADDED_IO_ENABLED, "{} is not a set of RNN flags", flags);
  expect(inputSize > 0 && hiddenSize > 0 && projectedSize > 0 && layers > 0,
         "an RNN's sizes must be positive: input {}, hidden {}, projection {}, layers {}",
         inputSize, hiddenSize, projectedSize, layers);
  expectSupport(projectedSize == hiddenSize || (cell == CUDNN_LSTM && projectedSize < hiddenSize),
                "only an LSTM has a projection, and it must be below the hidden size");
  expectSupport(realStorageOf(arithmetic) == libraries::arithmeticOf(realStorageOf(type)) ||
                    (arithmetic == CUDNN_DATA_HALF && type == CUDNN_DATA_HALF),
                "an RNN of data type {} cannot compute in type {}", type, arithmetic);
  return *this;
}

recurrent::Network RnnDescriptor::network() const {
  expect(layers > 0, "the RNN descriptor was never set");
  // Our cells have cuDNN's numbers.
  return {.cell = static_cast<recurrent::Cell>(cell),
          .type = realStorageOf(type),
          .inputSize = inputSize,
          .hiddenSize = hiddenSize,
          .projectedSize = projectedSize,
          .layers = layers,
          .directions = directions == CUDNN_BIDIRECTIONAL ? 2 : 1,
          .hasInputBias = biases == CUDNN_RNN_DOUBLE_BIAS || biases == CUDNN_RNN_SINGLE_INP_BIAS,
          .hasRecurrentBias =
              biases == CUDNN_RNN_DOUBLE_BIAS || biases == CUDNN_RNN_SINGLE_REC_BIAS,
          .skipsInput = input == CUDNN_SKIP_INPUT,
          .clipping = clipping,
          .dropout = {}};
}

std::shared_ptr<DropoutDescriptor> dropoutAt(const void* handle) {
  if (handle != nullptr)
    descriptorAt<DropoutDescriptor>(handle);
  return handles<DropoutDescriptor>().find(handle);
}

void setClipping(const void* descriptor, int mode, int nans, double lowest, double highest) {
  expect(lowest <= highest, "the bounds for clipping, {} and {}, are out of order", lowest,
         highest);
  descriptorAt<RnnDescriptor>(descriptor).clipping = {
      choiceOf(mode, CUDNN_RNN_CLIP_MINMAX, "a clipping mode") == CUDNN_RNN_CLIP_MINMAX,
      choiceOf(nans, CUDNN_PROPAGATE_NAN, "a rule for NaNs") == CUDNN_PROPAGATE_NAN, lowest,
      highest};
}

void getClipping(const void* descriptor, int* mode, int* nans, double* lowest, double* highest) {
  const recurrent::Clipping& clipping = descriptorAt<RnnDescriptor>(descriptor).clipping;
  outIfWanted(mode, clipping.isOn ? CUDNN_RNN_CLIP_MINMAX : CUDNN_RNN_CLIP_NONE);
  outIfWanted(nans, clipping.keepsNan ? CUDNN_PROPAGATE_NAN : CUDNN_NOT_PROPAGATE_NAN);
  outIfWanted(lowest, clipping.lowest);
  outIfWanted(highest, clipping.highest);
}

Size weightBytesOf(const recurrent::Network& network) {
  return network.weightCount() * libraries::bytesOf(network.type);
}

WeightPart weightPartOf(const recurrent::Network& network, int lane, std::size_t weightBytes,
                        const void* weights, int part) {
  const Size gates = network.gateCount();
  expect(lane >= 0 && lane < network.lanes(), "there is no pseudo-layer {}", lane);
  expect(part >= 0 && part <= 2 * gates, "there is no linear layer {}", part);
  // A program may give null, to learn the offsets.
  expect(std::cmp_greater_equal(weightBytes, weightBytesOf(network)),
         "the weight space has {} bytes, and needs {}", weightBytes, weightBytesOf(network));
  const recurrent::Weights all = network.weightsOf(lane, network.weightsAt(weights));
  if (part == 2 * gates)
    return {all.projection, {.rows = {0}}};
  if (part < gates)
    return {network.rowsOfGate(part, all.input), network.rowsOfGate(part, all.inputBias)};
  return {network.rowsOfGate(part - gates, all.recurrent),
          network.rowsOfGate(part - gates, all.recurrentBias)};
}

void describe(const Matrix& weights, int type, TensorDescriptor& layout, void** address) {
  out(address) = weights.isEmpty() ? nullptr : weights.start();
  layout = {};
  const int extents[] = {1, static_cast<int>(weights.rows.count),
                         static_cast<int>(weights.columns.count)};
  if (!weights.isEmpty())
    layout.setPacked(CUDNN_TENSOR_NCHW, type, 3, extents);
}

#include "api/cudnn/symbols_recurrent_descriptors.def"

} // namespace cudaway::api::cudnn
