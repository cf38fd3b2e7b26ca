// The types, extents and strides of a graph's tensors.
#pragma once

#include "api/cudnn/backend/descriptor.h"
#include "api/cudnn/tensors.h"

namespace cudaway::api::cudnn {

constexpr bool isFloating(Type type) {
  return type == Type::Float || type == Type::Double || type == Type::Half ||
         type == Type::Bfloat16;
}

/// `type` if kernels that compute in `arithmetic` can store it, and else `arithmetic`.
constexpr Type storageFor(Type type, Type arithmetic) {
  return isFloating(type) && libraries::arithmeticOf(type) == arithmetic ? type : arithmetic;
}

/// Float, unless one of the types has numbers that float cannot hold.
Type arithmeticFor(std::initializer_list<Type> types);

/// Float or double, for sums of `terms` products of `a` and `b` that are asked for in `compute`.
/// Integers are summed in float only where it holds every partial sum exactly.
Type sumTypeOf(Type compute, Type a, Type b, Type result, Size terms);

/// Of an attribute that holds a cudnnDataType_t. Refuses a type that we cannot compute on.
Type typeAt(const Descriptor& descriptor, AttributeName name);

/// Only the rank, extents and strides. A vectorized axis counts its elements, not its vectors.
dnn::Tensor shapeAt(const Descriptor& tensor);
/// With its type too. Refuses an empty tensor, and one that no memory holds.
dnn::Tensor layoutAt(const Descriptor& tensor);

/// Without gaps, and with the axes in the same order in memory.
dnn::Tensor packedLike(const dnn::Tensor& model, Type type);
bool isPacked(const dnn::Tensor& tensor);
/// Whether two of its elements may share an address.
bool overlapsItself(const dnn::Tensor& tensor);

bool haveOneShape(const dnn::Tensor& a, const dnn::Tensor& b);
/// Whether each extent of `part` is that of `whole`, or else 1.
bool spreadsOver(const dnn::Tensor& part, const dnn::Tensor& whole);

/// `axis` becomes two, of which the second has `inner` elements.
dnn::Tensor split(dnn::Tensor tensor, int axis, Size inner);
/// `axis` and the next become one, if their strides allow it.
std::optional<dnn::Tensor> merged(dnn::Tensor tensor, int axis);

} // namespace cudaway::api::cudnn
