#include "dnn/graphs.h"

#include <ranges>

namespace cudaway::tests {
namespace {

std::vector<void*> handlesOf(const std::vector<Backend>& parts) {
  return {parts.begin(), parts.end()};
}

std::string lastError() {
  char message[1000] = {};
  cudnnGetLastErrorString(message, sizeof message);
  return message;
}

/// Whether it rounds the operands to a transform's domain, as the tolerances do not allow.
bool transformsOperands(const Backend& configuration) {
  cudnnBackendNumericalNote_t notes[CUDNN_NUMERICAL_NOTE_TYPE_COUNT];
  std::int64_t count = 0;
  EXPECT_EQ(
      cudnnBackendGetAttribute(configuration.parts(ATTRIBUTE(ENGINECFG_ENGINE), KIND(ENGINE))[0],
                               ATTRIBUTE(ENGINE_NUMERICAL_NOTE), CUDNN_TYPE_NUMERICAL_NOTE,
                               std::ssize(notes), &count, notes),
      CUDNN_STATUS_SUCCESS);
  return std::any_of(notes, notes + count, [](auto note) {
    return note == CUDNN_NUMERICAL_NOTE_FFT || note == CUDNN_NUMERICAL_NOTE_WINOGRAD ||
           note == CUDNN_NUMERICAL_NOTE_REDUCED_PRECISION_REDUCTION;
  });
}

void missEngine() {
  if (isNvidiasLibrary())
    GTEST_SKIP() << "NVIDIA's library has no engine for one of these graphs";
  FAIL() << lastError();
}

} // namespace

Backend::Backend(cudnnBackendDescriptorType_t kind) {
  cudnnBackendDescriptor_t handle = nullptr;
  EXPECT_EQ(cudnnBackendCreateDescriptor(kind, &handle), CUDNN_STATUS_SUCCESS);
  owner_.reset(handle, cudnnBackendDestroyDescriptor);
}

Backend::Backend(cudnnBackendDescriptorType_t kind, const Attributes& attributes) : Backend(kind) {
  if (const cudnnStatus_t status = finalize(attributes); status != CUDNN_STATUS_SUCCESS)
    throw std::runtime_error(std::to_string(kind) + ": " + cudnnGetErrorString(status) + ": " +
                             lastError());
}

cudnnStatus_t Backend::set(const Attribute& attribute) {
  parts_.insert(parts_.end(), attribute.parts.begin(), attribute.parts.end());
  return cudnnBackendSetAttribute(*this, attribute.name, attribute.type, attribute.count,
                                  attribute.bytes.data());
}

cudnnStatus_t Backend::finalize(const Attributes& attributes) {
  for (const Attribute& attribute : attributes)
    EXPECT_EQ(set(attribute), CUDNN_STATUS_SUCCESS) << attribute.name << ": " << lastError();
  return cudnnBackendFinalize(*this);
}

std::int64_t Backend::countOf(cudnnBackendAttributeName_t name,
                              cudnnBackendAttributeType_t type) const {
  std::int64_t count = 0;
  EXPECT_EQ(cudnnBackendGetAttribute(*this, name, type, 0, &count, nullptr), CUDNN_STATUS_SUCCESS);
  return count;
}

std::int64_t Backend::integer(cudnnBackendAttributeName_t name) const {
  std::int64_t value = 0;
  EXPECT_EQ(cudnnBackendGetAttribute(*this, name, CUDNN_TYPE_INT64, 1, nullptr, &value),
            CUDNN_STATUS_SUCCESS);
  return value;
}

std::vector<Backend> Backend::parts(cudnnBackendAttributeName_t name,
                                    cudnnBackendDescriptorType_t kind) const {
  constexpr int capacity = 8;
  std::vector<Backend> found;
  std::generate_n(std::back_inserter(found), kind == KIND(ENGINECFG) ? capacity : 1,
                  [&] { return Backend(kind); });
  std::int64_t count = 0;
  EXPECT_EQ(cudnnBackendGetAttribute(*this, name, CUDNN_TYPE_BACKEND_DESCRIPTOR, std::ssize(found),
                                     &count, static_cast<void*>(handlesOf(found).data())),
            CUDNN_STATUS_SUCCESS);
  found.erase(found.begin() + count, found.end());
  for (Backend& part : found)
    part.parts_.push_back(*this);
  return found;
}

Attribute::Attribute(cudnnBackendAttributeName_t name, cudnnBackendAttributeType_t type, int value)
    : Attribute(name, type, std::vector{value}) {}
Attribute::Attribute(cudnnBackendAttributeName_t name, cudnnDataType_t type)
    : Attribute(name, CUDNN_TYPE_DATA_TYPE, type) {}
Attribute::Attribute(cudnnBackendAttributeName_t name, cudnnHandle_t handle)
    : Attribute(name, CUDNN_TYPE_HANDLE, std::vector<void*>{handle}) {}
Attribute::Attribute(cudnnBackendAttributeName_t name, bool value)
    : Attribute(name, CUDNN_TYPE_BOOLEAN, std::vector<char>{static_cast<char>(value)}) {}
Attribute::Attribute(cudnnBackendAttributeName_t name, int value) : Attribute(name, Axes{value}) {}
Attribute::Attribute(cudnnBackendAttributeName_t name, float value)
    : Attribute(name, CUDNN_TYPE_FLOAT, std::vector{value}) {}
Attribute::Attribute(cudnnBackendAttributeName_t name, double value)
    : Attribute(name, CUDNN_TYPE_DOUBLE, std::vector{value}) {}
Attribute::Attribute(cudnnBackendAttributeName_t name, const Axes& values)
    : Attribute(name, CUDNN_TYPE_INT64, std::vector<std::int64_t>(values.begin(), values.end())) {}
Attribute::Attribute(cudnnBackendAttributeName_t name, const Backend& part)
    : Attribute(name, std::vector<Backend>{part}) {}
Attribute::Attribute(cudnnBackendAttributeName_t name, const std::vector<Backend>& parts)
    : Attribute(name, CUDNN_TYPE_BACKEND_DESCRIPTOR, handlesOf(parts)) {
  this->parts = parts;
}

Attributes operator+(Attributes first, const Attributes& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Attributes tensorAttributes(int id, cudnnDataType_t type, const Axes& extents,
                            const Axes& strides) {
  return {{ATTRIBUTE(TENSOR_UNIQUE_ID), id},
          {ATTRIBUTE(TENSOR_DATA_TYPE), type},
          {ATTRIBUTE(TENSOR_DIMENSIONS), extents},
          {ATTRIBUTE(TENSOR_STRIDES), strides},
          {ATTRIBUTE(TENSOR_BYTE_ALIGNMENT), 16}};
}

Tensor coarse(Tensor tensor) {
  tensor.transform([](double value) { return std::round(value * 8) / 8; });
  return tensor;
}

Backend Graph::operator()(const Tensor& tensor, const Attributes& more) {
  const int id = ids_.try_emplace(&tensor, nextId_++).first->second;
  addresses[id] = tensor.data();
  return {KIND(TENSOR), tensorAttributes(id, tensor.type, tensor.extents, tensor.strides) + more};
}

Backend Graph::inner(const Tensor& model, cudnnDataType_t type, const Attributes& more) {
  return {KIND(TENSOR), tensorAttributes(nextId_++, type, model.extents, model.strides) +
                            Attributes{{ATTRIBUTE(TENSOR_IS_VIRTUAL), true}} + more};
}

Backend Graph::number(double value, cudnnDataType_t type, int rank) {
  const cudaDataType storage = type == CUDNN_DATA_FLOAT    ? CUDA_R_32F
                               : type == CUDNN_DATA_DOUBLE ? CUDA_R_64F
                                                           : CUDA_R_64I;
  addresses[nextId_] =
      memory_.emplace_back(storage, std::vector<Number>{value}, Array::Place::Host);
  const Axes ones(rank, 1);
  return {KIND(TENSOR), tensorAttributes(nextId_++, type, ones, ones) +
                            Attributes{{ATTRIBUTE(TENSOR_IS_BY_VALUE), true}}};
}

void Graph::add(cudnnBackendDescriptorType_t kind, const Attributes& attributes) {
  operations.emplace_back(kind, attributes);
}

void Graph::pointwise(cudnnPointwiseMode_t mode, const std::vector<Backend>& tensors,
                      const Attributes& settings, const Attributes& factors) {
  const Attributes basics = {{ATTRIBUTE(POINTWISE_MODE), CUDNN_TYPE_POINTWISE_MODE, mode},
                             {ATTRIBUTE(POINTWISE_MATH_PREC), CUDNN_DATA_FLOAT}};
  const bool isGradient = mode / 100 == CUDNN_POINTWISE_RELU_BWD / 100;
  const auto inputs = isGradient ? std::vector{OPERAND(POINTWISE_DYDESC), OPERAND(POINTWISE_XDESC)}
                                 : std::vector{OPERAND(POINTWISE_XDESC), OPERAND(POINTWISE_BDESC),
                                               OPERAND(POINTWISE_TDESC)};
  Attributes operands = {
      {OPERAND(POINTWISE_PW_DESCRIPTOR), Backend(KIND(POINTWISE), basics + settings)},
      {isGradient ? OPERAND(POINTWISE_DXDESC) : OPERAND(POINTWISE_YDESC), tensors.back()}};
  for (std::size_t index = 0; index + 1 < tensors.size(); ++index)
    operands.emplace_back(inputs[index], tensors[index]);
  add(OPERATION(POINTWISE), operands + factors);
}

void Graph::product(const Backend& a, const Backend& b, const Backend& c, cudnnDataType_t compute) {
  add(OPERATION(MATMUL),
      {{OPERAND(MATMUL_ADESC), a},
       {OPERAND(MATMUL_BDESC), b},
       {OPERAND(MATMUL_CDESC), c},
       {OPERAND(MATMUL_DESC), Backend(KIND(MATMUL), {{ATTRIBUTE(MATMUL_COMP_TYPE), compute}})}});
}

Backend Graph::finalized() const {
  return {KIND(OPERATIONGRAPH),
          {{ATTRIBUTE(OPERATIONGRAPH_HANDLE), dnnHandle()},
           {ATTRIBUTE(OPERATIONGRAPH_OPS), operations}}};
}

std::optional<Backend> Graph::plan() const {
  const Backend graph = finalized();
  for (const auto mode : {CUDNN_HEUR_MODE_A, CUDNN_HEUR_MODE_FALLBACK}) {
    Backend heuristics(KIND(ENGINEHEUR));
    if (heuristics.finalize({{ATTRIBUTE(ENGINEHEUR_OPERATION_GRAPH), graph},
                             {ATTRIBUTE(ENGINEHEUR_MODE), CUDNN_TYPE_HEUR_MODE, mode}}) !=
            CUDNN_STATUS_SUCCESS ||
        heuristics.countOf(ATTRIBUTE(ENGINEHEUR_RESULTS), CUDNN_TYPE_BACKEND_DESCRIPTOR) == 0)
      continue;
    for (const Backend& configuration :
         heuristics.parts(ATTRIBUTE(ENGINEHEUR_RESULTS), KIND(ENGINECFG))) {
      Backend plan(KIND(EXECUTION_PLAN));
      if (!transformsOperands(configuration) &&
          plan.finalize({{ATTRIBUTE(EXECUTION_PLAN_HANDLE), dnnHandle()},
                         {ATTRIBUTE(EXECUTION_PLAN_ENGINE_CONFIG), configuration}}) ==
              CUDNN_STATUS_SUCCESS)
        return plan;
    }
  }
  return std::nullopt;
}

cudnnStatus_t Graph::execute(const Backend& plan, cudnnHandle_t handle) {
  // It is full of random bytes, as are those that frameworks reuse.
  const auto bytes = plan.integer(ATTRIBUTE(EXECUTION_PLAN_WORKSPACE_SIZE));
  void* workspace = nullptr;
  if (bytes > 0)
    workspace = memory_.emplace_back(CUDA_R_8U, bytes);
  const auto ids = std::views::keys(addresses);
  const auto pointers = std::views::values(addresses);
  const Backend pack(
      KIND(VARIANT_PACK),
      {{ATTRIBUTE(VARIANT_PACK_UNIQUE_IDS), Axes(ids.begin(), ids.end())},
       {ATTRIBUTE(VARIANT_PACK_DATA_POINTERS), CUDNN_TYPE_VOID_PTR,
        std::vector(pointers.begin(), pointers.end())},
       {ATTRIBUTE(VARIANT_PACK_WORKSPACE), CUDNN_TYPE_VOID_PTR, std::vector<void*>{workspace}}});
  return cudnnBackendExecute(handle, plan, pack);
}

bool Graph::run() {
  const std::optional<Backend> found = plan();
  if (found)
    EXPECT_EQ(execute(*found), CUDNN_STATUS_SUCCESS) << lastError();
  else
    missEngine();
  return found.has_value();
}

void Graph::expectResults(std::initializer_list<std::reference_wrapper<const Tensor>> results,
                          double slack) {
  if (run())
    for (const auto& result : results)
      EXPECT_TRUE(result.get().matches(slack)) << "result " << &result - results.begin();
}

} // namespace cudaway::tests
