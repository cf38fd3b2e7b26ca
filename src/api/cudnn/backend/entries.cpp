// cuDNN's entry points for graphs: between a program's arrays and the values of attributes.
#include "api/cudnn/backend/operations.h"
#include "api/cudnn/backend/reordering.h"

#include <algorithm>
#include <bit>

namespace cudaway::api::cudnn {
namespace {

using enum AttributeRow::Trait;

/// Far more than any list holds, and little enough to copy.
constexpr Size longestList = Size{1} << 26;

Descriptor& backendAt(const void* handle) {
  if (handle == nullptr)
    refuse(CUDNN_STATUS_BAD_PARAM_NULL_POINTER, "a descriptor is null");
  return descriptorAt<Descriptor>(handle);
}

const Descriptor& finalizedAt(const void* handle, DescriptorKind kind) {
  const Descriptor& descriptor = backendAt(handle);
  expect(descriptor.kind() == kind && descriptor.isFinalized, "a finalized {} is needed",
         findKind(kind)->label);
  return descriptor;
}

/// Calls `visit` with the program's array, as a pointer to the C type of its numbers.
template <class Visit>
void visitNumbers(int type, const void* elements, const Visit& visit) {
  void* array = const_cast<void*>(elements);
  switch (type) {
  case CUDNN_TYPE_FLOAT:
    return visit(static_cast<float*>(array));
  case CUDNN_TYPE_BOOLEAN:
  case CUDNN_TYPE_CHAR:
    return visit(static_cast<unsigned char*>(array));
  case CUDNN_TYPE_DOUBLE:
  case CUDNN_TYPE_INT64:
  case CUDNN_TYPE_FRACTION:
  case CUDNN_TYPE_HANDLE:
  case CUDNN_TYPE_VOID_PTR:
    return visit(static_cast<Size*>(array));
  default:
    return visit(static_cast<std::int32_t*>(array));
  }
}

const AttributeRow& typedAttribute(const Descriptor& descriptor, int name, int type) {
  const AttributeRow& row = descriptor.row().attribute(name);
  if (row.type != (type == CUDNN_TYPE_FLOAT ? CUDNN_TYPE_DOUBLE : type))
    refuse(CUDNN_STATUS_BAD_PARAM_ATTRIBUTE_TYPE, "{} does not have type {}", row.label, type);
  return row;
}

Value valueAt(int type, Size count, const void* elements) {
  Value value;
  if (type == CUDNN_TYPE_BACKEND_DESCRIPTOR) {
    for (const void* handle : std::span(static_cast<void* const*>(elements), count))
      value.parts.push_back(std::make_shared<Descriptor>(backendAt(handle)));
    return value;
  }
  visitNumbers(type, elements, [&]<class T>(const T* array) {
    for (const T number : std::span(array, count * numbersPerElement(type)))
      if constexpr (std::is_floating_point_v<T>)
        value.numbers.push_back(std::bit_cast<Size>(double{number}));
      else
        value.numbers.push_back(number);
  });
  return value;
}

/// A part is copied into a descriptor that the program has created.
void copyOut(const Value& value, int type, Size count, void* elements) {
  if (type == CUDNN_TYPE_BACKEND_DESCRIPTOR) {
    for (Size index = 0; index < count; ++index) {
      Descriptor& target = backendAt(static_cast<void**>(elements)[index]);
      expect(target.kind() == value.parts[index]->kind(), "the result needs a {}",
             value.parts[index]->row().label);
      target = *value.parts[index];
    }
    return;
  }
  visitNumbers(type, elements, [&]<class T>(T* array) {
    for (const Size number : std::span(value.numbers).first(count * numbersPerElement(type)))
      if constexpr (std::is_floating_point_v<T>)
        *array++ = static_cast<T>(std::bit_cast<double>(number));
      else
        *array++ = static_cast<T>(number);
  });
}

void createBackend(int kind, void** result) {
  require(result != nullptr);
  *result = handles<Descriptor>().add(std::make_shared<Descriptor>(kind));
}

void initializeBackend(const void* handle) {
  Descriptor& descriptor = backendAt(handle);
  descriptor = Descriptor(descriptor.kind());
}

void finalizeBackend(const void* handle) {
  Descriptor& descriptor = backendAt(handle);
  expect(!descriptor.isFinalized, "the descriptor is already finalized");
  finalize(descriptor);
}

void setAttribute(const void* handle, int name, int type, Size count, const void* elements) {
  Descriptor& descriptor = backendAt(handle);
  expect(!descriptor.isFinalized, "a finalized descriptor cannot be changed");
  expect(count >= 0 && count <= longestList, "{} is not a count of elements", count);
  expect(elements != nullptr || count == 0, "the elements are null");
  if (descriptor.row().attributes.empty() && descriptor.row().owns(name))
    return;
  const AttributeRow& row = typedAttribute(descriptor, name, type);
  expect(!row.is(Answer), "{} is read-only", row.label);
  expect(row.is(List) || count == 1, "{} takes one element", row.label);
  if (row.is(Json))
    readJson(descriptor, {static_cast<const char*>(elements), static_cast<std::size_t>(count)});
  else
    descriptor.set(name, valueAt(type, count, elements));
}

void getAttribute(const void* handle, int name, int type, Size capacity, Size* count,
                  void* elements) {
  const Descriptor& descriptor = backendAt(handle);
  if (!descriptor.isFinalized)
    refuse(CUDNN_STATUS_NOT_INITIALIZED, "only a finalized descriptor can be read");
  expect(capacity >= 0, "{} is not a count of elements", capacity);
  const AttributeRow& row = typedAttribute(descriptor, name, type);
  Value value = descriptor.value(row.name);
  if (row.is(Json)) {
    const std::string text = jsonOf(descriptor);
    value.numbers.assign(text.begin(), text.end());
  }
  if (row.partKind == CUDNN_BACKEND_TENSOR_DESCRIPTOR)
    for (Part& tensor : value.parts)
      tensor = withGroupAxis(descriptor, row.name, tensor);
  Size given = std::ssize(value.parts) + std::ssize(value.numbers) / numbersPerElement(type);
  if (capacity > 0 && elements != nullptr) {
    given = std::min(given, capacity);
    copyOut(value, type, given, elements);
  }
  outIfWanted(count, given);
}

void executePlan(cudnnHandle_t handle, const void* plan, const void* variantPack) {
  execute(*streamOf(handle), *finalizedAt(plan, CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR).plan,
          finalizedAt(variantPack, CUDNN_BACKEND_VARIANT_PACK_DESCRIPTOR));
}

/// NVIDIA's answer for each engine that lacks the behaviour note, as ours does.
void refuseNativeGraph(cudnnHandle_t /*handle*/, const void* /*plan*/, const void* /*variantPack*/,
                       CUgraph /*graph*/) {
  refuse(CUDNN_STATUS_NOT_SUPPORTED_CUDA_GRAPH_NATIVE_API,
         "the engine does not build CUDA graphs; capture cudnnBackendExecute in a stream");
}

} // namespace

#include "api/cudnn/symbols_backend.def"

} // namespace cudaway::api::cudnn
