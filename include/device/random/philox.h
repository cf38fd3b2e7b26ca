// Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3", 2011.
#pragma once

#include "states.h"

CUDAWAY_DEVICE uint4 curand_Philox4x32_10(uint4 block, uint2 key) {
  for (int round = 0; round < 10; ++round, key.x += 0x9E3779B9, key.y += 0xBB67AE85) {
    const unsigned long long first = 0xD2511F53ULL * block.x, second = 0xCD9E8D57ULL * block.z;
    block = {unsigned(second >> 32) ^ block.y ^ key.x, unsigned(second),
             unsigned(first >> 32) ^ block.w ^ key.y, unsigned(first)};
  }
  return block;
}

namespace cudaway_random {

CUDAWAY_DEVICE void advance(curandStatePhilox4_32_10_t* state, unsigned long long sequences,
                            unsigned long long blocks) {
  uint4& counter = state->ctr;
  const unsigned long long low = (1ULL * counter.y << 32 | counter.x) + blocks;
  const unsigned long long high = (1ULL * counter.w << 32 | counter.z) + sequences + (low < blocks);
  counter = {unsigned(low), unsigned(low >> 32), unsigned(high), unsigned(high >> 32)};
  state->output = curand_Philox4x32_10(counter, state->key);
}

} // namespace cudaway_random

CUDAWAY_DEVICE unsigned curand(curandStatePhilox4_32_10_t* state) {
  const uint4 words = state->output;
  const unsigned index = state->taken;
  state->taken = (index + 1) % 4;
  if (index == 3)
    cudaway_random::advance(state, 0, 1);
  return index == 0 ? words.x : index == 1 ? words.y : index == 2 ? words.z : words.w;
}

CUDAWAY_DEVICE uint4 curand4(curandStatePhilox4_32_10_t* state) {
  uint4 words = state->output;
  cudaway_random::advance(state, 0, 1);
  uint4 next = state->output;
  for (unsigned index = 0; index < state->taken; ++index) {
    words = {words.y, words.z, words.w, next.x};
    next = {next.y, next.z, next.w, 0};
  }
  return words;
}

CUDAWAY_DEVICE void skipahead(unsigned long long count, curandStatePhilox4_32_10_t* state) {
  const unsigned taken = state->taken + count % 4;
  state->taken = taken % 4;
  cudaway_random::advance(state, 0, count / 4 + taken / 4);
}

CUDAWAY_DEVICE void skipahead_sequence(unsigned long long count,
                                       curandStatePhilox4_32_10_t* state) {
  cudaway_random::advance(state, count, 0);
}

CUDAWAY_DEVICE void curand_init(unsigned long long seed, unsigned long long sequence,
                                unsigned long long offset, curandStatePhilox4_32_10_t* state) {
  *state = {{}, {}, {unsigned(seed), unsigned(seed >> 32)}, unsigned(offset % 4), {}};
  cudaway_random::advance(state, sequence, offset / 4);
}
