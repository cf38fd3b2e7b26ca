// What the kernels of a recurrent network are given. Each matrix has a column for a sequence.
#pragma once

#include "libraries/common/matrix.h"

namespace cudaway::libraries::dnn::recurrent {

/// The gates of an LSTM are input, forget, candidate and output. Those of a GRU are reset, update
/// and candidate.
enum class Cell : std::uint8_t { Relu, Tanh, Lstm, Gru };

/// Bounds for an LSTM's cell state. As in cuDNN, they apply where it is used, and not where it is
/// stored.
struct Clipping {
  bool isOn = false;
  bool keepsNan = false;
  double lowest = 0;
  double highest = 0;
};

/// What one direction of one layer computes at each step, and keeps for the backward pass.
struct Record {
  Matrix gates; ///< The product with the input at first, and then the gates' values.
  /// An LSTM's cell state before the step, or the recurrent term of a GRU's candidate.
  Matrix extra;
  Matrix hiddenBefore;
  Matrix unprojected; ///< The output of an LSTM's cells, where a projection follows.
};

/// What the backward pass of one direction of one layer keeps for the weights' gradient.
struct RecordedGradients {
  Matrix inputTerms;
  Matrix recurrentTerms; ///< Only a GRU's differ from those of the input terms.
  Matrix projected;
};

struct Cells {
  Cell kind;
  Size units;
  Clipping clipping;
  bool isProjected;
  Record record;
  Matrix hidden; ///< The running state or its gradient, updated in place.
  Matrix cell;
};

struct ForwardStep {
  Cells cells;
  Matrix recurrentTerms;
  const void* inputBias; ///< Each may be null.
  const void* recurrentBias;
  Matrix output;
  bool isTraining;
};

struct BackwardStep {
  Cells cells;
  Matrix outputGradient;
  RecordedGradients gradients;
};

/// A copy between the program's array and ours, where the longest sequence comes first.
struct Reordering {
  Matrix outside;        ///< One step, and `batchStep` leads to the next.
  Matrix inside;         ///< Each step in turn, without padding.
  const Size* sequences; ///< For each of our columns in a step, the program's.
  const Size* starts;    ///< Our first column of each step.
  Size steps;
  bool isOfStates = false; ///< Each lane stands for a step, with every sequence that is not empty.
  bool isPacked = false;   ///< The program's steps start where ours do.
  double padding = 0;

  bool isOutward = false;
};

} // namespace cudaway::libraries::dnn::recurrent
