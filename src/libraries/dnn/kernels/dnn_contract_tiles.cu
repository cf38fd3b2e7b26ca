// A contraction by GEMM's tile product. What differs is how the operands reach shared memory, and
// how the sums leave.
#include "libraries/common/tile_product.cuh"
#include "libraries/dnn/kernels/places.cuh"

namespace cudaway::libraries::dnn {

/// The terms are worked out this many at a time, into one half of a ring while the other is read.
constexpr int termBatch = 128;
using TermRing = Term[2 * termBatch];

CUDAWAY_INLINE void prepareTerms(const ContractionLaunch& launch, TermRing& terms, int first) {
  if (threadIdx.x < termBatch)
    terms[first % (2 * termBatch) + threadIdx.x] = termOf(launch, first + int(threadIdx.x));
}

/// The conveyor of the source's rows, or of the weights' columns. A thread serves one such line,
/// and carries packs of four successive terms.
template <class Stored, class T, int Side, int Depth, bool IsSource>
class Gatherer {
public:
  CUDAWAY_INLINE Gatherer(const ContractionLaunch& launch, TermRing& terms, Size firstLine,
                          Size lineCount, unsigned group)
      : launch_(launch), terms_(terms) {
    const bool isAcross = reading() == Reading::Across;
    const unsigned line = isAcross ? threadIdx.x % Side : threadIdx.x / threadsPerLine;
    firstTerm_ = (isAcross ? threadIdx.x / Side : threadIdx.x % threadsPerLine) * 4;
    target_ = firstTerm_ * stagePitch<Side> + line;
    // Lines beyond the edge repeat the first, and their results are dropped.
    const Size own = firstLine + (firstLine + line < lineCount ? line : 0);
    const Contraction& contraction = launch.contraction;
    const Offsets& groupSteps = contraction.groups().steps;
    const Place place = placeOf(IsSource ? contraction.rows : contraction.columns, own);
    start_ = IsSource ? static_cast<const Stored*>(contraction.source.data) + place.offsets.source +
                            group * groupSteps.source
                      : static_cast<const Stored*>(contraction.weights.data) +
                            place.offsets.weights + group * groupSteps.weights;
    for (int axis = 0; axis < maxSpatialRank; ++axis)
      position_[axis] = place.position[axis];
  }

  CUDAWAY_INLINE void fetch() {
    if (IsSource && done_ % termBatch == 0)
      prepareTerms(launch_, terms_, int(done_) + termBatch);
    const Term* terms = terms_ + done_ % (2 * termBatch) + firstTerm_;
    done_ += Depth;
    if (reading() == Reading::Packed) {
#pragma unroll
      for (int pack = 0; pack < packs; ++pack)
        carried_[pack] = gather<Pack<Stored, 4>>(terms[pack * packStep]);
    } else {
#pragma unroll
      for (int index = 0; index < packs * 4; ++index)
        carried_[index / 4].items[index % 4] =
            gather<Stored>(terms[index / 4 * packStep + index % 4]);
    }
  }

  CUDAWAY_INLINE void deliver(Stage<T, Side, Depth>& stage) const {
#pragma unroll
    for (int index = 0; index < packs * 4; ++index)
      stage[target_ + (index / 4 * packStep + index % 4) * stagePitch<Side>] =
          T(carried_[index / 4].items[index % 4]);
  }

private:
  static constexpr int threadsPerLine = contractionThreads / Side;
  static constexpr int packStep = threadsPerLine * 4;
  static constexpr int packs = Depth / packStep;

  [[nodiscard]] CUDAWAY_INLINE Reading reading() const {
    return IsSource ? launch_.sourceReading : launch_.weightsReading;
  }

  template <class Value>
  [[nodiscard]] CUDAWAY_INLINE Value gather(Term term) const {
    const bool isThere =
        IsSource ? term.isInside(launch_.contraction, position_) : term.exists != 0;
    return isThere ? read<Value>(start_ + (IsSource ? term.source : term.weights)) : Value{};
  }

  const ContractionLaunch& launch_;
  TermRing& terms_;
  const Stored* start_;
  unsigned position_[maxSpatialRank];
  unsigned firstTerm_;
  unsigned target_;
  unsigned done_ = 0;
  Pack<Stored, 4> carried_[packs];
};

/// One pack of rows by one pack of columns from each thread: two runs of 32 rows by four runs of 16
/// columns. It passes through shared memory, so that neighbouring threads store neighbours in any
/// layout.
template <class T>
using Patch = T[64][65];

template <class T, int Rows, int Columns>
struct Outlets {
  Outlet<T> rows[Rows];
  Outlet<T> columns[Columns];
};

template <class T, int Rows, int Columns, int Depth>
CUDAWAY_INLINE void finishTile(const ContractionLaunch& launch,
                               const TileSums<T, Rows, Columns, Depth>& sums, Patch<T>& patch,
                               const Outlets<T, Rows, Columns>& outlets, Size height, Size width) {
  const Tail<T> tail(launch.contraction.blend, launch.contraction.rectifier);
  const unsigned top = sums.row / (Rows / 2) * 32 + sums.row % 32;
  const unsigned left = sums.column / (Columns / 4) * 16 + sums.column % 16;
#pragma unroll
  for (int pack = 0; pack < sums.rowPacks * sums.columnPacks; ++pack) {
    const int down = pack % sums.rowPacks, across = pack / sums.rowPacks;
    __syncthreads();
#pragma unroll
    for (int item = 0; item < 16; ++item)
      patch[left + item / 4][top + item % 4] =
          sums.values[across * 4 + item / 4][down * 4 + item % 4];
    __syncthreads();
#pragma nounroll
    for (unsigned slow = threadIdx.x / 64; slow < 64; slow += contractionThreads / 64) {
      const unsigned fast = threadIdx.x % 64;
      const unsigned x = launch.storesAlongColumns ? fast : slow;
      const unsigned y = launch.storesAlongColumns ? slow : fast;
      const unsigned row = y / 32 * (Rows / 2) + down * 32 + y % 32;
      const unsigned column = x / 16 * (Columns / 4) + across * 16 + x % 16;
      if (row < height && column < width)
        finish(launch.contraction, tail, outlets.rows[row], outlets.columns[column], patch[x][y]);
    }
  }
}

template <class Stored, class T, int Rows, int Columns, int Depth>
CUDAWAY_INLINE void contractTiles(const ContractionLaunch& launch) {
  struct Summing {
    Stage<T, Rows, Depth> sources[2];
    Stage<T, Columns, Depth> weights[2];
    TermRing terms;
  };
  struct Finishing {
    Patch<T> patch;
    Outlets<T, Rows, Columns> outlets;
  };
  __shared__ union {
    Summing summing;
    Finishing finishing;
  } shared;

  const unsigned line = blockIdx.x / launch.columnBlocks, group = line / launch.rowBlocks;
  const Size firstRow = Size{line % launch.rowBlocks} * Rows;
  const Size firstColumn = Size{blockIdx.x % launch.columnBlocks} * Columns;

  auto& [sourceStages, weightsStages, terms] = shared.summing;
  Gatherer<Stored, T, Rows, Depth, true> source(launch, terms, firstRow, launch.rows, group);
  Gatherer<Stored, T, Columns, Depth, false> weights(launch, terms, firstColumn, launch.columns,
                                                     group);
  prepareTerms(launch, terms, 0);
  __syncthreads();
  TileSums<T, Rows, Columns, Depth> sums;
  sums.addProduct(source, sourceStages, weights, weightsStages, depthOfPart(launch));
  __syncthreads();

  auto& [patch, outlets] = shared.finishing;
  const Contraction& contraction = launch.contraction;
  if (threadIdx.x < Rows) {
    outlets.rows[threadIdx.x] =
        outletOfRow<T>(launch, placeOf(contraction.rows, firstRow + threadIdx.x).offsets);
  } else if (const unsigned own = threadIdx.x - Rows; own < Columns) {
    const Size column = group * launch.columns + min(firstColumn + own, launch.columns - 1);
    outlets.columns[own] = outletOfColumn<T>(launch, placeOf(contraction.columns, column).offsets);
  }
  finishTile(launch, sums, patch, outlets, launch.rows - firstRow, launch.columns - firstColumn);
}

#define CUDAWAY_TILES(name, tile, type, blocks, Stored, T)                                         \
  CUDAWAY_TUNED_KERNEL(name, type, contractionThreads, blocks, ContractionLaunch,                  \
                       contractTiles<Stored, T, (tile).rows, (tile).columns, (tile).depth>)
#define CUDAWAY_ALL_TILES(type, Stored)                                                            \
  CUDAWAY_TILES(contractSquareTiles, squareTile, type, 2, Stored, float)                           \
  CUDAWAY_TILES(contractTallTiles, tallTile, type, 2, Stored, float)                               \
  CUDAWAY_TILES(contractLittleTiles, littleTile, type, 3, Stored, float)

CUDAWAY_ALL_TILES(Float, float)
CUDAWAY_ALL_TILES(Half, _Float16)
CUDAWAY_ALL_TILES(Bfloat16, __bf16)
CUDAWAY_TILES(contractLittleTiles, littleTile, Double, 1, double, double)

} // namespace cudaway::libraries::dnn
