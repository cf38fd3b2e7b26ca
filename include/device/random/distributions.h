// Uniform numbers lie above 0, and up to 1. Normal ones are Box and Muller's.
#pragma once

#include "mrg32k3a.h"
#include "philox.h"
#include "xorwow.h"

namespace cudaway_random {

using Spare = cudawaySpareNormals;

constexpr double turn = 6.283185307179586;

CUDAWAY_DEVICE float floatOf(unsigned word) {
  return word * 0x1p-32F + 0x1p-33F;
}

template <class State>
CUDAWAY_DEVICE double fineUniform(State* state) {
  const unsigned low = curand(state);
  return (low ^ 1ULL * curand(state) << 21) * 0x1p-53 + 0x1p-54;
}

CUDAWAY_DEVICE double fineUniform(curandStateMRG32k3a_t* state) {
  return advance(state) * 2.3283065498378288e-10;
}

template <class Pair, class Real>
CUDAWAY_DEVICE Pair normalsOf(Real first, Real second) {
  const Real radius = sqrt(-2 * log(first)), angle = Real(turn) * second;
  return {radius * sin(angle), radius * cos(angle)};
}

template <class Real, class Draw>
CUDAWAY_DEVICE Real oneOfPair(Spare::Kind wanted, Spare::Kind& held, Real& spare, Draw draw) {
  held = held == wanted ? Spare::None : wanted;
  if (held == Spare::None)
    return spare;
  const auto pair = draw();
  spare = pair.y;
  return pair.x;
}

} // namespace cudaway_random

#define CUDAWAY_ANY_STATE                                                                          \
  template <class State>                                                                           \
  CUDAWAY_DEVICE

CUDAWAY_ANY_STATE float curand_uniform(State* state) {
  return cudaway_random::floatOf(curand(state));
}

CUDAWAY_DEVICE float curand_uniform(curandStateMRG32k3a_t* state) {
  return float(cudaway_random::fineUniform(state));
}

CUDAWAY_ANY_STATE double curand_uniform_double(State* state) {
  return cudaway_random::fineUniform(state);
}

CUDAWAY_DEVICE double curand_uniform_double(curandStatePhilox4_32_10_t* state) {
  return (curand(state) + 1.0) * 0x1p-32;
}

CUDAWAY_ANY_STATE float2 curand_normal2(State* state) {
  const float first = curand_uniform(state);
  return cudaway_random::normalsOf<float2>(first, curand_uniform(state));
}

CUDAWAY_ANY_STATE double2 curand_normal2_double(State* state) {
  const double first = cudaway_random::fineUniform(state);
  return cudaway_random::normalsOf<double2>(first, cudaway_random::fineUniform(state));
}

CUDAWAY_ANY_STATE float curand_normal(State* state) {
  return cudaway_random::oneOfPair(cudawaySpareNormals::Normal, state->spare.floatKind,
                                   state->spare.asFloat, [&] { return curand_normal2(state); });
}

CUDAWAY_ANY_STATE double curand_normal_double(State* state) {
  return cudaway_random::oneOfPair(cudawaySpareNormals::Normal, state->spare.doubleKind,
                                   state->spare.asDouble,
                                   [&] { return curand_normal2_double(state); });
}

CUDAWAY_ANY_STATE float2 curand_log_normal2(State* state, float mean, float deviation) {
  const float2 pair = curand_normal2(state);
  return {expf(mean + deviation * pair.x), expf(mean + deviation * pair.y)};
}

CUDAWAY_ANY_STATE double2 curand_log_normal2_double(State* state, double mean, double deviation) {
  const double2 pair = curand_normal2_double(state);
  return {exp(mean + deviation * pair.x), exp(mean + deviation * pair.y)};
}

CUDAWAY_ANY_STATE float curand_log_normal(State* state, float mean, float deviation) {
  return cudaway_random::oneOfPair(cudawaySpareNormals::LogNormal, state->spare.floatKind,
                                   state->spare.asFloat,
                                   [&] { return curand_log_normal2(state, mean, deviation); });
}

CUDAWAY_ANY_STATE double curand_log_normal_double(State* state, double mean, double deviation) {
  return cudaway_random::oneOfPair(
      cudawaySpareNormals::LogNormal, state->spare.doubleKind, state->spare.asDouble,
      [&] { return curand_log_normal2_double(state, mean, deviation); });
}

/// Its distribution is cuRAND's, but not its numbers. From a mean of 10 on, it is Hoermann's
/// "The transformed rejection method for generating Poisson random variables", 1993.
CUDAWAY_ANY_STATE unsigned curand_poisson(State* state, double mean) {
  if (!(mean >= 10)) {
    unsigned count = 0;
    for (double left = exp(mean); (left *= curand_uniform_double(state)) > 1;)
      ++count;
    return count;
  }
  const double b = 0.931 + 2.53 * sqrt(mean), a = 0.02483 * b - 0.059;
  while (true) {
    const double u = curand_uniform_double(state) - 0.5, v = curand_uniform_double(state);
    const double edge = 0.5 - fabs(u), count = floor((2 * a / edge + b) * u + mean + 0.43);
    if (edge >= 0.07 && v <= 0.9277 - 3.6224 / (b - 2))
      return unsigned(count);
    if (count >= 0 && log(v * (1.1239 + 1.1328 / (b - 3.4)) / (a / (edge * edge) + b)) <=
                          count * log(mean) - mean - lgamma(count + 1))
      return unsigned(count);
  }
}

#undef CUDAWAY_ANY_STATE

CUDAWAY_DEVICE float4 curand_uniform4(curandStatePhilox4_32_10_t* state) {
  using cudaway_random::floatOf;
  const uint4 words = curand4(state);
  return {floatOf(words.x), floatOf(words.y), floatOf(words.z), floatOf(words.w)};
}

CUDAWAY_DEVICE double2 curand_uniform2_double(curandStatePhilox4_32_10_t* state) {
  return {cudaway_random::fineUniform(state), cudaway_random::fineUniform(state)};
}

CUDAWAY_DEVICE float4 curand_normal4(curandStatePhilox4_32_10_t* state) {
  const float2 first = curand_normal2(state), second = curand_normal2(state);
  return {first.x, first.y, second.x, second.y};
}

CUDAWAY_DEVICE float4 curand_log_normal4(curandStatePhilox4_32_10_t* state, float mean,
                                         float deviation) {
  const float2 first = curand_log_normal2(state, mean, deviation);
  const float2 second = curand_log_normal2(state, mean, deviation);
  return {first.x, first.y, second.x, second.y};
}
