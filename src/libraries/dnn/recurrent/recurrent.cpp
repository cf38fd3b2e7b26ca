#include "libraries/dnn/recurrent/recurrent.h"

#include "libraries/blas/blas.h"
#include "libraries/dnn/recurrent/storage.h"

#include <algorithm>

namespace cudaway::libraries::dnn::recurrent {
namespace {

using blas::multiply;

const void* addressOf(const Matrix& bias) {
  return bias.isEmpty() ? nullptr : bias.start();
}

bool dropsInputOf(const Problem& problem, Size layer) {
  return problem.isTraining && layer > 0 && problem.network.dropout.probability > 0;
}

/// One direction of one layer.
class Lane {
public:
  Lane(Stream& stream, const Network& network, const Storage& storage, const Matrix& allWeights,
       Size number)
      : stream_(stream), network_(network), storage_(storage),
        weights_(network.weightsOf(number, allWeights)), number_(number),
        layer_(number / network.directions) {}

  void forward(bool isTraining) const {
    const Matrix input = storage_.inputOf(layer_);
    const Matrix gates = storage_.recordOf(number_).gates;
    if (weights_.input.isEmpty())
      for (Size gate = 0; gate < network_.gateCount(); ++gate)
        blas::copy(stream_, input, network_.rowsOfGate(gate, gates));
    else
      multiply(stream_, {one, weights_.input, input, zero, gates});

    const Matrix output = storage_.shareOf(number_, storage_.inputOf(layer_ + 1));
    for (const Columns step : storage_.stepsOf(number_))
      stepForward(step, step.of(output), isTraining);
  }

  void backwardData() const {
    const Matrix ofOutput = storage_.shareOf(number_, storage_.inputGradientOf(layer_ + 1));
    std::vector<Columns> steps = storage_.stepsOf(number_);
    std::ranges::reverse(steps);
    for (const Columns step : steps)
      stepBackward(step, step.of(ofOutput));

    const Matrix terms = storage_.gradientsOf(number_).inputTerms;
    const Matrix ofInput = storage_.inputGradientOf(layer_);
    const Scalar earlier = number_ % network_.directions == 0 ? zero : one;
    if (weights_.input.isEmpty())
      for (Size gate = 0; gate < network_.gateCount(); ++gate)
        blas::add(stream_, {one, network_.rowsOfGate(gate, terms), gate == 0 ? earlier : one,
                            ofInput, ofInput});
    else
      multiply(stream_, {one, weights_.input.transposed(), terms, earlier, ofInput});
  }

  /// Here the lane's weights are their gradients.
  void backwardWeights(const Scalar& earlier) const {
    const Record record = storage_.recordOf(number_);
    const auto [inputTerms, recurrentTerms, projected] = storage_.gradientsOf(number_);
    const Matrix ones = Matrix::ones(inputTerms.columns.count);
    const auto sum = [&](const Matrix& gradients, const Matrix& factors, const Matrix& result) {
      multiply(stream_, {one, gradients, factors, earlier, result});
    };
    sum(inputTerms, storage_.inputOf(layer_).transposed(), weights_.input);
    sum(recurrentTerms, record.hiddenBefore.transposed(), weights_.recurrent);
    sum(projected, record.unprojected.transposed(), weights_.projection);
    sum(inputTerms, ones, weights_.inputBias);
    sum(recurrentTerms, ones, weights_.recurrentBias);
  }

private:
  template <class Step>
  void launchCells(std::string_view kernel, const Step& step) const {
    const Matrix& hidden = step.cells.hidden;
    launch(stream_, {"dnn_cells", kernel, hidden.type},
           shapeOfUnits(network_.hiddenSize, hidden.columns.count), step);
  }

  void stepForward(Columns step, const Matrix& output, bool isTraining) const {
    const Cells cells = storage_.cellsOf(number_, step);
    const Matrix terms = storage_.temporary(network_.gateRows(), step);
    multiply(stream_, {one, weights_.recurrent, cells.hidden, zero, terms});
    launchCells("stepForward",
                ForwardStep{cells, terms, addressOf(weights_.inputBias),
                            addressOf(weights_.recurrentBias),
                            cells.isProjected ? cells.record.unprojected : output, isTraining});
    if (cells.isProjected) {
      multiply(stream_, {one, weights_.projection, cells.record.unprojected, zero, cells.hidden});
      blas::copy(stream_, cells.hidden, output);
    }
  }

  void stepBackward(Columns step, Matrix ofOutput) const {
    const Cells cells = storage_.cellsOf(number_, step);
    const RecordedGradients all = storage_.gradientsOf(number_);
    const RecordedGradients gradients{step.of(all.inputTerms), step.of(all.recurrentTerms),
                                      step.of(all.projected)};
    if (cells.isProjected) {
      blas::add(stream_, {one, ofOutput, one, cells.hidden, gradients.projected});
      ofOutput = storage_.temporary(network_.hiddenSize, step);
      multiply(stream_,
               {one, weights_.projection.transposed(), gradients.projected, zero, ofOutput});
    }
    launchCells("stepBackward", BackwardStep{cells, ofOutput, gradients});
    // Part of a GRU's state passes the gates by, and the kernel has left that part's gradient.
    multiply(stream_, {one, weights_.recurrent.transposed(), gradients.recurrentTerms,
                       network_.cell == Cell::Gru ? one : zero, cells.hidden});
  }

  Stream& stream_;
  const Network& network_;
  const Storage& storage_;
  Weights weights_;
  Size number_;
  Size layer_;
};

} // namespace

SpaceSizes spaceSizesOf(const Problem& problem) {
  return Storage(problem).sizes();
}

void forward(Stream& stream, const Problem& problem, const void* weights, const Flow& flow) {
  const Network& network = problem.network;
  const Storage storage(problem);
  const Matrix all = storage.begin(stream, flow, storage.inputOf(0), weights);
  for (Size layer = 0; layer < network.layers; ++layer) {
    if (dropsInputOf(problem, layer))
      drawMask(stream, storage.maskingOf(layer, storage.inputOf(layer)));
    for (Size direction = 0; direction < network.directions; ++direction)
      Lane(stream, network, storage, all, layer * network.directions + direction)
          .forward(problem.isTraining);
  }
  storage.end(stream, flow, storage.inputOf(network.layers));
}

void backwardData(Stream& stream, const Problem& problem, const void* weights, const Flow& flow) {
  const Network& network = problem.network;
  const Storage storage(problem);
  const Matrix all = storage.begin(stream, flow, storage.inputGradientOf(network.layers), weights);
  for (Size layer = network.layers - 1; layer >= 0; --layer) {
    for (Size direction = 0; direction < network.directions; ++direction)
      Lane(stream, network, storage, all, layer * network.directions + direction).backwardData();
    if (dropsInputOf(problem, layer))
      applyMask(stream, storage.maskingOf(layer, storage.inputGradientOf(layer)));
  }
  storage.end(stream, flow, storage.inputGradientOf(0));
}

void backwardWeights(Stream& stream, const Problem& problem, void* gradients, bool isAdded) {
  const Network& network = problem.network;
  const Storage storage(problem);
  const Matrix result = network.weightsAt(gradients);
  const Matrix& wide = storage.wideWeights();
  const Scalar earlier = isAdded ? one : zero;
  for (Size lane = 0; lane < network.lanes(); ++lane)
    Lane(stream, network, storage, wide.isEmpty() ? result : wide, lane)
        .backwardWeights(wide.isEmpty() ? earlier : zero);
  if (!wide.isEmpty())
    blas::add(stream, {one, wide, earlier, result, result});
}

} // namespace cudaway::libraries::dnn::recurrent
