// A contraction without tiles: for thin groups, where a number of the source serves few sums, and
// for those without weights.
#include "libraries/dnn/kernels/places.cuh"

namespace cudaway::libraries::dnn {

/// A thread has one row and `directColumns` columns. The block's first axis fits in a warp, and
/// lies along the columns and then the depth. Its second lies along the rows.
template <class Stored, class T>
CUDAWAY_INLINE void contractDirectly(const ContractionLaunch& launch) {
  struct Column {
    Size source;
    Size weights;
    Outlet<T> outlet;
  };
  __shared__ Column columns[directColumns * mostColumnLanes];
  __shared__ Term terms[contractionThreads];

  const Contraction& contraction = launch.contraction;
  const int lanes = launch.columnLanes, threads = int(blockDim.x * blockDim.y);
  const int lane = int(threadIdx.x) & (lanes - 1), depthLane = int(threadIdx.x) / lanes;
  const int thread = int(threadIdx.y * blockDim.x + threadIdx.x);
  const Size firstColumn = Size{blockIdx.x % launch.columnBlocks} * lanes * directColumns;
  const int width = int(min(launch.columns - firstColumn, Size{lanes} * directColumns));
#pragma nounroll
  for (int column = thread; column < lanes * directColumns; column += threads) {
    const Offsets offsets =
        placeOf(contraction.columns, firstColumn + min(column, width - 1)).offsets;
    columns[column] = {offsets.source, offsets.weights, outletOfColumn<T>(launch, offsets)};
  }
  const Size row = Size{blockIdx.x / launch.columnBlocks} * blockDim.y + threadIdx.y;
  const Place place = placeOf(contraction.rows, row);
  __syncthreads();

  const Stored* sources[directColumns];
  const Stored* weights[directColumns];
  for (int own = 0; own < directColumns; ++own) {
    const Column& column = columns[own * lanes + lane];
    sources[own] =
        static_cast<const Stored*>(contraction.source.data) + place.offsets.source + column.source;
    weights[own] = static_cast<const Stored*>(contraction.weights.data) + column.weights;
  }

  T sums[directColumns] = {};
  const int depth = depthOfPart(launch);
#pragma nounroll
  for (int first = 0; first < depth; first += threads) {
    if (first + thread < depth)
      terms[thread] = termOf(launch, first + thread);
    __syncthreads();
    const int count = row < launch.rows ? min(threads, depth - first) : 0;
#pragma nounroll
    for (int index = depthLane; index < count; index += int(blockDim.x) / lanes) {
      const Term term = terms[index];
      if (!term.isInside(contraction, place.position))
        continue;
      // All loads start before the first is needed.
      Stored as[directColumns], bs[directColumns];
      for (int own = 0; own < directColumns; ++own) {
        const bool isUsed = own * lanes < width;
        as[own] = isUsed ? read<Stored>(sources[own], term.source) : Stored(0);
        bs[own] = isUsed && contraction.weights.data != nullptr
                      ? read<Stored>(weights[own], term.weights)
                      : Stored(1);
      }
      for (int own = 0; own < directColumns; ++own)
        sums[own] += T(as[own]) * T(bs[own]);
    }
    __syncthreads();
  }

  // The sums move up in turn, so that one copy of the code finishes them all.
  const Tail<T> tail(contraction.blend, contraction.rectifier);
  const Outlet<T> outlet = outletOfRow<T>(launch, place.offsets);
#pragma nounroll
  for (int first = 0; first < width; first += lanes) {
    const T sum = sumOfLanes(sums[0], int(blockDim.x), lanes);
    const int column = first + lane;
    if (depthLane == 0 && row < launch.rows && column < width)
      finish(contraction, tail, outlet, columns[column].outlet, sum);
    for (int next = 1; next < directColumns; ++next)
      sums[next - 1] = sums[next];
  }
}

#define CUDAWAY_DIRECT_KERNEL(type, Stored, T)                                                     \
  CUDAWAY_KERNEL(contractDirectly, type, contractionThreads, ContractionLaunch,                    \
                 contractDirectly<Stored, T>)

CUDAWAY_DIRECT_KERNEL(Float, float, float)
CUDAWAY_DIRECT_KERNEL(Double, double, double)
CUDAWAY_DIRECT_KERNEL(Half, _Float16, float)
CUDAWAY_DIRECT_KERNEL(Bfloat16, __bf16, float)

} // namespace cudaway::libraries::dnn
