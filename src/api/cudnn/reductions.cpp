// cuDNN's reductions.
#include "api/cudnn/tensors.h"
#include "libraries/dnn/reduction.h"
#include "libraries/dnn/walks.h"

#include <algorithm>
#include <host/dnn/operations.h>

namespace cudaway::api::cudnn {
namespace {

using dnn::Reducer;

struct Reducing {
  cudnnReduceTensorOp_t function = CUDNN_REDUCE_TENSOR_ADD;
  cudnnDataType_t arithmetic = CUDNN_DATA_FLOAT;
  cudnnNanPropagation_t nans = CUDNN_NOT_PROPAGATE_NAN;
  cudnnReduceTensorIndices_t indices = CUDNN_REDUCE_TENSOR_NO_INDICES;
  cudnnIndicesType_t indexType = CUDNN_32BIT_INDICES;
};

/// In the order of `cudnnReduceTensorOp_t`.
constexpr Reducer reducers[] = {Reducer::Sum,
                                Reducer::Product,
                                Reducer::Minimum,
                                Reducer::Maximum,
                                Reducer::AbsoluteMaximum,
                                Reducer::Mean,
                                Reducer::AbsoluteSum,
                                Reducer::Norm,
                                Reducer::NonzeroProduct};

void setReducing(const void* handle, int function, int arithmetic, int nans, int indices,
                 int indexType) {
  descriptorAt<Reducing>(handle) = {
      choiceOf(function, CUDNN_REDUCE_TENSOR_MUL_NO_ZEROS, "a reduction"),
      choiceOf(arithmetic, CUDNN_DATA_INT64, "a data type"), nanRuleOf(nans),
      choiceOf(indices, CUDNN_REDUCE_TENSOR_FLATTENED_INDICES, "a kind of index"),
      choiceOf(indexType, CUDNN_8BIT_INDICES, "a type of index")};
}

void getReducing(const void* handle, cudnnReduceTensorOp_t* function, cudnnDataType_t* arithmetic,
                 cudnnNanPropagation_t* nans, cudnnReduceTensorIndices_t* indices,
                 cudnnIndicesType_t* indexType) {
  const auto& reducing = descriptorAt<Reducing>(handle);
  outIfWanted(function, reducing.function);
  outIfWanted(arithmetic, reducing.arithmetic);
  outIfWanted(nans, reducing.nans);
  outIfWanted(indices, reducing.indices);
  outIfWanted(indexType, reducing.indexType);
}

/// Without data.
dnn::Reduction reductionOf(const void* descriptor, cudnnTensorDescriptor_t aTensor,
                           cudnnTensorDescriptor_t cTensor) {
  const auto& reducing = descriptorAt<Reducing>(descriptor);
  dnn::Reduction problem{.reducer = reducers[reducing.function],
                         .input = tensorAt(aTensor),
                         .output = tensorAt(cTensor),
                         .keepsNan = reducing.nans == CUDNN_PROPAGATE_NAN,
                         .arithmetic =
                             reducing.arithmetic == CUDNN_DATA_DOUBLE ? Type::Double : Type::Float};
  if (reducing.indices != CUDNN_REDUCE_TENSOR_NO_INDICES && problem.reducer >= Reducer::Minimum) {
    expectSupport(reducing.indexType == CUDNN_32BIT_INDICES, "indices must have 32 bits");
    expectSupport(problem.input.elementCount() / problem.output.elementCount() <= INT32_MAX,
                  "the indices would not fit in 32 bits");
    problem.positions = dnn::packed(problem.output);
    problem.positions.type = Type::Int32;
  }
  dnn::check(problem);
  return problem;
}

std::size_t indexBytesOf(const dnn::Reduction& problem) {
  return problem.positions.rank == 0 ? 0 : problem.positions.elementCount() * sizeof(std::int32_t);
}

void getIndexBytes(cudnnHandle_t handle, const void* descriptor, cudnnTensorDescriptor_t aTensor,
                   cudnnTensorDescriptor_t cTensor, std::size_t* bytes) {
  descriptorAt<Handle>(handle);
  out(bytes) = indexBytesOf(reductionOf(descriptor, aTensor, cTensor));
}

/// Scratch memory comes from the stream.
void getWorkspaceBytes(cudnnHandle_t handle, const void* descriptor,
                       cudnnTensorDescriptor_t aTensor, cudnnTensorDescriptor_t cTensor,
                       std::size_t* bytes) {
  descriptorAt<Handle>(handle);
  reductionOf(descriptor, aTensor, cTensor);
  out(bytes) = 0;
}

void reduce(cudnnHandle_t handle, const void* descriptor, void* indices, std::size_t indexBytes,
            void* /*workspace*/, std::size_t /*workspaceBytes*/, const void* alpha,
            cudnnTensorDescriptor_t aTensor, const void* a, const void* beta,
            cudnnTensorDescriptor_t cTensor, void* c) {
  dnn::Reduction problem = reductionOf(descriptor, aTensor, cTensor);
  const std::size_t needed = indexBytesOf(problem);
  expect(needed <= (indices == nullptr ? 0 : indexBytes), "the indices need {} bytes", needed);
  problem.input = tensorAt(aTensor, a);
  problem.output = tensorAt(cTensor, c);
  problem.positions.data = indices;
  problem.blend = blendAt(alpha, beta, problem.output.type);
  dnn::reduce(*streamOf(handle), problem);
}

} // namespace

#include "api/cudnn/symbols_reductions.def"

} // namespace cudaway::api::cudnn
