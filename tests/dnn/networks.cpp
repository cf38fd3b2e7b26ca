#include "dnn/networks.h"

#include "dnn/tape.h"

#include <numeric>

namespace cudaway::tests {
namespace {

using Values = std::vector<Value>;

int bytesOfElement(cudnnDataType_t type) {
  return type == CUDNN_DATA_DOUBLE ? 8 : type == CUDNN_DATA_FLOAT ? 4 : 2;
}

Tensor sequencesOf(const NetworkShape& shape, int width) {
  return {shape.type, {shape.steps * shape.batchSize(), width}};
}

Tensor statesOf(const NetworkShape& shape, int width) {
  return {shape.type, {shape.layers * shape.directions, shape.batchSize(), width}};
}

Values partOf(const Values& values, int index, int width) {
  const auto start = values.begin() + std::ptrdiff_t{index} * width;
  return {start, start + width};
}

/// One sequence at a time, and one gate at a time.
class Reference {
public:
  Reference(const Network& network, Tape& tape)
      : weights(tape(network.weights.values)), network_(network), tape_(tape) {}

  void step(int pseudoLayer, const Values& x, Values& h, Values& c) {
    const NetworkShape& shape = network_.shape;
    Values next;
    for (int unit = 0; unit < shape.hiddenSize; ++unit) {
      const auto input = [&](int gate) { return affine(pseudoLayer, gate, unit, x); };
      const auto state = [&](int gate) {
        return affine(pseudoLayer, shape.gates() + gate, unit, h);
      };
      const auto gate = [&](int number) {
        return inverseOf(tape_(1) + expOf(tape_(0) - input(number) - state(number)));
      };
      if (shape.cell == CUDNN_LSTM) {
        c[unit] = gate(1) * clipped(c[unit]) + gate(0) * tanhOf(input(2) + state(2));
        next.push_back(gate(3) * tanhOf(clipped(c[unit])));
      } else if (shape.cell == CUDNN_GRU) {
        next.push_back((tape_(1) - gate(1)) * tanhOf(input(2) + gate(0) * state(2)) +
                       gate(1) * h[unit]);
      } else {
        const Value sum = input(0) + state(0);
        next.push_back(shape.cell == CUDNN_RNN_TANH ? tanhOf(sum) : clampOf(sum, 0, INFINITY));
      }
    }
    for (int unit = 0; unit < shape.stateSize(); ++unit)
      h[unit] = shape.projection == 0 ? next[unit] : affine(pseudoLayer, 8, unit, next);
  }

  Values weights;

private:
  /// The manual does not say where clipping applies. These places are those of NVIDIA's 9.19.
  [[nodiscard]] Value clipped(Value cell) const {
    const double bound = network_.shape.clip;
    return bound == 0 ? cell : clampOf(cell, -bound / 2, bound);
  }

  Value affine(int pseudoLayer, int part, int row, const Values& vector) {
    const std::ptrdiff_t matrix = network_.offsetOf(pseudoLayer, part, false);
    const std::ptrdiff_t bias = network_.offsetOf(pseudoLayer, part, true);
    Value sum = bias < 0 ? tape_(0) : weights[bias + row];
    if (matrix < 0)
      return sum + vector[row];
    for (std::size_t column = 0; column < vector.size(); ++column)
      sum = sum + weights[matrix + row * vector.size() + column] * vector[column];
    return sum;
  }

  const Network& network_;
  Tape& tape_;
};

} // namespace

Space::Space(std::size_t bytes) : bytes(bytes) {
  EXPECT_EQ(cudaMalloc(&memory, bytes + 1), cudaSuccess);
  owner.reset(memory, cudaFree);
  cudaMemset(memory, 0xFF, bytes);
}

int NetworkShape::placeOf(int step, int sequence) const {
  if (layout == CUDNN_RNN_DATA_LAYOUT_BATCH_MAJOR_UNPACKED)
    return sequence * steps + step;
  if (layout == CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_UNPACKED)
    return step * batchSize() + sequence;
  return std::accumulate(lengths.begin(), lengths.end(), sequence,
                         [&](int sum, int length) { return sum + std::min(length, step); });
}

Network::Network(const NetworkShape& shape)
    : shape(shape), weights(shape.type, {describe(), 1, 1}), dw(shape.type, weights.extents),
      x(sequencesOf(shape, shape.inputSize)), dx(shape.type, x.extents),
      y(sequencesOf(shape, shape.directions * shape.stateSize())), dy(shape.type, y.extents),
      hx(statesOf(shape, shape.stateSize())), dhx(shape.type, hx.extents),
      hy(shape.type, hx.extents), dhy(shape.type, hx.extents),
      cx(statesOf(shape, shape.hiddenSize)), dcx(shape.type, cx.extents),
      cy(shape.type, cx.extents), dcy(shape.type, cx.extents) {
  // Larger weights would magnify each rounding from step to step.
  weights.transform([&](double weight) { return weight / std::sqrt(shape.hiddenSize); });
  Tensor fill(shape.type, {1, 1});
  fill.transform([&](double) { return shape.padding.value_or(0); });
  double hostFill = 0;
  cudaMemcpy(&hostFill, fill.data(), bytesOfElement(shape.type), cudaMemcpyDeviceToHost);
  for (const auto& [layout, data] : {std::pair(xLayout, &x), std::pair(yLayout, &y)})
    EXPECT_EQ(cudnnSetRNNDataDescriptor(layout, shape.type, shape.layout, shape.steps,
                                        shape.batchSize(), data->extents[1], shape.lengths.data(),
                                        shape.padding ? &hostFill : nullptr),
              CUDNN_STATUS_SUCCESS);
  std::size_t bytes[3] = {};
  EXPECT_EQ(cudnnGetRNNTempSpaceSizes(dnnHandle(), descriptor, CUDNN_FWD_MODE_INFERENCE, xLayout,
                                      &bytes[0], &bytes[2]),
            CUDNN_STATUS_SUCCESS);
  EXPECT_EQ(bytes[2], 0U);
  cudnnGetRNNTempSpaceSizes(dnnHandle(), descriptor, CUDNN_FWD_MODE_TRAINING, xLayout, &bytes[1],
                            &bytes[2]);
  workspace = Space(std::max(bytes[0], bytes[1]));
  reserve = Space(bytes[2]);
}

int Network::describe() {
  const bool isNarrow = bytesOfElement(shape.type) == 2;
  EXPECT_EQ(cudnnSetRNNDescriptor_v8(
                descriptor, CUDNN_RNN_ALGO_STANDARD, shape.cell, shape.biases,
                shape.directions == 2 ? CUDNN_BIDIRECTIONAL : CUDNN_UNIDIRECTIONAL, shape.input,
                shape.type, isNarrow ? CUDNN_DATA_FLOAT : shape.type,
                isNarrow ? CUDNN_DEFAULT_MATH : CUDNN_FMA_MATH, shape.inputSize, shape.hiddenSize,
                shape.stateSize(), shape.layers, shape.dropout, shape.flags),
            CUDNN_STATUS_SUCCESS);
  if (shape.clip != 0)
    cudnnRNNSetClip_v9(descriptor, CUDNN_RNN_CLIP_MINMAX, -shape.clip / 2, shape.clip);
  cudnnGetRNNWeightSpaceSize(dnnHandle(), descriptor, &weightBytes);
  return static_cast<int>(weightBytes) / bytesOfElement(shape.type);
}

void* Network::stateData(const Tensor& state) const {
  return shape.hasStates ? state.data() : nullptr;
}

cudnnStatus_t Network::forward(cudnnForwardMode_t mode) {
  const bool isTraining = mode == CUDNN_FWD_MODE_TRAINING;
  return cudnnRNNForward(dnnHandle(), descriptor, mode, nullptr, xLayout, x.data(), yLayout,
                         y.data(), hx.descriptor, stateData(hx), stateData(hy), cx.descriptor,
                         stateData(cx), stateData(cy), weightBytes, weights.data(), workspace.bytes,
                         workspace.memory, isTraining ? reserve.bytes : 0,
                         isTraining ? reserve.memory : nullptr);
}

cudnnStatus_t Network::backwardData() {
  return cudnnRNNBackwardData_v8(dnnHandle(), descriptor, nullptr, yLayout, y.data(), dy.data(),
                                 xLayout, dx.data(), hx.descriptor, stateData(hx), stateData(dhy),
                                 stateData(dhx), cx.descriptor, stateData(cx), stateData(dcy),
                                 stateData(dcx), weightBytes, weights.data(), workspace.bytes,
                                 workspace.memory, reserve.bytes, reserve.memory);
}

cudnnStatus_t Network::backwardWeights(cudnnWgradMode_t mode) {
  return cudnnRNNBackwardWeights_v8(dnnHandle(), descriptor, mode, nullptr, xLayout, x.data(),
                                    hx.descriptor, stateData(hx), yLayout, y.data(), weightBytes,
                                    dw.data(), workspace.bytes, workspace.memory, reserve.bytes,
                                    reserve.memory);
}

std::ptrdiff_t Network::offsetOf(int pseudoLayer, int part, bool isBias) const {
  const DESCRIPTOR(Tensor) unread;
  void* starts[2] = {};
  EXPECT_EQ(cudnnGetRNNWeightParams(dnnHandle(), descriptor, pseudoLayer, weightBytes,
                                    weights.data(), part, unread, &starts[0], unread, &starts[1]),
            CUDNN_STATUS_SUCCESS);
  const char* start = static_cast<char*>(starts[isBias ? 1 : 0]);
  return start == nullptr
             ? -1
             : (start - static_cast<char*>(weights.data())) / bytesOfElement(shape.type);
}

void Network::expectReference() {
  Tape tape;
  Reference reference(*this, tape);
  const auto initial = [&](const Tensor& state) {
    return tape(shape.hasStates ? state.values : std::vector<double>(state.values.size()));
  };
  const Values inputs = tape(x.values);
  const Values hiddens = initial(hx);
  const Values cells = initial(cx);
  const bool hasCells = shape.hasStates && shape.cell == CUDNN_LSTM;
  Value loss = tape(0);
  const auto emit = [&](const Values& results, int place, Tensor& output, const Tensor& gradient) {
    for (std::size_t unit = 0; unit < results.size(); ++unit) {
      const std::size_t index = place * results.size() + unit;
      output.values[index] = results[unit].number;
      loss = loss + results[unit] * tape(gradient.values[index]);
    }
  };

  for (int sequence = 0; sequence < shape.batchSize(); ++sequence) {
    const int length = shape.lengths[sequence];
    std::vector<Values> below(length);
    for (int step = 0; step < length; ++step)
      below[step] = partOf(inputs, shape.placeOf(step, sequence), shape.inputSize);
    for (int layer = 0; layer < shape.layers; ++layer) {
      std::vector<Values> above(length);
      for (int direction = 0; direction < shape.directions; ++direction) {
        const int pseudoLayer = layer * shape.directions + direction;
        const int place = pseudoLayer * shape.batchSize() + sequence;
        Values h = partOf(hiddens, place, shape.stateSize());
        Values c = partOf(cells, place, shape.hiddenSize);
        for (int done = 0; done < length; ++done) {
          const int step = direction == 0 ? done : length - 1 - done;
          reference.step(pseudoLayer, below[step], h, c);
          above[step].insert(above[step].end(), h.begin(), h.end());
        }
        if (shape.hasStates)
          emit(h, place, hy, dhy);
        if (hasCells)
          emit(c, place, cy, dcy);
      }
      below = above;
    }
    for (int step = 0; step < length; ++step)
      emit(below[step], shape.placeOf(step, sequence), y, dy);
  }

  tape.differentiate(loss);
  const auto expectGradient = [&](Tensor& gradient, const Values& values, double beta) {
    for (std::size_t index = 0; index < values.size(); ++index)
      gradient.values[index] = tape.gradientOf(values[index]) + beta * gradient.values[index];
  };
  expectGradient(dw, reference.weights, 1);
  if (shape.hasStates)
    expectGradient(dhx, hiddens, 0);
  if (hasCells)
    expectGradient(dcx, cells, 0);
  const double padding = shape.padding.value_or(0);
  for (Tensor* state : {&hy, &cy, &dhx, &dcx})
    forPositions(state->extents, [&](const Axes& at) {
      if (shape.lengths[at[1]] == 0)
        (*state)[at] = padding;
    });
  forPositions({shape.steps, shape.batchSize()}, [&](const Axes& position) {
    const int place = shape.placeOf(position[0], position[1]);
    const bool isPadding = position[0] >= shape.lengths[position[1]];
    if (isPadding && shape.layout == CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_PACKED)
      return;
    for (int unit = 0; unit < shape.inputSize; ++unit)
      dx[{place, unit}] =
          isPadding ? padding : tape.gradientOf(inputs[place * shape.inputSize + unit]);
    for (int unit = 0; isPadding && unit < y.extents[1]; ++unit)
      y[{place, unit}] = padding;
  });
}

/// NVIDIA's rounds what passes between steps to the narrow type, so there it is 4 such roundings.
double Network::slack() const {
  if (!isNvidiasLibrary() || bytesOfElement(shape.type) > 2)
    return 64;
  return shape.type == CUDNN_DATA_HALF ? 0x1p16 : 0x1p19;
}

void Network::checkForward() const {
  EXPECT_TRUE(y.matches(slack()));
  EXPECT_TRUE(hy.matches(slack()));
  EXPECT_TRUE(cy.matches(slack()));
}

void Network::checkBackward() const {
  EXPECT_TRUE(dx.matches(slack()));
  EXPECT_TRUE(dhx.matches(slack()));
  EXPECT_TRUE(dcx.matches(slack()));
  EXPECT_TRUE(dw.matches(slack()));
}

} // namespace cudaway::tests
