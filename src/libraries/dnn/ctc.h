// Connectionist temporal classification: Graves, Fernández, Gomez and Schmidhuber, 2006. Symbol 0
// is the blank. Kernels include this file too.
#pragma once

#include "libraries/dnn/tensor.h"

namespace cudaway::runtime {
class Stream;
}

namespace cudaway::libraries::dnn {

struct CtcLabels {
  const int* symbols; ///< Of one sample after another.
  const int* lengths;
  const int* inputLengths;
};

/// A sample whose labels are out of range costs NaN. One that has too few steps for them costs 0.
struct CtcLoss {
  Tensor scores;    ///< By step, sample and symbol.
  Tensor gradients; ///< With no data where only the costs are wanted.
  void* costs = nullptr;
  CtcLabels labels = {};
  bool areLabelsOnHost = false;
  Size hostLabelCount = 0;      ///< Of all samples.
  Size longestLabel = 0;        ///< Of the samples that have as many steps as labels.
  bool takesSoftmax = false;    ///< Otherwise the scores are probabilities.
  bool skipsImpossible = false; ///< With too few steps, the gradient is left and not cleared.

  [[nodiscard]] constexpr Size steps() const { return scores.extents[0]; }
  [[nodiscard]] constexpr Size samples() const { return scores.extents[1]; }
  [[nodiscard]] constexpr Size symbols() const { return scores.extents[2]; }
  /// A path has a state for each label, and one for a blank on each side of it.
  [[nodiscard]] constexpr Size mostStates() const { return 2 * longestLabel + 1; }
};

/// What the kernels share. Its arrays lie in the workspace.
struct CtcWork {
  enum class Verdict : int { Possible, Impossible, Invalid };
  /// Links the places where a sample has one symbol, so that one thread adds them, in order.
  struct Link {
    int next; ///< Or 0 for none.
    int isFirst;
  };

  CtcLoss loss;
  Size* firstLabels;
  Verdict* verdicts;
  Link* links;
  void* normalizers; ///< For each step of each sample, the logarithm of softmax's divisor.
  /// By sample, step and state: the logarithm of the probability of reaching the state, and then of
  /// going on from it to the end. Neither counts the step's own symbol.
  void* paths[2];
};

Size ctcWorkspaceBytes(const CtcLoss& loss);
void findCtcLoss(runtime::Stream& stream, const CtcLoss& loss, void* workspace);

} // namespace cudaway::libraries::dnn
