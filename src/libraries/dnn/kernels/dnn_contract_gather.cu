// Writes out a block of one of a contraction's two matrices.
#include "libraries/dnn/kernels/places.cuh"

namespace cudaway::libraries::dnn {

/// A thread has one line, and a block as many terms as it has threads. The grid's third axis counts
/// groups.
template <class T>
CUDAWAY_INLINE void gather(const Gathering& gathering) {
  __shared__ Term terms[contractionThreads];
  const auto& [contraction, isSource, firstLine, firstTerm, firstGroup, block] = gathering;
  const int first = int(blockIdx.y * contractionThreads);
  terms[threadIdx.x] = termOf(contraction, firstTerm + first + threadIdx.x, true);
  __syncthreads();
  const Size line = Size{blockIdx.x} * contractionThreads + threadIdx.x;
  if (line >= block.rows.count)
    return;

  const Place place = isSource ? placeOf(contraction.rows, firstLine + line)
                               : placeOf(contraction.columns, firstLine + line);
  const Offsets& groupSteps = contraction.groups().steps;
  const Size group = firstGroup + blockIdx.z;
  const Size start = isSource ? place.offsets.source + group * groupSteps.source
                              : place.offsets.weights + group * groupSteps.weights;
  const void* data = isSource ? contraction.source.data : contraction.weights.data;
  const int count = int(min(block.columns.count - first, Size{contractionThreads}));
#pragma nounroll
  for (int index = 0; index < count; ++index) {
    const Term term = terms[index];
    const bool isThere = !isSource || term.isInside(contraction, place.position);
    const Size offset = start + (isSource ? term.source : term.weights);
    write(block.data, blockIdx.z * block.batchStep + (first + index) * block.columns.step + line,
          isThere ? load<T>(data, offset, contraction.source.type) : T(0));
  }
}

CUDAWAY_KERNEL(gather, Float, contractionThreads, Gathering, gather<float>)
CUDAWAY_KERNEL(gather, Double, contractionThreads, Gathering, gather<double>)

} // namespace cudaway::libraries::dnn
