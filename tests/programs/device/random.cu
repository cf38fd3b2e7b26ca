// The expected numbers are those of this program with NVIDIA's curand_kernel.h; -DRECORD prints
// them.
#include "check.cuh"

#include <cmath>
#include <curand_kernel.h>
#include <type_traits>

constexpr int threads = 64;

struct Sums {
  unsigned words;
  double reals[6], poisson[2][2];
};

template <class State>
__global__ void draw(unsigned long long seed, Sums* sums) {
  State state;
  curand_init(seed, threadIdx.x * 0x10000001ULL, threadIdx.x * threadIdx.x * 77777ULL, &state);
  unsigned words = curand(&state);
  skipahead(5, &state);
  words = words * 31 + curand(&state);
  skipahead_sequence(3, &state);
  for (int round = 0; round < 3; ++round) {
    double* reals = sums->reals;
    atomicAdd(&reals[0], curand_uniform(&state));
    atomicAdd(&reals[1], curand_uniform_double(&state));
    atomicAdd(&reals[2], curand_normal(&state));
    atomicAdd(&reals[3], curand_normal_double(&state));
    atomicAdd(&reals[4], curand_normal2(&state).y);
    atomicAdd(&reals[5], curand_log_normal(&state, 0.5F, 0.25F));
  }
  if constexpr (std::is_same_v<State, curandStatePhilox4_32_10_t>) {
    const uint4 four = curand4(&state);
    words += four.x + 3 * four.y + 5 * four.z + 7 * four.w;
    atomicAdd(sums->reals, curand_uniform4(&state).z + curand_normal4(&state).w);
    atomicAdd(sums->reals, curand_uniform2_double(&state).y);
  }
  atomicAdd(&sums->words, words * 31 + curand(&state));
  for (int round = 0; round < 500; ++round) {
    const double mean = round % 2 != 0 ? 300 : 3, error = curand_poisson(&state, mean) - mean;
    atomicAdd(&sums->poisson[round % 2][0], error / sqrt(mean));
    atomicAdd(&sums->poisson[round % 2][1], error * error / mean);
  }
}

template <class State>
void check(unsigned long long seed, const Sums& expected) {
  Sums* sums = managed<Sums>(1);
  draw<State><<<1, threads>>>(seed, sums);
  finish();
#ifdef RECORD
  const double* r = sums->reals;
  std::printf("{%uU, {%.4f, %.4f, %.4f, %.4f, %.4f, %.4f}, {}}\n", sums->words, r[0], r[1], r[2],
              r[3], r[4], r[5]);
#else
  REQUIRE(sums->words == expected.words);
  for (int index = 0; index < 6; ++index)
    REQUIRE(std::fabs(sums->reals[index] - expected.reals[index]) < 1e-3);
  for (const double* moments : sums->poisson)
    REQUIRE(std::fabs(moments[0]) / (250 * threads) < 0.04 &&
            std::fabs(moments[1] / (250 * threads) - 1) < 0.06);
#endif
}

int main() {
  check<curandState>(0x123456789,
                     {2357573085U, {95.2281, 101.0025, -0.2985, 8.5693, -6.4559, 324.4517}, {}});
  check<curandStatePhilox4_32_10_t>(
      0x123456789, {1390391409U, {154.9141, 96.4046, -23.8532, 2.0473, 20.8129, 324.9978}, {}});
  check<curandStateMRG32k3a>(
      0x123456789, {2600310656U, {96.7215, 90.2044, 5.4704, -8.0295, -8.4362, 336.6961}, {}});
  check<curandStateMRG32k3a>(
      0, {1291001870U, {96.7168, 94.3979, -2.6392, -5.5284, 6.2414, 321.6279}, {}});
}
