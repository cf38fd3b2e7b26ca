// A graph's matrix product. The last two axes are the matrices', and the others make a batch.
#include "api/cudnn/backend/operations.h"
#include "libraries/blas/blas.h"

#include <algorithm>

namespace cudaway::api::cudnn {
namespace {

using Factors = std::array<Operand, 3>; // A, B and C.

Matrix matrixOf(const dnn::Tensor& tensor) {
  const int row = tensor.rank - 2;
  return {.data = tensor.data,
          .type = tensor.type,
          .rows = {tensor.extents[row], tensor.strides[row]},
          .columns = {tensor.extents[row + 1], tensor.strides[row + 1]},
          .batchStep = row > 0 ? tensor.strides[row - 1] : 0};
}

/// A factor with an extent of 1 serves the whole batch along that axis.
Operand spreadOverBatch(Operand factor, const Operand& result) {
  for (int axis = 0; axis < result.rank - 2; ++axis) {
    if (factor.extents[axis] == result.extents[axis])
      continue;
    if (factor.extents[axis] != 1)
      refuse(CUDNN_STATUS_NOT_SUPPORTED_SHAPE, "a factor of {} does not suit a product of {}",
             shapeOf(factor), shapeOf(result));
    factor.extents[axis] = result.extents[axis];
    factor.strides[axis] = 0;
  }
  return factor;
}

void mergeBatchAxes(Factors& factors) {
  for (int axis = factors[0].rank - 4; axis >= 0; --axis)
    if (std::ranges::all_of(
            factors, [&](const Operand& factor) { return merged(factor, axis).has_value(); }))
      for (Operand& factor : factors)
        factor = viewed(factor, *merged(factor, axis));
}

/// One batched product for each position along the axes from `axis` that BLAS has no place for.
void multiply(const Run& run, Factors factors, int axis) {
  const auto& [a, b, c] = factors;
  if (axis >= c.rank - 3) {
    libraries::blas::multiply(run.stream,
                              {libraries::one, matrixOf(run[a]), matrixOf(run[b]), libraries::zero,
                               matrixOf(run[c]), c.rank > 2 ? c.extents[axis] : 1});
    return;
  }
  for (Size position = 0; position < c.extents[axis]; ++position) {
    multiply(run, factors, axis + 1);
    for (Operand& factor : factors)
      factor.offset += factor.strides[axis];
  }
}

} // namespace

void checkMatmul(const Descriptor& operation) {
  const dnn::Tensor a = shapeAt(operation.part(CUDNN_ATTR_OPERATION_MATMUL_ADESC));
  const dnn::Tensor b = shapeAt(operation.part(CUDNN_ATTR_OPERATION_MATMUL_BDESC));
  const dnn::Tensor c = shapeAt(operation.part(CUDNN_ATTR_OPERATION_MATMUL_CDESC));
  const int row = c.rank - 2;
  expect(row >= 0 && a.rank == c.rank && b.rank == c.rank && a.extents[row] == c.extents[row] &&
             a.extents[row + 1] == b.extents[row] && b.extents[row + 1] == c.extents[row + 1],
         "{} times {} is not {}", shapeOf(a), shapeOf(b), shapeOf(c));
}

void planMatmul(Planner& planner, const Descriptor& operation) {
  const Operand a = planner.readIfSet(CUDNN_ATTR_OPERATION_MATMUL_ADESC);
  const Operand b = planner.readIfSet(CUDNN_ATTR_OPERATION_MATMUL_BDESC);
  const Operand c = planner.writeIfSet(CUDNN_ATTR_OPERATION_MATMUL_CDESC);
  const Type compute =
      typeAt(operation.part(CUDNN_ATTR_OPERATION_MATMUL_DESC), CUDNN_ATTR_MATMUL_COMP_TYPE);
  const Type arithmetic = sumTypeOf(compute, a.type, b.type, c.type, a.extents[a.rank - 1]);

  // BLAS takes factors of one type, and a result of that type or of the arithmetic's.
  const Type common = a.type == b.type ? storageFor(a.type, arithmetic) : arithmetic;
  Factors factors = {spreadOverBatch(planner.converted(a, common), c),
                     spreadOverBatch(planner.converted(b, common), c),
                     planner.staged(c, c.type == common ? common : arithmetic)};
  mergeBatchAxes(factors);
  planner.add([=](const Run& run) { multiply(run, factors, 0); });
}

} // namespace cudaway::api::cudnn
