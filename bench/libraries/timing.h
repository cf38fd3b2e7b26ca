// What the libraries' benchmarks share.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cuda_runtime_api.h>
#include <fmt/core.h>
#include <functional>
#include <memory>
#include <vector>

inline void check(int status) {
  if (status != 0)
    throw std::runtime_error(fmt::format("a call failed with status {}", status));
}

inline std::shared_ptr<float> numbers(std::size_t count) {
  std::vector<float> values(count);
  for (std::size_t index = 0; index < count; ++index)
    values[index] = static_cast<float>(index * 2654435761U % 2048) / 1024 - 1;
  void* memory = nullptr;
  check(cudaMalloc(&memory, count * sizeof(float)));
  check(cudaMemcpy(memory, values.data(), count * sizeof(float), cudaMemcpyDefault));
  return {static_cast<float*>(memory), cudaFree};
}

/// Prints `billions` over the time of one call, in the best of five rounds of at least 20 ms.
inline void report(const std::string& name, double billions, const std::function<int()>& call) {
  const auto secondsOf = [&](int calls) {
    const auto start = std::chrono::steady_clock::now();
    for (int done = 0; done < calls; ++done)
      check(call());
    check(cudaDeviceSynchronize());
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / calls;
  };
  secondsOf(1);
  const int calls = 1 + static_cast<int>(0.02 / secondsOf(1));
  double best = HUGE_VAL;
  for (int round = 0; round < 5; ++round)
    best = std::min(best, secondsOf(calls));
  fmt::print("{{\"name\": \"{}\", \"rate\": {}}}\n", name, billions / best);
  std::fflush(stdout);
}

void timeConvolutions(int batch);
