// L'Ecuyer, "Good parameters and implementations for combined multiple recursive random number
// generators", 1999.
#pragma once

#include "states.h"

namespace cudaway_random {

/// Each number is a sum of multiples of the last three, of which the oldest comes first.
template <unsigned long long Modulus, unsigned long long Oldest, unsigned long long Middle,
          unsigned long long Newest>
struct Recurrence {
  struct Three {
    unsigned long long terms[3];
  };

  static __device__ unsigned long long dot(const Three& factors, const Three& last) {
    unsigned long long sum = 0;
    for (int index = 0; index < 3; ++index)
      sum += factors.terms[index] * last.terms[index] % Modulus;
    return sum % Modulus;
  }

  static __device__ Three stepped(const Three& last) {
    return {{last.terms[1], last.terms[2], dot({{Oldest, Middle, Newest}}, last)}};
  }

  /// Of polynomials, modulo the characteristic one.
  static __device__ Three product(const Three& left, const Three& right) {
    Three sum = {};
    for (int power = 2; power >= 0; --power) {
      const Three lower = {{0, sum.terms[0], sum.terms[1]}}, factors = {{Oldest, Middle, Newest}};
      const unsigned long long top = sum.terms[2];
      for (int index = 0; index < 3; ++index)
        sum.terms[index] = dot({{1, top, left.terms[power]}},
                               {{lower.terms[index], factors.terms[index], right.terms[index]}});
    }
    return sum;
  }

  static __device__ unsigned step(unsigned* words) {
    const Three next = stepped({{words[0], words[1], words[2]}});
    for (int index = 0; index < 3; ++index)
      words[index] = unsigned(next.terms[index]);
    return words[2];
  }

  /// By `count` times 2 to the power `shift`.
  static __device__ __attribute__((noinline)) void jump(unsigned* words, unsigned long long count,
                                                        int shift) {
    Three power = {{0, 1, 0}}, whole = {{1, 0, 0}};
    for (; count != 0; power = product(power, power)) {
      if (shift-- > 0)
        continue;
      if (count & 1)
        whole = product(whole, power);
      count >>= 1;
    }
    Three last = {{words[0], words[1], words[2]}};
    for (int index = 0; index < 3; ++index, last = stepped(last))
      words[index] = unsigned(dot(whole, last));
  }
};

constexpr unsigned firstModulus = 4294967087, secondModulus = 4294944443;
using FirstPart = Recurrence<firstModulus, firstModulus - 810728, 1403580, 0>;
using SecondPart = Recurrence<secondModulus, secondModulus - 1370589, 0, 527612>;

/// From 1 to the first modulus.
CUDAWAY_DEVICE unsigned advance(curandStateMRG32k3a_t* state) {
  const unsigned first = FirstPart::step(state->s1), second = SecondPart::step(state->s2);
  return first > second ? first - second : first - second + firstModulus;
}

CUDAWAY_DEVICE void jump(curandStateMRG32k3a_t* state, unsigned long long count, int shift) {
  FirstPart::jump(state->s1, count, shift);
  SecondPart::jump(state->s2, count, shift);
}

} // namespace cudaway_random

CUDAWAY_DEVICE unsigned curand(curandStateMRG32k3a_t* state) {
  return unsigned(cudaway_random::advance(state) * 1.000000048662);
}

CUDAWAY_DEVICE void skipahead(unsigned long long count, curandStateMRG32k3a_t* state) {
  cudaway_random::jump(state, count, 0);
}

CUDAWAY_DEVICE void skipahead_subsequence(unsigned long long count, curandStateMRG32k3a_t* state) {
  cudaway_random::jump(state, count, 76);
}

CUDAWAY_DEVICE void skipahead_sequence(unsigned long long count, curandStateMRG32k3a_t* state) {
  cudaway_random::jump(state, count, 127);
}

CUDAWAY_DEVICE void curand_init(unsigned long long seed, unsigned long long subsequence,
                                unsigned long long offset, curandStateMRG32k3a_t* state) {
  const unsigned halves[] = {unsigned(seed) ^ 0x55555555, unsigned(seed >> 32) ^ 0xAAAAAAAA};
  const auto word = [&](int half, unsigned modulus) {
    return unsigned(12345ULL * (seed == 0 ? 1 : halves[half % 2]) % modulus);
  };
  state->spare = {};
  for (int index = 0; index < 3; ++index) {
    state->s1[index] = word(index, cudaway_random::firstModulus);
    state->s2[index] = word(index + 1, cudaway_random::secondModulus);
  }
  skipahead_subsequence(subsequence, state);
  skipahead(offset, state);
}
