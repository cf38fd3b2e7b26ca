#include "api/cudnn/backend/layouts.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cudaway::api::cudnn {
namespace {

/// More than any memory holds, and few enough that no count of bytes overflows.
constexpr double mostElements = 0x1p48;

/// The innermost first. Of two with one stride, the later is the inner.
std::vector<int> axesInMemoryOrder(const dnn::Tensor& tensor) {
  std::vector<int> axes(tensor.rank);
  std::iota(axes.begin(), axes.end(), 0);
  std::ranges::sort(axes, {}, [&](int axis) { return std::pair(tensor.strides[axis], -axis); });
  return axes;
}

/// The largest magnitude of an integer type, or 0 for the others.
double magnitudeOf(Type type) {
  return isFloating(type) ? 0
                          : std::exp2(8 * libraries::bytesOf(type) - (type == Type::Uint8 ? 0 : 1));
}

} // namespace

Type arithmeticFor(std::initializer_list<Type> types) {
  const auto isWide = [](Type type) { return type == Type::Double || magnitudeOf(type) > 0x1p24; };
  return std::ranges::any_of(types, isWide) ? Type::Double : Type::Float;
}

Type sumTypeOf(Type compute, Type a, Type b, Type result, Size terms) {
  const double largestSum = magnitudeOf(a) * magnitudeOf(b) * static_cast<double>(terms);
  expectSupport(largestSum <= 0x1p53, "a sum of products of such wide integers is not supported");
  const bool hasDoubles = std::ranges::count(std::array{compute, a, b, result}, Type::Double) > 0;
  return hasDoubles || largestSum > 0x1p24 ? Type::Double : Type::Float;
}

Type typeAt(const Descriptor& descriptor, AttributeName name) {
  return storageOf(
      choiceOf(static_cast<int>(descriptor.integer(name)), CUDNN_DATA_COMPLEX_FP64, "a data type"));
}

dnn::Tensor shapeAt(const Descriptor& tensor) {
  const auto extents = tensor.integers(CUDNN_ATTR_TENSOR_DIMENSIONS);
  dnn::Tensor shape{.rank = static_cast<int>(extents.size())};
  std::ranges::copy(extents, shape.extents);
  std::ranges::copy(tensor.integers(CUDNN_ATTR_TENSOR_STRIDES), shape.strides);
  if (const Size lanes = tensor.integer(CUDNN_ATTR_TENSOR_VECTOR_COUNT); lanes != 1) {
    const Size axis = tensor.integer(CUDNN_ATTR_TENSOR_VECTORIZED_DIMENSION);
    expect(lanes > 1 && axis >= 0 && axis < shape.rank && shape.rank < dnn::maxRank &&
               !__builtin_mul_overflow(extents[axis], lanes, &shape.extents[axis]),
           "axis {} cannot hold vectors of {} elements", axis, lanes);
  }
  return shape;
}

dnn::Tensor layoutAt(const Descriptor& tensor) {
  dnn::Tensor layout = shapeAt(tensor);
  layout.type = typeAt(tensor, CUDNN_ATTR_TENSOR_DATA_TYPE);
  double count = 1;
  double span = 1;
  for (int axis = 0; axis < layout.rank; ++axis) {
    count *= static_cast<double>(layout.extents[axis]);
    span +=
        static_cast<double>(layout.extents[axis] - 1) * static_cast<double>(layout.strides[axis]);
  }
  if (count == 0 || std::max(count, span) > mostElements)
    refuse(CUDNN_STATUS_NOT_SUPPORTED_SHAPE, "a tensor of {} is empty or larger than any memory",
           shapeOf(layout));
  return layout;
}

dnn::Tensor packedLike(const dnn::Tensor& model, Type type) {
  dnn::Tensor packed = model;
  packed.type = type;
  Size stride = 1;
  for (const int axis : axesInMemoryOrder(model))
    packed.strides[axis] = std::exchange(stride, stride * model.extents[axis]);
  return packed;
}

bool isPacked(const dnn::Tensor& tensor) {
  const dnn::Tensor packed = packedLike(tensor, tensor.type);
  for (int axis = 0; axis < tensor.rank; ++axis)
    if (tensor.extents[axis] > 1 && tensor.strides[axis] != packed.strides[axis])
      return false;
  return true;
}

bool overlapsItself(const dnn::Tensor& tensor) {
  Size span = 1;
  for (const int axis : axesInMemoryOrder(tensor)) {
    if (tensor.extents[axis] > 1 && tensor.strides[axis] < span)
      return true;
    span += (tensor.extents[axis] - 1) * tensor.strides[axis];
  }
  return false;
}

bool haveOneShape(const dnn::Tensor& a, const dnn::Tensor& b) {
  return std::ranges::equal(extentsOf(a), extentsOf(b));
}

bool spreadsOver(const dnn::Tensor& part, const dnn::Tensor& whole) {
  return std::ranges::equal(extentsOf(part), extentsOf(whole),
                            [](Size few, Size all) { return few == 1 || few == all; });
}

dnn::Tensor split(dnn::Tensor tensor, int axis, Size inner) {
  ++tensor.rank;
  for (Size* values : {tensor.extents, tensor.strides})
    std::shift_right(values + axis, values + tensor.rank, 1);
  tensor.extents[axis] = tensor.extents[axis + 1] / inner;
  tensor.strides[axis] = tensor.strides[axis + 1] * inner;
  tensor.extents[axis + 1] = inner;
  return tensor;
}

std::optional<dnn::Tensor> merged(dnn::Tensor tensor, int axis) {
  const Size inner = tensor.extents[axis + 1];
  if (inner == 1)
    tensor.strides[axis + 1] = tensor.strides[axis];
  if (tensor.extents[axis] > 1 && tensor.strides[axis] != tensor.strides[axis + 1] * inner)
    return std::nullopt;
  tensor.extents[axis + 1] *= tensor.extents[axis];
  for (Size* values : {tensor.extents, tensor.strides})
    std::shift_left(values + axis, values + tensor.rank, 1);
  --tensor.rank;
  return tensor;
}

} // namespace cudaway::api::cudnn
