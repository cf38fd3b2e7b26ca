// Recurrent networks: forward, and the gradients of the data and of the weights.
//
// The sequences are sorted by length and packed, so the ones that are running at a step are the
// first columns of that step. Each lane is then one product with all its inputs, and for each step
// one product with the state and one kernel. All of it is in float or double.
#pragma once

#include "libraries/common/work.h"
#include "libraries/dnn/recurrent/network.h"

#include <vector>

namespace cudaway::libraries::dnn::recurrent {

enum class Layout : std::uint8_t {
  PaddedSteps,     ///< Each step holds a vector for every sequence.
  Packed,          ///< Each step holds those that are still running. The longest comes first.
  PaddedSequences, ///< Each sequence holds a vector for every step.
};

/// How a batch of sequences lies in the program's memory.
struct Batch {
  Layout layout = Layout::Packed;
  Size steps = 0; ///< With the padding.
  std::vector<int> lengths;

  friend bool operator==(const Batch&, const Batch&) = default;
};

/// By lane, sequence and unit. A null input is zero, and a null output is not wanted.
struct States {
  const void* hidden = nullptr;
  const void* cell = nullptr;
};

struct Problem {
  Network network;
  Batch batch;
  bool isTraining = false;
  void* workspace = nullptr;
  void* reserve = nullptr; ///< What each pass of training leaves for the next.
};

struct SpaceSizes {
  Size workspace;
  Size reserve;
};

/// In the backward pass these are gradients, so the input is that of the network's output.
struct Flow {
  const void* input;
  States initial;
  const void* output;
  States final;
  double padding; ///< For the output's padding, and for the final states of an empty sequence.
};

SpaceSizes spaceSizesOf(const Problem& problem);
void forward(Stream& stream, const Problem& problem, const void* weights, const Flow& flow);
void backwardData(Stream& stream, const Problem& problem, const void* weights, const Flow& flow);
/// Follows `backwardData`. The gradient is added to what `gradients` holds, or else replaces it.
void backwardWeights(Stream& stream, const Problem& problem, void* gradients, bool isAdded);

} // namespace cudaway::libraries::dnn::recurrent
