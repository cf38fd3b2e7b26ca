// Checks the arguments of a pass over a recurrent network, and runs it. Both of cuDNN's interfaces
// to RNNs come here.
#pragma once

#include "api/cudnn/recurrent/descriptors.h"

namespace cudaway::api::cudnn {

struct Space {
  const void* data = nullptr;
  std::size_t bytes = 0;
};

/// A hidden or cell state. Its descriptor counts only where there is data.
struct State {
  cudnnTensorDescriptor_t layout;
  const void* data;
};

/// What enters or leaves a pass.
struct Side {
  const void* sequences;
  State hidden;
  State cell;
};

struct Pass {
  cudnnHandle_t handle;
  const RnnDescriptor& rnn;
  const RnnDataDescriptor& x;
  const RnnDataDescriptor& y;
  Space weights; ///< Or their gradients.
  Space workspace;
  Space reserve = {};

  void forward(bool isTraining, const Side& input, const Side& output) const;
  void backwardData(const Side& ofOutput, const Side& ofInput) const;
  void backwardWeights(bool isAdded) const;
};

/// The workspace of training also serves inference.
recurrent::SpaceSizes spaceSizesOf(const RnnDescriptor& rnn, const RnnDataDescriptor& x,
                                   bool isTraining);

} // namespace cudaway::api::cudnn
