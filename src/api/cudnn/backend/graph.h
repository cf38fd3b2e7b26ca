// A graph's operations, in an order in which each follows those whose results it reads.
#pragma once

#include "api/cudnn/backend/descriptor.h"

namespace cudaway::api::cudnn {

inline Size idOf(const Descriptor& tensor) {
  return tensor.integer(CUDNN_ATTR_TENSOR_UNIQUE_ID);
}

/// Only the graph sees it, so it has no address in a variant pack.
inline bool isVirtual(const Descriptor& tensor) {
  return tensor.integer(CUDNN_ATTR_TENSOR_IS_VIRTUAL) != 0;
}

/// One number, whose address in a variant pack is the host's.
inline bool isByValue(const Descriptor& tensor) {
  return tensor.integer(CUDNN_ATTR_TENSOR_IS_BY_VALUE) != 0;
}

struct Node {
  const Descriptor* operation;
  std::vector<const Descriptor*> inputs = {};
  std::vector<const Descriptor*> outputs = {};
};

class Graph {
public:
  /// Refuses a cycle, two writers of a tensor, and two tensors with one id.
  explicit Graph(std::span<const Part> operations);

  [[nodiscard]] const std::vector<Node>& nodes() const { return nodes_; }
  /// Null for an input of the graph.
  [[nodiscard]] const Node* writerOf(const Descriptor& tensor) const;
  /// Null unless the tensor is virtual, and is read exactly once.
  [[nodiscard]] const Node* soleReaderOf(const Descriptor& tensor) const;

private:
  /// Its writer and readers are places in `nodes_`.
  struct Edge {
    const Descriptor* tensor;
    std::optional<std::size_t> writer = {};
    std::vector<std::size_t> readers = {};
  };

  Edge& edgeOf(const Descriptor& tensor);
  void connect();
  void sort();

  std::vector<Node> nodes_;
  std::map<Size, Edge> edges_;
};

} // namespace cudaway::api::cudnn
