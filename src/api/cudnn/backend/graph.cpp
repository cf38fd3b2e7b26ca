#include "api/cudnn/backend/graph.h"

#include <algorithm>
#include <set>

namespace cudaway::api::cudnn {
namespace {

bool isWritten(const Descriptor& operation, const AttributeRow& row) {
  if (row.is(AttributeRow::WrittenInTraining))
    return operation.integer(CUDNN_ATTR_OPERATION_NORM_FWD_PHASE) == CUDNN_NORM_FWD_TRAINING;
  // A gradient may name the activation's result beside its input.
  if (row.name == CUDNN_ATTR_OPERATION_POINTWISE_YDESC)
    return !operation.has(CUDNN_ATTR_OPERATION_POINTWISE_DXDESC);
  return row.is(AttributeRow::Written);
}

Node nodeOf(const Descriptor& operation) {
  expect(std::string_view(operation.row().label).starts_with("CUDNN_BACKEND_OPERATION_"),
         "a {} is not an operation", operation.row().label);
  Node node{&operation};
  for (const AttributeRow& row : operation.row().attributes)
    if (row.partKind == CUDNN_BACKEND_TENSOR_DESCRIPTOR)
      for (const Part& tensor : operation.parts(row.name))
        (isWritten(operation, row) ? node.outputs : node.inputs).push_back(tensor.get());
  return node;
}

bool areAlike(const Descriptor& a, const Descriptor& b) {
  return std::ranges::all_of(a.row().attributes, [&](const AttributeRow& row) {
    return row.name == CUDNN_ATTR_TENSOR_BYTE_ALIGNMENT ||
           a.value(row.name).numbers == b.value(row.name).numbers;
  });
}

} // namespace

Graph::Graph(std::span<const Part> operations) {
  for (const Part& operation : operations)
    nodes_.push_back(nodeOf(*operation));
  connect();
  sort();
  connect();
}

const Node* Graph::writerOf(const Descriptor& tensor) const {
  const Edge& edge = edges_.at(idOf(tensor));
  return edge.writer ? &nodes_[*edge.writer] : nullptr;
}

const Node* Graph::soleReaderOf(const Descriptor& tensor) const {
  const Edge& edge = edges_.at(idOf(tensor));
  return isVirtual(tensor) && edge.readers.size() == 1 ? &nodes_[edge.readers.front()] : nullptr;
}

Graph::Edge& Graph::edgeOf(const Descriptor& tensor) {
  Edge& edge = edges_.try_emplace(idOf(tensor), Edge{&tensor}).first->second;
  expect(areAlike(*edge.tensor, tensor), "two different tensors have the id {}", idOf(tensor));
  return edge;
}

void Graph::connect() {
  edges_.clear();
  for (std::size_t place = 0; place < nodes_.size(); ++place) {
    for (const Descriptor* tensor : nodes_[place].inputs)
      edgeOf(*tensor).readers.push_back(place);
    for (const Descriptor* tensor : nodes_[place].outputs) {
      Edge& edge = edgeOf(*tensor);
      expect(!edge.writer, "tensor {} is written twice", idOf(*tensor));
      edge.writer = place;
    }
  }
}

/// Kahn's algorithm. It keeps the program's order wherever it can.
void Graph::sort() {
  std::vector<std::vector<std::size_t>> followers(nodes_.size());
  std::vector<std::size_t> awaited(nodes_.size());
  for (const auto& [id, edge] : edges_)
    for (const std::size_t reader : edge.readers)
      if (edge.writer && *edge.writer != reader) {
        followers[*edge.writer].push_back(reader);
        ++awaited[reader];
      }

  std::set<std::size_t> ready;
  for (std::size_t place = 0; place < nodes_.size(); ++place)
    if (awaited[place] == 0)
      ready.insert(place);
  std::vector<Node> sorted;
  while (!ready.empty()) {
    const std::size_t place = ready.extract(ready.begin()).value();
    sorted.push_back(nodes_[place]);
    for (const std::size_t follower : followers[place])
      if (--awaited[follower] == 0)
        ready.insert(follower);
  }
  expect(sorted.size() == nodes_.size(), "the graph has a cycle");
  nodes_ = std::move(sorted);
}

} // namespace cudaway::api::cudnn
