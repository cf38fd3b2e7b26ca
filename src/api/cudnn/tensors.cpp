#include "api/cudnn/tensors.h"

#include <algorithm>
#include <climits>
#include <fmt/ranges.h>

namespace cudaway::api::cudnn {
namespace {

struct Storage {
  cudnnDataType_t type;
  Type element;
  bool isLegacy = true; ///< Whether a tensor's descriptor takes it.
  int lanes = 1;
};

constexpr Storage storages[] = {{CUDNN_DATA_FLOAT, Type::Float},
                                {CUDNN_DATA_DOUBLE, Type::Double},
                                {CUDNN_DATA_HALF, Type::Half},
                                {CUDNN_DATA_BFLOAT16, Type::Bfloat16},
                                {CUDNN_DATA_INT8, Type::Int8},
                                {CUDNN_DATA_UINT8, Type::Uint8},
                                {CUDNN_DATA_INT32, Type::Int32},
                                {CUDNN_DATA_INT64, Type::Int64},
                                {CUDNN_DATA_BOOLEAN, Type::Boolean, false},
                                {CUDNN_DATA_INT8x4, Type::Int8, true, 4},
                                {CUDNN_DATA_UINT8x4, Type::Uint8, true, 4},
                                {CUDNN_DATA_INT8x32, Type::Int8, true, 32}};

const Storage& legacyStorageOf(int type) {
  for (const Storage& row : storages)
    if (static_cast<int>(row.type) == type && row.isLegacy)
      return row;
  refuse(CUDNN_STATUS_BAD_PARAM, "{} is not a data type of tensor descriptors", type);
}

dnn::Tensor layoutOf(int rank, const int* extents) {
  expect(rank >= 2 && extents != nullptr, "a tensor needs the extents of at least 2 axes");
  expectSupport(rank <= CUDNN_DIM_MAX, "a tensor has {} axes, and the limit is 8", rank);
  dnn::Tensor layout{.rank = rank};
  Size count = 1;
  for (int axis = 0; axis < rank; ++axis) {
    expect(extents[axis] > 0, "axis {} has an extent of {}", axis, extents[axis]);
    expect(!__builtin_mul_overflow(count, extents[axis], &count) && count < Size{1} << 48,
           "the tensor is larger than any memory");
    layout.extents[axis] = extents[axis];
  }
  return layout;
}

/// From the first element to the last.
Size spanOf(const dnn::Tensor& layout) {
  Size span = layout.rank > 0 ? 1 : 0;
  for (int axis = 0; axis < layout.rank; ++axis)
    span += (layout.extents[axis] - 1) * std::abs(layout.strides[axis]);
  return span;
}

void copyOut(const Size* values, int count, int* results) {
  require(results != nullptr || count == 0);
  std::copy_n(values, count, results);
}

dnn::Tensor withData(const dnn::Tensor& tensor, const void* data) {
  expect(data != nullptr, "a tensor's data is null");
  return tensor.at(data);
}

void setTensor(const void* handle, int type, int rank, const int* extents, const int* strides) {
  descriptorAt<TensorDescriptor>(handle).set(type, rank, extents, strides);
}

void setPackedTensor(const void* handle, int format, int type, int rank, const int* extents) {
  TensorDescriptor tensor;
  tensor.setPacked(format, type, rank, extents);
  expect(tensor.layout.strides[0] <= INT_MAX, "the tensor's strides do not fit in an int");
  descriptorAt<TensorDescriptor>(handle) = tensor;
}

void setImages(const void* handle, int type, int n, int c, int h, int w, int nStride, int cStride,
               int hStride, int wStride) {
  setTensor(handle, type, 4, std::array{n, c, h, w}.data(),
            std::array{nStride, cStride, hStride, wStride}.data());
}

void setPackedImages(const void* handle, int format, int type, int n, int c, int h, int w) {
  setPackedTensor(handle, format, type, 4, std::array{n, c, h, w}.data());
}

void getTensor(const void* handle, int capacity, cudnnDataType_t* type, int* rank, int* extents,
               int* strides) {
  const auto& tensor = descriptorAt<TensorDescriptor>(handle);
  require(capacity >= 0);
  outIfWanted(type, tensor.type);
  outIfWanted(rank, tensor.layout.rank);
  for (const auto& [values, results] :
       {std::pair{tensor.layout.extents, extents}, {tensor.layout.strides, strides}})
    if (results != nullptr)
      copyOut(values, std::min(capacity, tensor.layout.rank), results);
}

void getImages(const void* handle, cudnnDataType_t* type, int* n, int* c, int* h, int* w,
               int* nStride, int* cStride, int* hStride, int* wStride) {
  int extents[4] = {};
  int strides[4] = {};
  getTensor(handle, 4, type, nullptr, extents, strides);
  for (int axis = 0; axis < 4; ++axis) {
    outIfWanted(std::array{n, c, h, w}[axis], extents[axis]);
    outIfWanted(std::array{nStride, cStride, hStride, wStride}[axis], strides[axis]);
  }
}

template <class Descriptor>
void getBytes(const void* handle, std::size_t* bytes) {
  out(bytes) = descriptorAt<Descriptor>(handle).bytes();
}

void setFilter(const void* handle, int type, int format, int rank, const int* extents) {
  expect(rank >= 3, "a filter needs at least 3 axes");
  expect(format != CUDNN_TENSOR_NCHW_VECT_C || legacyStorageOf(type).lanes > 1,
         "a vectorized filter needs a vector type");
  descriptorAt<FilterDescriptor>(handle).setPacked(format, type, rank, extents);
}

void setImageFilter(const void* handle, int type, int format, int k, int c, int h, int w) {
  setFilter(handle, type, format, 4, std::array{k, c, h, w}.data());
}

void getFilter(const void* handle, int capacity, cudnnDataType_t* type, cudnnTensorFormat_t* format,
               int* rank, int* extents) {
  const auto& filter = descriptorAt<FilterDescriptor>(handle);
  require(capacity >= 0);
  out(type) = filter.type;
  out(format) = filter.format;
  out(rank) = filter.layout.rank;
  copyOut(filter.layout.extents, std::min(capacity, filter.layout.rank), extents);
}

void getImageFilter(const void* handle, cudnnDataType_t* type, cudnnTensorFormat_t* format, int* k,
                    int* c, int* h, int* w) {
  int rank = 0;
  int extents[4] = {};
  getFilter(handle, 4, type, format, &rank, extents);
  for (int axis = 0; axis < 4; ++axis)
    out(std::array{k, c, h, w}[axis]) = extents[axis];
}

void setActivation(const void* handle, int mode, int nans, double coefficient) {
  auto& activation = descriptorAt<ActivationDescriptor>(handle);
  activation = {choiceOf(mode, CUDNN_ACTIVATION_SWISH, "an activation"), nanRuleOf(nans),
                coefficient, activation.swishBeta};
}

void getActivation(const void* handle, cudnnActivationMode_t* mode, cudnnNanPropagation_t* nans,
                   double* coefficient) {
  const auto& activation = descriptorAt<ActivationDescriptor>(handle);
  outIfWanted(mode, activation.mode);
  outIfWanted(nans, activation.nans);
  outIfWanted(coefficient, activation.coefficient);
}

void setSwishBeta(const void* handle, double beta) {
  descriptorAt<ActivationDescriptor>(handle).swishBeta = beta;
}

void getSwishBeta(const void* handle, double* beta) {
  out(beta) = descriptorAt<ActivationDescriptor>(handle).swishBeta;
}

} // namespace

Type storageOf(cudnnDataType_t type) {
  for (const Storage& row : storages)
    if (row.type == type && row.lanes == 1)
      return row.element;
  refuse(CUDNN_STATUS_NOT_SUPPORTED_DATA_TYPE, "data type {} is not supported",
         static_cast<int>(type));
}

void TensorDescriptor::set(int dataType, int rank, const int* extents, const int* strides) {
  dnn::Tensor strided = layoutOf(rank, extents);
  expect(strides != nullptr, "a tensor's strides are null");
  for (int axis = 0; axis < rank; ++axis) {
    expect(strides[axis] != 0, "axis {} has a stride of 0", axis);
    strided.strides[axis] = strides[axis];
  }
  *this = {legacyStorageOf(dataType).type, CUDNN_TENSOR_NCHW, strided};
}

void TensorDescriptor::setPacked(int tensorFormat, int dataType, int rank, const int* extents) {
  const Storage& storage = legacyStorageOf(dataType);
  const auto order = choiceOf(tensorFormat, CUDNN_TENSOR_NCHW_VECT_C, "a tensor format");
  dnn::Tensor packed = layoutOf(rank, extents);
  const int lanes = order == CUDNN_TENSOR_NCHW_VECT_C ? storage.lanes : 1;
  expect(extents[1] % lanes == 0, "{} channels do not fill vectors of {}", extents[1], lanes);

  Size step = 1;
  const auto place = [&](int axis) {
    packed.strides[axis] = step;
    step *= axis == 1 ? extents[axis] / lanes : extents[axis];
  };
  if (order == CUDNN_TENSOR_NHWC)
    place(1);
  for (int axis = rank - 1; axis >= 0; --axis)
    if (axis != 1 || order != CUDNN_TENSOR_NHWC)
      place(axis);
  *this = {storage.type, order, packed};
}

dnn::Tensor TensorDescriptor::operand() const {
  expect(layout.rank > 0, "a tensor's or filter's descriptor was never set");
  if (format == CUDNN_TENSOR_NCHW_VECT_C || legacyStorageOf(type).lanes > 1)
    fail(Status::NotSupported, "cuDNN's vectorized tensors (NCHW_VECT_C) are not supported");
  dnn::Tensor tensor = layout;
  tensor.type = storageOf(type);
  return tensor;
}

Size TensorDescriptor::bytes() const {
  const Storage& storage = legacyStorageOf(type);
  dnn::Tensor vectors = layout;
  if (format == CUDNN_TENSOR_NCHW_VECT_C)
    vectors.extents[1] /= storage.lanes;
  return spanOf(vectors) * storage.lanes * libraries::bytesOf(storage.element);
}

dnn::Tensor tensorAt(cudnnTensorDescriptor_t descriptor) {
  return descriptorAt<TensorDescriptor>(descriptor).operand();
}

dnn::Tensor filterAt(cudnnFilterDescriptor_t descriptor) {
  return descriptorAt<FilterDescriptor>(descriptor).operand();
}

dnn::Tensor tensorAt(cudnnTensorDescriptor_t descriptor, const void* data) {
  return withData(tensorAt(descriptor), data);
}

dnn::Tensor filterAt(cudnnFilterDescriptor_t descriptor, const void* data) {
  return withData(filterAt(descriptor), data);
}

dnn::Tensor tensorLike(const dnn::Tensor& model, cudnnTensorDescriptor_t descriptor,
                       const void* data) {
  const dnn::Tensor tensor = tensorAt(descriptor, data);
  expect(tensor.type == model.type, "the tensors have different data types");
  return tensor;
}

dnn::Tensor twinOf(const dnn::Tensor& model, cudnnTensorDescriptor_t descriptor, const void* data) {
  const dnn::Tensor tensor = tensorLike(model, descriptor, data);
  if (!std::ranges::equal(extentsOf(tensor), extentsOf(model)))
    refuse(CUDNN_STATUS_BAD_PARAM, "the extents {} and {} differ", shapeOf(model), shapeOf(tensor));
  return tensor;
}

double factorAt(const void* factor, Type type) {
  expect(factor != nullptr, "a scaling factor is null");
  return libraries::widened(factor, type == Type::Double ? Type::Double : Type::Float).real;
}

std::string shapeOf(const dnn::Tensor& tensor) {
  return fmt::format("{}", fmt::join(extentsOf(tensor), "x"));
}

#include "api/cudnn/symbols_tensors.def"

} // namespace cudaway::api::cudnn
