#pragma once

#include "dnn/networks.h"

namespace cudaway::tests {

/// A dropout descriptor with its state.
struct Dropout {
  explicit Dropout(float probability, unsigned long long seed = 1) : probability(probability) {
    std::size_t bytes = 0;
    cudnnDropoutGetStatesSize(dnnHandle(), &bytes);
    state = Space(bytes);
    reseed(seed);
  }

  void reseed(unsigned long long seed) const {
    ASSERT_OK(cudnnSetDropoutDescriptor(descriptor, dnnHandle(), probability, state.memory,
                                        state.bytes, seed));
  }

  float probability;
  DESCRIPTOR(Dropout) descriptor;
  Space state;
};

/// Captures the work that `work` gives to cuDNN, and returns a function that runs it again.
inline std::function<void()> captured(const std::function<void()>& work) {
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t runnable = nullptr;
  cudaDeviceSynchronize();
  cudnnSetStream(dnnHandle(), cudaStreamPerThread);
  EXPECT_EQ(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal), cudaSuccess);
  work();
  EXPECT_EQ(cudaStreamEndCapture(cudaStreamPerThread, &graph), cudaSuccess);
  cudnnSetStream(dnnHandle(), nullptr);
  EXPECT_EQ(cudaGraphInstantiate(&runnable, graph, 0), cudaSuccess);
  cudaGraphDestroy(graph);
  return [owner = std::shared_ptr<CUgraphExec_st>(runnable, cudaGraphExecDestroy)] {
    EXPECT_EQ(cudaGraphLaunch(owner.get(), nullptr), cudaSuccess);
  };
}

} // namespace cudaway::tests
