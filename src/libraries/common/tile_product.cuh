// The product of two tiles, under GEMM and convolution. While a block multiplies one stage of a and
// b from shared memory, the next is on its way from global memory, and a thread's next numbers from
// shared.
//
// A *conveyor* is a way to read an operand. Its `fetch()` loads this thread's share of the next
// stage, with zeros beyond the depth, and its `deliver(stage)` puts that in shared memory. The
// block passes a barrier between any two fetches.
#pragma once

#include "libraries/common/access.cuh"

namespace cudaway::libraries {

template <class T>
using Four = T [[clang::ext_vector_type(4)]];

/// Four numbers in shared memory, as a type that is moved with one instruction.
template <class T>
CUDAWAY_INLINE auto* wordsAt(T* shared) {
  return reinterpret_cast<Bits<4 * sizeof(T)>::Words*>(shared);
}

/// The padding keeps the four stores of a pack that lies along the depth in different banks.
template <int Side>
constexpr int stagePitch = Side + 4;

/// `Depth` lines of `Side` rows of a, or of as many columns of b.
template <class T, int Side, int Depth>
using Stage = T[Depth * stagePitch<Side>];

/// A thread's sums: packs of four rows that lie 32 apart, by packs of four columns 16 apart. The
/// 256 threads' warps stand two by four, and a warp's lanes eight by four.
template <class T, int Rows, int Columns, int Depth>
struct TileSums {
  static constexpr int rowPacks = Rows / 64;
  static constexpr int columnPacks = Columns / 64;

  /// Of the first sum, in the tile.
  unsigned row = threadIdx.x / 32 % 2 * (Rows / 2) + threadIdx.x % 32 % 8 * 4;
  unsigned column = threadIdx.x / 32 / 2 * (Columns / 4) + threadIdx.x % 32 / 8 * 4;
  T values[columnPacks * 4][rowPacks * 4] = {};

  /// Adds the product of what two conveyors bring. The stages must be aligned to 16 bytes.
  template <class Left, class Right>
  CUDAWAY_INLINE void addProduct(Left& a, Stage<T, Rows, Depth> (&aStages)[2], Right& b,
                                 Stage<T, Columns, Depth> (&bStages)[2], int depth) {
    Four<T> as[2][rowPacks], bs[2][columnPacks];
    const auto take = [&](int stage, int inner) {
      for (int pack = 0; pack < rowPacks; ++pack)
        as[inner % 2][pack] = __builtin_bit_cast(
            Four<T>, *wordsAt(aStages[stage] + inner * stagePitch<Rows> + row + pack * 32));
      for (int pack = 0; pack < columnPacks; ++pack)
        bs[inner % 2][pack] = __builtin_bit_cast(
            Four<T>, *wordsAt(bStages[stage] + inner * stagePitch<Columns> + column + pack * 16));
    };
    const auto begin = [&](int stage) {
      a.deliver(aStages[stage]);
      b.deliver(bStages[stage]);
      __syncthreads();
      take(stage, 0);
    };

    a.fetch();
    b.fetch();
    begin(0);
    int stage = 0;
#pragma nounroll
    for (int left = depth; left > 0; left -= Depth) {
      a.fetch();
      b.fetch();
#pragma unroll
      for (int inner = 0; inner < Depth; ++inner) {
        if (inner + 1 < Depth)
          take(stage, inner + 1);
        else
          begin(stage ^= 1);
        add(as[inner % 2], bs[inner % 2]);
      }
    }
  }

  CUDAWAY_INLINE void add(const Four<T> (&as)[rowPacks], const Four<T> (&bs)[columnPacks]) {
#pragma unroll
    for (int across = 0; across < columnPacks * 4; ++across)
#pragma unroll
      for (int index = 0; index < rowPacks * 4; ++index) {
        // To and fro, so that each product shares an operand with the one before.
        const int down = across % 2 == 0 ? index : rowPacks * 4 - 1 - index;
        values[across][down] += as[down / 4][down % 4] * bs[across / 4][across % 4];
      }
  }
};

} // namespace cudaway::libraries
