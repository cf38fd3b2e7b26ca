// Blocks with more shared memory than an AMD GPU has on its chip.
#include "managed.h"

namespace {

constexpr int mostBytes = 99 << 10;

/// Each thread reads what others wrote, in static and dynamic memory and by a generic address.
__global__ void exchange(unsigned* sums, int words, int isGeneric) {
  extern __shared__ unsigned table[];
  __shared__ unsigned total;
  const unsigned block = blockIdx.x + blockIdx.y * gridDim.x;
  if (threadIdx.x == 0)
    total = 0;
  for (int word = int(threadIdx.x); word < words; word += 997)
    table[words - 1 - word] = block + word;
  __syncthreads();
  const unsigned* source = isGeneric != 0 ? table : sums;
  for (int word = int(blockDim.x - 1 - threadIdx.x); word < words; word += 997)
    atomicAdd(&total, source[words - 1 - word]);
  const int threads = __syncthreads_count(int(__isShared(source + words - 1)));
  if (threadIdx.x == 0)
    sums[block] = total + threads;
}

TEST(LargeShared, BlocksThatRunAtOnceEachHaveTheirOwn) {
  constexpr int blocks = 36;
  ASSERT_EQ(
      cudaFuncSetAttribute(exchange, cudaFuncAttributeMaxDynamicSharedMemorySize, mostBytes - 1024),
      cudaSuccess);
  for (const int bytes : {60 << 10, 64 << 10, mostBytes - 1024})
    for (const int threads : {40, 640}) {
      const int words = bytes / 4;
      const Managed<unsigned> memory(blocks);
      exchange<<<dim3(blocks / 2, 2), threads, bytes>>>(memory.get(), words, 1);
      const std::vector<unsigned> sums = memory.result();
      for (unsigned block = 0; block < blocks; ++block) {
        unsigned expected = threads;
        for (int word = 0; word < words; ++word)
          expected += word % 997 < threads ? block + word : 0;
        ASSERT_EQ(sums[block], expected) << bytes << " bytes, " << threads << " threads";
      }
      int resident = 0;
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, exchange, threads, bytes);
      EXPECT_EQ(resident, 1);
    }
}

TEST(LargeShared, MoreThanTheCapabilityHasIsRefused) {
  EXPECT_EQ(cudaFuncSetAttribute(exchange, cudaFuncAttributeMaxDynamicSharedMemorySize, mostBytes),
            cudaErrorInvalidValue);
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidValue);
}

} // namespace
