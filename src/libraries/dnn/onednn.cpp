// Convolutions on the CPU. oneDNN computes sums of floats, and kernels convert types and apply the
// tail.
#include "libraries/blas/blas.h"
#include "libraries/dnn/onednn_task.h"
#include "libraries/dnn/pointwise.h"
#include "libraries/dnn/walks.h"

namespace cudaway::libraries::dnn {
namespace {

/// Floats whose strides are positive, and keep the axes apart.
bool suitsOneDnn(const Tensor& tensor) {
  for (int axis = 0; axis < tensor.rank; ++axis)
    for (int other = 0; other < tensor.rank && tensor.extents[axis] > 1; ++other) {
      const Size stride = tensor.strides[axis];
      if (stride < 1 ||
          (other != axis && tensor.extents[other] > 1 && tensor.strides[other] >= stride &&
           tensor.strides[other] < stride * tensor.extents[axis]))
        return false;
    }
  return tensor.type == Type::Float;
}

Tensor packedFloats(const Tensor& model) {
  Tensor packed = packedLike(model, model);
  packed.type = Type::Float;
  return packed;
}

bool isPacked(const Tensor& tensor) {
  const Tensor packed = packedLike(tensor, tensor);
  for (int axis = 0; axis < tensor.rank; ++axis)
    if (tensor.extents[axis] > 1 && tensor.strides[axis] != packed.strides[axis])
      return false;
  return true;
}

/// One of the two is the `packedFloats` of the other.
void convert(Stream& stream, const Tensor& from, const Tensor& to) {
  const auto vectorOf = [](const Tensor& tensor) {
    return Matrix::vector(tensor.data, tensor.type, tensor.elementCount());
  };
  // That of BLAS reads narrow numbers without a gather.
  if (isPacked(from) && isPacked(to))
    blas::copy(stream, vectorOf(from), vectorOf(to));
  else
    copy(stream, from, to);
}

/// The first of so many packed tensors becomes their sum.
void addParts(Stream& stream, const Tensor& first, Size parts) {
  const Size count = first.elementCount();
  const Matrix all = Matrix::columnMajor(first.data, Type::Float, count, parts, count);
  for (Size left = parts; left > 1; left -= left / 2) {
    const Matrix kept = all.block(0, 0, count, left / 2);
    blas::add(stream, {one, kept, one, all.block(0, left - left / 2, count, left / 2), kept});
  }
}

/// `sums` may be `result`.
void applyTail(Stream& stream, const Tensor& sums, const Tensor& result,
               const ConvolutionTail& tail) {
  Tensor bias;
  if (tail.bias.data != nullptr) {
    bias = collapsed(tail.bias, 2, result.rank - 2);
    bias.rank = result.rank;
  }
  launchOver(stream, {"dnn_convolution_tail", "finish"},
             {result, sums, tail.blend.beta == 0 ? Tensor{} : tail.residual, bias},
             TailDetails{tail.blend, tail.rectifier});
}

} // namespace

bool convolveByOneDnn(Stream& stream, Pass pass, const Convolution& given,
                      const ConvolutionTail& tail) {
  const auto [source, weights, result] = rolesOf(pass);
  const Tensor& target = given.*result;
  // The parts of a filter's gradient are packed, and whether there are several is not known yet.
  const bool writesTarget = suitsOneDnn(target) &&
                            (tail.blend.beta == 0 || tail.residual.data != target.data) &&
                            (pass != Pass::BackwardFilter || isPacked(target));
  Convolution problem = given;
  for (const auto operand : {source, weights, result})
    if (operand == result ? !writesTarget : !suitsOneDnn(given.*operand))
      problem.*operand = packedFloats(given.*operand);

  const auto plan = oneDnnPlanFor(pass, problem, propertiesOf(stream).multiprocessors);
  if (plan == nullptr)
    return false;

  const Size partStep = target.elementCount();
  std::list<Scratch> copies;
  for (const auto operand : {source, weights})
    if (Tensor& tensor = problem.*operand; tensor.data == nullptr) {
      tensor.data = copies.emplace_back(stream, tensor.elementCount() * sizeof(float)).data();
      convert(stream, given.*operand, tensor);
    }
  Tensor& sums = problem.*result;
  if (!writesTarget || plan->parts() > 1)
    sums.data = copies.emplace_back(stream, plan->parts() * partStep * sizeof(float)).data();

  const auto floatsOf = [&](auto operand) { return static_cast<float*>((problem.*operand).data); };
  runPlan(stream, plan, {floatsOf(source), floatsOf(weights), floatsOf(result)}, partStep);
  addParts(stream, sums, plan->parts());
  if (!tail.isEmpty())
    applyTail(stream, sums, target, tail);
  else if (sums.data != target.data)
    convert(stream, sums, target);
  return true;
}

} // namespace cudaway::libraries::dnn
