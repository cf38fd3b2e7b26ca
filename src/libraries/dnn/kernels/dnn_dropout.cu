// A mask depends on the seed, the number of earlier masks and the element's place in its tensor. So
// it is the same on every device, and for every layout.
#include "libraries/common/access.cuh"
#include "libraries/dnn/dropout.h"
#include "libraries/random/sources.h"

namespace cudaway::libraries::dnn {

CUDAWAY_INLINE void drawMask(const Masking& masking) {
  const auto [probability, place] = masking.dropout;
  const DropoutState state = probability > 0 ? *place : DropoutState{};
  const Size thread = Size{blockIdx.x} * blockDim.x + threadIdx.x;
  const Size words = maskWordsFor(masking.input.elementCount());
  random::Philox source(state.seed, state.masksDrawn, thread);
#pragma unroll
  for (int turn = 0; turn < Masking::elementsPerThread; ++turn) {
    const unsigned kept = __ballot_sync(~0U, source.uniform<float>() > probability);
    const Size word = thread / 32 * Masking::elementsPerThread + turn;
    if (threadIdx.x % 32 == 0 && word < words)
      masking.mask[word] = kept;
  }
}

CUDAWAY_INLINE void advance(const Dropout& dropout) {
  ++dropout.state->masksDrawn;
}

CUDAWAY_INLINE Size offsetOfElement(const Tensor& tensor, Size index) {
  if (tensor.rank == 1)
    return index * tensor.strides[0];
  Size offset = 0;
#pragma nounroll
  for (int axis = tensor.rank - 1; axis >= 0; index /= tensor.extents[axis--])
    offset += index % tensor.extents[axis] * tensor.strides[axis];
  return offset;
}

template <class T>
CUDAWAY_INLINE void applyMask(const Masking& masking) {
  const auto& [dropout, input, output, mask] = masking;
  const Size index = Size{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index >= input.elementCount())
    return;
  const T value = load<T>(input.data, offsetOfElement(input, index), input.type);
  const bool isKept = mask[index / 32] >> index % 32 & 1;
  store(output.data, offsetOfElement(output, index), output.type,
        isKept ? value * (1 / (1 - T{dropout.probability})) : T{});
}

CUDAWAY_KERNEL(drawMask, Any, 256, Masking, drawMask)
CUDAWAY_KERNEL(advance, Any, 32, Dropout, advance)
CUDAWAY_KERNEL(applyMask, Float, 256, Masking, applyMask<float>)
CUDAWAY_KERNEL(applyMask, Double, 256, Masking, applyMask<double>)

} // namespace cudaway::libraries::dnn
