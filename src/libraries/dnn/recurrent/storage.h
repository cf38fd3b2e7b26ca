// Divides the workspace and the reserve of a recurrent network, and moves the program's data in and
// out of them.
#pragma once

#include "libraries/dnn/recurrent/recurrent.h"

namespace cudaway::libraries::dnn::recurrent {

/// Some neighbouring columns: the sequences of a step, or of a lane's state.
struct Columns {
  Size first;
  Size count;

  [[nodiscard]] Matrix of(const Matrix& matrix) const {
    return matrix.block(0, first, matrix.rows.count, count);
  }
};

/// For a kernel that calls `forUnits`.
Shape shapeOfUnits(Size rows, Size columns, Size batches = 1);

class Storage {
public:
  explicit Storage(const Problem& problem);

  [[nodiscard]] SpaceSizes sizes() const { return sizes_; }
  /// Each step at which a sequence is running, in the order that a lane's forward pass takes them.
  [[nodiscard]] std::vector<Columns> stepsOf(Size lane) const;

  /// With `layer` as the number of layers, it is the network's output.
  [[nodiscard]] Matrix inputOf(Size layer) const;
  [[nodiscard]] Matrix inputGradientOf(Size layer) const;
  /// A lane's rows of its layer's output.
  [[nodiscard]] Matrix shareOf(Size lane, const Matrix& output) const;
  /// For the input of any layer but the first, or for that input's gradient.
  [[nodiscard]] Masking maskingOf(Size layer, const Matrix& input) const;
  [[nodiscard]] Record recordOf(Size lane) const;
  [[nodiscard]] RecordedGradients gradientsOf(Size lane) const;
  [[nodiscard]] Cells cellsOf(Size lane, Columns step) const;
  /// Room for a result that lasts one step.
  [[nodiscard]] Matrix temporary(Size rows, Columns step) const;
  /// Room for the weights in the type that we compute in. It is empty if that is their own.
  [[nodiscard]] const Matrix& wideWeights() const { return wideWeights_; }

  /// Takes in the input and the initial states. Returns the weights, in the type of the rest.
  Matrix begin(Stream& stream, const Flow& flow, const Matrix& input, const void* weights) const;
  void end(Stream& stream, const Flow& flow, const Matrix& output) const;

private:
  [[nodiscard]] Size batchSize() const { return static_cast<Size>(batch_.lengths.size()); }
  [[nodiscard]] Reordering ofSequences(const void* outside, const Matrix& inside) const;
  [[nodiscard]] Reordering ofStates(const void* outside, const Matrix& inside) const;

  const Network& network_;
  const Batch& batch_;
  bool isTraining_;
  std::vector<Size> starts_; ///< The first column of each step, and then the number of columns.
  SpaceSizes sizes_{};

  Size* deviceSequences_;
  Size* deviceStarts_;
  Matrix wideWeights_;
  Matrix hidden_;
  Matrix cell_;
  Matrix temporary_;
  Matrix passing_; ///< Two, which layers take in turn as their input and output.
  /// Each of these is a batch, with a matrix for each layer or lane.
  Matrix firstInput_;
  Matrix laterInputs_;
  Record records_;
  RecordedGradients gradients_;
  Matrix masks_;
};

} // namespace cudaway::libraries::dnn::recurrent
