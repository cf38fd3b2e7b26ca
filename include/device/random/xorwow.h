// Marsaglia, "Xorshift RNGs", 2003. It jumps by powers of x modulo its characteristic polynomial.
#pragma once

#include "states.h"

namespace cudaway_random {

/// Of degree below 160, over GF(2), or else the generator's own five words.
struct Bits {
  unsigned words[5];
};

CUDAWAY_DEVICE void step(unsigned* words) {
  const unsigned oldest = words[0] ^ words[0] >> 2;
  for (int index = 0; index < 4; ++index)
    words[index] = words[index + 1];
  words[4] ^= words[4] << 4 ^ oldest ^ oldest << 1;
}

CUDAWAY_DEVICE void addIf(unsigned bit, Bits& sum, const Bits& term) {
  for (int index = 0; index < 5; ++index)
    sum.words[index] ^= term.words[index] & -(bit & 1);
}

CUDAWAY_DEVICE unsigned doubled(Bits& bits) {
  const unsigned top = bits.words[4] >> 31;
  for (int index = 4; index >= 0; --index)
    bits.words[index] = bits.words[index] << 1 | (index > 0 ? bits.words[index - 1] >> 31 : 0);
  return top;
}

/// By Horner's rule: `polynomial` of the linear map `next`, applied to `start`.
template <class Map>
CUDAWAY_DEVICE Bits applied(Bits polynomial, Map next, const Bits& start) {
  Bits sum = {};
#pragma nounroll
  for (int bit = 0; bit < 160; ++bit) {
    next(sum);
    addIf(doubled(polynomial), sum, start);
  }
  return sum;
}

CUDAWAY_DEVICE Bits product(const Bits& left, const Bits& right) {
  const Bits characteristic = {
      {0x00060001, 0x08610030, 0x00062121, 0x0F3C0035, 0x00000F0E}}; // And x^160.
  return applied(left, [&](Bits& sum) { addIf(doubled(sum), sum, characteristic); }, right);
}

/// Moves `state` by `count` jumps, each of which is `power`.
static __device__ __attribute__((noinline, unused)) void
jump(curandStateXORWOW_t* state, Bits power, unsigned long long count) {
  Bits words = {{state->v[0], state->v[1], state->v[2], state->v[3], state->v[4]}};
  for (; count != 0; count >>= 1, power = product(power, power))
    if (count & 1)
      words = applied(power, [](Bits& sum) { step(sum.words); }, words);
  for (int index = 0; index < 5; ++index)
    state->v[index] = words.words[index];
}

constexpr unsigned counterStep = 362437;

} // namespace cudaway_random

CUDAWAY_DEVICE unsigned curand(curandStateXORWOW_t* state) {
  cudaway_random::step(state->v);
  state->d += cudaway_random::counterStep;
  return state->v[4] + state->d;
}

CUDAWAY_DEVICE void skipahead(unsigned long long count, curandStateXORWOW_t* state) {
  cudaway_random::jump(state, {{2}}, count);
  state->d += cudaway_random::counterStep * unsigned(count);
}

/// Sequences are 2^67 numbers apart.
CUDAWAY_DEVICE void skipahead_sequence(unsigned long long count, curandStateXORWOW_t* state) {
  cudaway_random::jump(state, {{0x26294934, 0x77BBC248, 0x1A87DAD0, 0x930052D4, 0x947E6DD2}},
                       count);
}

CUDAWAY_DEVICE void curand_init(unsigned long long seed, unsigned long long sequence,
                                unsigned long long offset, curandStateXORWOW_t* state) {
  const unsigned low = (unsigned(seed) ^ 0xAAD26B49) * 1099087573U;
  const unsigned high = (unsigned(seed >> 32) ^ 0xF7DCEFDD) * 2591861531U;
  *state = {6615241 + low + high,
            {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low},
            {}};
  skipahead_sequence(sequence, state);
  skipahead(offset, state);
}
