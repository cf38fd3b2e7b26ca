// Builds and runs graphs through cuDNN's backend API.
#pragma once

#include "dnn/tensors.h"

#include <map>
#include <optional>

/// The names of the API, without the words that all share.
#define KIND(name) CUDNN_BACKEND_##name##_DESCRIPTOR
#define OPERATION(name) KIND(OPERATION_##name)
#define ATTRIBUTE(name) CUDNN_ATTR_##name
#define OPERAND(name) CUDNN_ATTR_OPERATION_##name

namespace cudaway::tests {

struct Attribute;
using Attributes = std::vector<Attribute>;

/// Owns a backend descriptor, and those that it was given.
class Backend {
public:
  explicit Backend(cudnnBackendDescriptorType_t kind);
  /// Finalized, or else the test fails.
  Backend(cudnnBackendDescriptorType_t kind, const Attributes& attributes);

  operator cudnnBackendDescriptor_t() const { return owner_.get(); }

  cudnnStatus_t set(const Attribute& attribute);
  /// Sets them all, and gives the status of cudnnBackendFinalize.
  cudnnStatus_t finalize(const Attributes& attributes);

  [[nodiscard]] std::int64_t countOf(cudnnBackendAttributeName_t name,
                                     cudnnBackendAttributeType_t type) const;
  [[nodiscard]] std::int64_t integer(cudnnBackendAttributeName_t name) const;
  [[nodiscard]] std::vector<Backend> parts(cudnnBackendAttributeName_t name,
                                           cudnnBackendDescriptorType_t kind) const;

private:
  std::vector<Backend> parts_;
  std::shared_ptr<void> owner_;
};

struct Attribute {
  template <class T>
  Attribute(cudnnBackendAttributeName_t name, cudnnBackendAttributeType_t type,
            const std::vector<T>& elements)
      : name(name), type(type), count(std::ssize(elements)),
        bytes(reinterpret_cast<const char*>(elements.data()), elements.size() * sizeof(T)) {}
  /// For an enumeration.
  Attribute(cudnnBackendAttributeName_t name, cudnnBackendAttributeType_t type, int value);
  Attribute(cudnnBackendAttributeName_t name, cudnnDataType_t type);
  Attribute(cudnnBackendAttributeName_t name, cudnnHandle_t handle);
  Attribute(cudnnBackendAttributeName_t name, bool value);
  Attribute(cudnnBackendAttributeName_t name, int value);
  Attribute(cudnnBackendAttributeName_t name, float value);
  Attribute(cudnnBackendAttributeName_t name, double value);
  Attribute(cudnnBackendAttributeName_t name, const Axes& values);
  Attribute(cudnnBackendAttributeName_t name, const Backend& part);
  Attribute(cudnnBackendAttributeName_t name, const std::vector<Backend>& parts);

  cudnnBackendAttributeName_t name;
  cudnnBackendAttributeType_t type;
  std::int64_t count;
  std::string bytes;
  std::vector<Backend> parts;
};

Attributes operator+(Attributes first, const Attributes& second);

Attributes tensorAttributes(int id, cudnnDataType_t type, const Axes& extents, const Axes& strides);

/// Multiples of an eighth, whose products and sums every engine gets exactly.
Tensor coarse(Tensor tensor);

class Graph {
public:
  /// The descriptor of a tensor in memory. It has the same id each time.
  Backend operator()(const Tensor& tensor, const Attributes& more = {});
  /// A new virtual tensor with the layout of `model`.
  Backend inner(const Tensor& model, cudnnDataType_t type = CUDNN_DATA_FLOAT,
                const Attributes& more = {});
  /// Passed by value.
  Backend number(double value, cudnnDataType_t type = CUDNN_DATA_FLOAT, int rank = 4);

  void add(cudnnBackendDescriptorType_t kind, const Attributes& attributes);
  /// `tensors` are the inputs, then the output. A gradient's inputs are dy, then x.
  void pointwise(cudnnPointwiseMode_t mode, const std::vector<Backend>& tensors,
                 const Attributes& settings = {}, const Attributes& factors = {});
  void product(const Backend& a, const Backend& b, const Backend& c,
               cudnnDataType_t compute = CUDNN_DATA_FLOAT);

  [[nodiscard]] Backend finalized() const;
  /// From the first engine that works, of those that the heuristics propose.
  [[nodiscard]] std::optional<Backend> plan() const;
  cudnnStatus_t execute(const Backend& plan, cudnnHandle_t handle = dnnHandle());
  /// Plans and executes. Without an engine, the test fails, or is skipped on NVIDIA's library.
  [[nodiscard]] bool run();
  /// The same, and checks the tensors.
  void expectResults(std::initializer_list<std::reference_wrapper<const Tensor>> results,
                     double slack = 16);

  std::vector<Backend> operations;
  std::map<int, void*> addresses; ///< By id.

private:
  int nextId_ = 1;
  std::map<const Tensor*, int> ids_;
  std::vector<Array> memory_;
};

} // namespace cudaway::tests
