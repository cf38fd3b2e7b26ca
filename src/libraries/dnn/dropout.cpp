#include "libraries/dnn/dropout.h"

#include "libraries/common/work.h"
#include "libraries/dnn/upload.h"

namespace cudaway::libraries::dnn {
namespace {

constexpr abi::Dimensions block{256, 1, 1};

/// A packed tensor as one axis, which spares the kernel its divisions.
Tensor flattened(const Tensor& tensor) {
  Size count = 1;
  for (int axis = tensor.rank - 1; axis >= 0; count *= tensor.extents[axis--])
    if (tensor.extents[axis] != 1 && tensor.strides[axis] != count)
      return tensor;
  return {tensor.data, tensor.type, 1, {count}, {1}};
}

} // namespace

void seedDropout(Stream& stream, DropoutState* state, std::uint64_t seed) {
  const DropoutState fresh{seed, 0};
  upload(stream, state, &fresh, sizeof fresh);
}

void drawMask(Stream& stream, const Masking& masking) {
  const Size blocks =
      divideUp(masking.input.elementCount(), Size{block.x} * Masking::elementsPerThread);
  launch(stream, {"dnn_dropout", "drawMask"}, {gridOf(blocks), block}, masking);
  if (masking.dropout.probability > 0)
    launch(stream, {"dnn_dropout", "advance"}, {gridOf(1), {1, 1, 1}}, masking.dropout);
  applyMask(stream, masking);
}

void applyMask(Stream& stream, const Masking& masking) {
  const auto& [dropout, input, output, mask] = masking;
  launch(stream, {"dnn_dropout", "applyMask", arithmeticOf(input.type)},
         {gridOf(divideUp(input.elementCount(), block.x)), block},
         Masking{dropout, flattened(input), flattened(output), mask});
}

} // namespace cudaway::libraries::dnn
