// The work of a recurrent network between its matrix products. A thread has one unit of a sequence.
#include "libraries/common/access.cuh"
#include "libraries/dnn/recurrent/cells.h"

namespace cudaway::libraries::dnn::recurrent {

template <class T>
CUDAWAY_INLINE T sigmoid(T value) {
  return 1 / (1 + exp(-value));
}

template <class T>
CUDAWAY_INLINE T clipped(T value, const Clipping& clipping) {
  if (!clipping.isOn || (clipping.keepsNan && isnan(value)))
    return value;
  return fmin(fmax(value, T(clipping.lowest)), T(clipping.highest));
}

/// The gradient of `value`, from that of its clipped form.
template <class T>
CUDAWAY_INLINE T throughClipping(T gradient, T value, const Clipping& clipping) {
  return clipping.isOn && (value < T(clipping.lowest) || value > T(clipping.highest)) ? T{}
                                                                                      : gradient;
}

/// Finds one unit of one sequence in each matrix of a step.
template <class T>
struct Place {
  Size unit;
  Size units;
  Size column;

  CUDAWAY_INLINE T& operator()(const Matrix& matrix, int gate = 0) const {
    return static_cast<T*>(
        matrix.data)[matrix.offset + column * matrix.columns.step + gate * units + unit];
  }

  [[nodiscard]] CUDAWAY_INLINE T bias(const void* biases, int gate) const {
    return biases == nullptr ? T{} : read<T>(biases, gate * units + unit);
  }
};

/// Calls `visit(row, column)` for this thread's share of a launch by `shapeOfUnits`.
template <class Visit>
CUDAWAY_INLINE void forUnits(Size rows, Size columns, Visit visit) {
  const Size row = Size{blockIdx.x} * blockDim.x + threadIdx.x;
  if (row < rows)
#pragma nounroll
    for (Size column = blockIdx.y * blockDim.y + threadIdx.y; column < columns;
         column += gridDim.y * blockDim.y)
      visit(row, column);
}

template <class T>
CUDAWAY_INLINE T outputOfCell(const ForwardStep& step, const Place<T>& at) {
  const Cells& cells = step.cells;
  const Matrix& gates = cells.record.gates;
  const auto input = [&](int gate) { return at(gates, gate) + at.bias(step.inputBias, gate); };
  const auto recurrent = [&](int gate) {
    return at(step.recurrentTerms, gate) + at.bias(step.recurrentBias, gate);
  };
  const auto sum = [&](int gate) { return input(gate) + recurrent(gate); };

  if (cells.kind == Cell::Lstm) {
    const T admitted = at(gates, 0) = sigmoid(sum(0));
    const T kept = at(gates, 1) = sigmoid(sum(1));
    const T candidate = at(gates, 2) = tanh(sum(2));
    const T shown = at(gates, 3) = sigmoid(sum(3));
    const T before = at(cells.cell);
    if (step.isTraining)
      at(cells.record.extra) = before;
    const T cell = at(cells.cell) = kept * clipped(before, cells.clipping) + admitted * candidate;
    return shown * tanh(clipped(cell, cells.clipping));
  }
  if (cells.kind == Cell::Gru) {
    const T reset = at(gates, 0) = sigmoid(sum(0));
    const T update = at(gates, 1) = sigmoid(sum(1));
    const T remembered = recurrent(2);
    if (step.isTraining)
      at(cells.record.extra) = remembered;
    const T candidate = at(gates, 2) = tanh(input(2) + reset * remembered);
    return (1 - update) * candidate + update * at(cells.hidden);
  }
  const T total = sum(0);
  return at(gates) = cells.kind == Cell::Tanh ? tanh(total) : total < 0 ? T{} : total;
}

template <class T>
CUDAWAY_INLINE void stepForward(const ForwardStep& step) {
  const Cells& cells = step.cells;
  forUnits(cells.units, cells.hidden.columns.count, [&](Size unit, Size column) {
    const Place<T> at{unit, cells.units, column};
    if (step.isTraining && unit < cells.hidden.rows.count)
      at(cells.record.hiddenBefore) = at(cells.hidden);
    const T output = at(step.output) = outputOfCell(step, at);
    if (!cells.isProjected)
      at(cells.hidden) = output;
  });
}

template <class T>
CUDAWAY_INLINE void differentiateLstm(const BackwardStep& step, const Place<T>& at, T gradient) {
  const Cells& cells = step.cells;
  const Matrix &gates = cells.record.gates, &terms = step.gradients.inputTerms;
  const T admitted = at(gates, 0), kept = at(gates, 1), candidate = at(gates, 2),
          shown = at(gates, 3), stored = at(cells.record.extra);
  const T before = clipped(stored, cells.clipping), cell = kept * before + admitted * candidate;
  const T squashed = tanh(clipped(cell, cells.clipping));
  const T ofCell = at(cells.cell) + throughClipping(gradient * shown * (1 - squashed * squashed),
                                                    cell, cells.clipping);
  at(terms, 0) = ofCell * candidate * admitted * (1 - admitted);
  at(terms, 1) = ofCell * before * kept * (1 - kept);
  at(terms, 2) = ofCell * admitted * (1 - candidate * candidate);
  at(terms, 3) = gradient * squashed * shown * (1 - shown);
  at(cells.cell) = throughClipping(ofCell * kept, stored, cells.clipping);
}

template <class T>
CUDAWAY_INLINE void differentiateGru(const BackwardStep& step, const Place<T>& at, T gradient) {
  const Record& record = step.cells.record;
  const Matrix &inputs = step.gradients.inputTerms, &recurrents = step.gradients.recurrentTerms;
  const T reset = at(record.gates, 0), update = at(record.gates, 1),
          candidate = at(record.gates, 2);
  const T ofCandidate = gradient * (1 - update) * (1 - candidate * candidate);
  at(inputs, 0) = at(recurrents, 0) = ofCandidate * at(record.extra) * reset * (1 - reset);
  at(inputs, 1) = at(recurrents, 1) =
      gradient * (at(record.hiddenBefore) - candidate) * update * (1 - update);
  at(inputs, 2) = ofCandidate;
  at(recurrents, 2) = ofCandidate * reset;
  at(step.cells.hidden) = gradient * update;
}

template <class T>
CUDAWAY_INLINE void stepBackward(const BackwardStep& step) {
  const Cells& cells = step.cells;
  forUnits(cells.units, cells.hidden.columns.count, [&](Size unit, Size column) {
    const Place<T> at{unit, cells.units, column};
    const T gradient = at(step.outputGradient) + (cells.isProjected ? T{} : at(cells.hidden));
    if (cells.kind == Cell::Lstm)
      return differentiateLstm(step, at, gradient);
    if (cells.kind == Cell::Gru)
      return differentiateGru(step, at, gradient);
    const T output = at(cells.record.gates);
    const T ofRelu = output > 0 ? gradient : T{};
    at(step.gradients.inputTerms) =
        cells.kind == Cell::Tanh ? gradient * (1 - output * output) : ofRelu;
  });
}

template <class T>
CUDAWAY_INLINE void reorder(const Reordering& copy) {
  const Size width = copy.outside.rows.count, batch = copy.outside.columns.count;
  const Elements<T, Form::Contiguous> inside(copy.inside, 0);
  forBatches(copy.steps, [&](Size step) {
    const Elements<T, Form::Contiguous> outside(copy.outside, copy.isPacked ? 0 : step);
    const Size start = copy.isOfStates ? step * batch : copy.starts[step];
    const Size running = copy.isOfStates ? copy.starts[1] : copy.starts[step + 1] - start;
    forUnits(width, copy.isOutward && !copy.isPacked ? batch : running, [&](Size row, Size column) {
      const Size sequence = copy.isPacked ? start + column : copy.sequences[column];
      if (copy.isOutward)
        outside.set(row, sequence,
                    column < running ? inside(row, start + column) : T(copy.padding));
      else
        inside.set(row, start + column, outside(row, sequence));
    });
  });
}

CUDAWAY_KERNEL(stepForward, Float, 256, ForwardStep, stepForward<float>)
CUDAWAY_KERNEL(stepForward, Double, 256, ForwardStep, stepForward<double>)
CUDAWAY_KERNEL(stepBackward, Float, 256, BackwardStep, stepBackward<float>)
CUDAWAY_KERNEL(stepBackward, Double, 256, BackwardStep, stepBackward<double>)
CUDAWAY_KERNEL(reorder, Float, 256, Reordering, reorder<float>)
CUDAWAY_KERNEL(reorder, Double, 256, Reordering, reorder<double>)

} // namespace cudaway::libraries::dnn::recurrent
