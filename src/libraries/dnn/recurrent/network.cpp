#include "libraries/dnn/recurrent/network.h"

#include "support/error.h"

#include <algorithm>

namespace cudaway::libraries::dnn::recurrent {
namespace {

Size inputColumns(const Network& network, Size lane) {
  if (lane >= network.directions)
    return network.outputSize();
  return network.skipsInput ? 0 : network.inputSize;
}

Size projectionRows(const Network& network) {
  return network.isProjected() ? network.projectedSize : 0;
}

/// Of the matrices of the lanes before `lane`.
template <class Number>
Number elementsBefore(const Network& network, Size lane) {
  const auto ofLane = [&](Size model) {
    return Number(network.gateRows()) * (inputColumns(network, model) + network.projectedSize) +
           Number(projectionRows(network)) * network.hiddenSize;
  };
  const Size ofFirstLayer = std::min(lane, network.directions);
  return ofFirstLayer * ofLane(0) + (lane - ofFirstLayer) * ofLane(network.directions);
}

Size biasesOfLane(const Network& network) {
  return network.gateRows() * (Size{network.hasInputBias} + Size{network.hasRecurrentBias});
}

} // namespace

Size Network::gateCount() const {
  return cell == Cell::Lstm ? 4 : cell == Cell::Gru ? 3 : 1;
}

Matrix Network::rowsOfGate(Size gate, const Matrix& matrix) const {
  return matrix.isEmpty() ? matrix
                          : matrix.block(gate * hiddenSize, 0, hiddenSize, matrix.columns.count);
}

Size Network::weightCount() const {
  if (elementsBefore<__int128>(*this, lanes()) > Size{1} << 52)
    fail(Status::NotSupported, "{} layers of {} units have more weights than any device can hold",
         layers, hiddenSize);
  return elementsBefore<Size>(*this, lanes()) + lanes() * biasesOfLane(*this);
}

Matrix Network::weightsAt(const void* address) const {
  return Matrix::vector(address, type, weightCount());
}

Weights Network::weightsOf(Size lane, const Matrix& all) const {
  Size offset = elementsBefore<Size>(*this, lane);
  const auto next = [&](Size rows, Size columns) {
    const Matrix matrix{all.data, all.type, {rows, columns}, {columns, 1}, offset};
    offset += rows * columns;
    return matrix;
  };
  Weights weights;
  weights.input = next(gateRows(), inputColumns(*this, lane));
  weights.recurrent = next(gateRows(), projectedSize);
  weights.projection = next(projectionRows(*this), hiddenSize);
  offset = elementsBefore<Size>(*this, lanes()) + lane * biasesOfLane(*this);
  weights.inputBias = next(hasInputBias ? gateRows() : 0, 1);
  weights.recurrentBias = next(hasRecurrentBias ? gateRows() : 0, 1);
  return weights;
}

} // namespace cudaway::libraries::dnn::recurrent
