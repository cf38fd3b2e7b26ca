#include "libraries/dnn/recurrent/storage.h"

#include "libraries/blas/blas.h"
#include "libraries/dnn/arena.h"
#include "libraries/dnn/upload.h"

#include <algorithm>
#include <numeric>

namespace cudaway::libraries::dnn::recurrent {
namespace {

std::vector<Size> startsOf(const Batch& batch) {
  std::vector<Size> endings(batch.steps + 1);
  for (const int length : batch.lengths)
    ++endings[length];
  std::vector<Size> starts{0};
  auto running = static_cast<Size>(batch.lengths.size());
  for (Size step = 0; step < batch.steps; ++step) {
    running -= endings[step];
    starts.push_back(starts.back() + running);
  }
  return starts;
}

std::vector<Size> longestFirst(const std::vector<int>& lengths) {
  std::vector<Size> order(lengths.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](Size index) { return std::pair(-lengths[index], index); });
  return order;
}

Matrix memberOf(Matrix batch, Size index) {
  batch.offset += index * batch.batchStep;
  batch.batchStep = 0;
  return batch;
}

/// The same memory, for columns that may be shorter.
Matrix refitted(const Matrix& room, Size rows, Size columns) {
  return Matrix::columnMajor(room.start(), room.type, rows, columns, rows);
}

void reorder(Stream& stream, const Reordering& copy) {
  launch(stream, {"dnn_cells", "reorder", copy.inside.type},
         shapeOfUnits(copy.outside.rows.count, copy.outside.columns.count, copy.steps), copy);
}

} // namespace

Shape shapeOfUnits(Size rows, Size columns, Size batches) {
  const abi::Dimensions block{64, static_cast<std::uint32_t>(std::min<Size>(columns, 4)), 1};
  return {gridOf(divideUp(rows, block.x), divideUp(columns, block.y), batches), block};
}

Storage::Storage(const Problem& problem)
    : network_(problem.network), batch_(problem.batch), isTraining_(problem.isTraining),
      starts_(startsOf(batch_)) {
  const Type type = arithmeticOf(network_.type);
  const Size weights = network_.weightCount();
  const Size columns = starts_.back();
  const Size lanes = network_.lanes();
  const Size units = network_.hiddenSize;
  const auto onlyIf = [](bool isNeeded, Size count) { return isNeeded ? count : 0; };

  Arena work(problem.workspace);
  deviceSequences_ = work.take<Size>(batchSize() + batch_.steps + 1);
  deviceStarts_ = deviceSequences_ + batchSize();
  wideWeights_ = work.takeMatrix(type, onlyIf(type != network_.type, weights), 1);
  hidden_ = work.takeMatrix(type, network_.projectedSize, lanes * batchSize());
  cell_ = work.takeMatrix(type, onlyIf(network_.cell == Cell::Lstm, units), lanes * batchSize());
  temporary_ = work.takeMatrix(type, network_.gateRows(), batchSize());
  passing_ = work.takeMatrix(type, std::max(network_.inputSize, network_.outputSize()), columns, 2);

  // Inference has one record, which each lane uses in turn.
  Arena reserve(problem.reserve);
  const auto recorded = [&](Size rows) {
    return isTraining_ ? reserve.takeMatrix(type, rows, columns, lanes)
                       : memberOf(work.takeMatrix(type, rows, columns), 0);
  };
  records_.gates = recorded(network_.gateRows());
  records_.unprojected = recorded(onlyIf(network_.isProjected(), units));
  if (isTraining_) {
    records_.extra = recorded(onlyIf(network_.gateCount() > 1, units));
    records_.hiddenBefore = recorded(network_.projectedSize);
    gradients_.inputTerms = recorded(network_.gateRows());
    gradients_.recurrentTerms =
        network_.cell == Cell::Gru ? recorded(network_.gateRows()) : gradients_.inputTerms;
    gradients_.projected = recorded(onlyIf(network_.isProjected(), network_.projectedSize));
    firstInput_ = reserve.takeMatrix(type, network_.inputSize, columns);
    laterInputs_ = reserve.takeMatrix(type, network_.outputSize(), columns, network_.layers - 1);
    masks_ = reserve.takeMatrix(Type::Int32, maskWordsFor(laterInputs_.batchStep), 1,
                                network_.layers - 1);
  }
  sizes_ = {work.bytes(), onlyIf(isTraining_, reserve.bytes())};
}

std::vector<Columns> Storage::stepsOf(Size lane) const {
  std::vector<Columns> steps;
  for (Size step = 0; starts_[step] < starts_.back(); ++step)
    steps.push_back({starts_[step], starts_[step + 1] - starts_[step]});
  if (lane % network_.directions == 1)
    std::ranges::reverse(steps);
  return steps;
}

Matrix Storage::inputOf(Size layer) const {
  if (!isTraining_ || layer == network_.layers)
    return inputGradientOf(layer);
  return layer == 0 ? memberOf(firstInput_, 0) : memberOf(laterInputs_, layer - 1);
}

Matrix Storage::inputGradientOf(Size layer) const {
  return refitted(memberOf(passing_, layer % 2),
                  layer == 0 ? network_.inputSize : network_.outputSize(), starts_.back());
}

Matrix Storage::shareOf(Size lane, const Matrix& output) const {
  return output.block(lane % network_.directions * network_.projectedSize, 0,
                      network_.projectedSize, output.columns.count);
}

Masking Storage::maskingOf(Size layer, const Matrix& input) const {
  const Tensor flat{input.start(), input.type, 1, {input.rows.count * input.columns.count}, {1}};
  return {network_.dropout, flat, flat, reinterpret_cast<std::uint32_t*>(masks_.start(layer - 1))};
}

Record Storage::recordOf(Size lane) const {
  return {memberOf(records_.gates, lane), memberOf(records_.extra, lane),
          memberOf(records_.hiddenBefore, lane), memberOf(records_.unprojected, lane)};
}

RecordedGradients Storage::gradientsOf(Size lane) const {
  return {memberOf(gradients_.inputTerms, lane), memberOf(gradients_.recurrentTerms, lane),
          memberOf(gradients_.projected, lane)};
}

Cells Storage::cellsOf(Size lane, Columns step) const {
  const auto [gates, extra, hiddenBefore, unprojected] = recordOf(lane);
  const Columns state{lane * batchSize(), step.count};
  return {network_.cell,
          network_.hiddenSize,
          network_.clipping,
          network_.isProjected(),
          {step.of(gates), step.of(extra), step.of(hiddenBefore), step.of(unprojected)},
          state.of(hidden_),
          state.of(cell_)};
}

Matrix Storage::temporary(Size rows, Columns step) const {
  return refitted(temporary_, rows, step.count);
}

Reordering Storage::ofSequences(const void* outside, const Matrix& inside) const {
  const Size width = inside.rows.count;
  const bool isBySequence = batch_.layout == Layout::PaddedSequences;
  Matrix step = Matrix::columnMajor(outside, network_.type, width, batchSize(),
                                    isBySequence ? batch_.steps * width : width);
  step.batchStep = isBySequence ? width : batchSize() * width;
  return {step,
          inside,
          deviceSequences_,
          deviceStarts_,
          batch_.steps,
          false,
          batch_.layout == Layout::Packed};
}

Reordering Storage::ofStates(const void* outside, const Matrix& inside) const {
  const Size width = inside.rows.count;
  Matrix lane = Matrix::columnMajor(outside, network_.type, width, batchSize(), width);
  lane.batchStep = batchSize() * width;
  return {lane, inside, deviceSequences_, deviceStarts_, network_.lanes(), true};
}

Matrix Storage::begin(Stream& stream, const Flow& flow, const Matrix& input,
                      const void* weights) const {
  std::vector<Size> tables = longestFirst(batch_.lengths);
  tables.insert(tables.end(), starts_.begin(), starts_.end());
  upload(stream, deviceSequences_, tables.data(),
         static_cast<Size>(std::span(tables).size_bytes()));

  reorder(stream, ofSequences(flow.input, input));
  for (const auto& [states, inside] :
       {std::pair(flow.initial.hidden, hidden_), std::pair(flow.initial.cell, cell_)}) {
    if (states != nullptr)
      reorder(stream, ofStates(states, inside));
    else if (!inside.isEmpty())
      clear(stream, inside.data, inside.batchStep * bytesOf(inside.type));
  }
  if (wideWeights_.isEmpty())
    return network_.weightsAt(weights);
  blas::copy(stream, network_.weightsAt(weights), wideWeights_);
  return wideWeights_;
}

void Storage::end(Stream& stream, const Flow& flow, const Matrix& output) const {
  const auto send = [&](Reordering copy) {
    copy.isOutward = true;
    copy.padding = flow.padding;
    if (copy.outside.data != nullptr)
      reorder(stream, copy);
  };
  send(ofSequences(flow.output, output));
  send(ofStates(flow.final.hidden, hidden_));
  send(ofStates(flow.final.cell, cell_));
}

} // namespace cudaway::libraries::dnn::recurrent
