#include "api/cudnn/backend/planner.h"

#include "api/cudnn/backend/reordering.h"

#include <algorithm>
#include <ranges>

namespace cudaway::api::cudnn {
namespace {

bool isVectorized(const Descriptor& tensor) {
  return tensor.integer(CUDNN_ATTR_TENSOR_VECTOR_COUNT) > 1 && !isVirtual(tensor);
}

/// A vectorized tensor and its plain copy, each with one more axis, for the lanes of a vector.
std::pair<Operand, Operand> withLanes(const Descriptor& tensor, const Operand& vectors,
                                      const Operand& plain) {
  const Size lanes = tensor.integer(CUDNN_ATTR_TENSOR_VECTOR_COUNT);
  const auto axis = static_cast<int>(tensor.integer(CUDNN_ATTR_TENSOR_VECTORIZED_DIMENSION));
  // Its strides count whole vectors.
  dnn::Tensor layout = split(vectors, axis, lanes);
  for (int other = 0; other < layout.rank; ++other)
    layout.strides[other] *= other == axis ? 1 : lanes;
  layout.strides[axis + 1] = 1;
  return {viewed(vectors, layout), viewed(plain, split(plain, axis, lanes))};
}

void expectWritable(const Operand& operand, const Descriptor& tensor) {
  if (isByValue(tensor) || overlapsItself(operand))
    refuse(CUDNN_STATUS_NOT_SUPPORTED_LAYOUT,
           "tensor {} is written, but overlaps itself or is passed by value", idOf(tensor));
}

} // namespace

bool Planner::begin(const Node& node) {
  endOperation();
  node_ = &node;
  return !fused_.contains(&node);
}

Plan Planner::finish() {
  endOperation();
  layOutWorkspace();
  return std::move(plan_);
}

void Planner::apply(const dnn::Pointwise& problem,
                    const std::array<Operand, dnn::maxInputs>& inputs, const Operand& output) {
  addChecked(problem, dnn::apply, [=](dnn::Pointwise& bound, const auto& bind) {
    std::ranges::transform(inputs, bound.inputs, bind);
    bound.output = bind(output);
  });
}

void Planner::reduce(dnn::Reducer reducer, const Operand& input, const Operand& output,
                     Type arithmetic) {
  addChecked(dnn::Reduction{.reducer = reducer, .arithmetic = arithmetic}, dnn::reduce,
             [=](dnn::Reduction& bound, const auto& bind) {
               bound.input = bind(input);
               bound.output = bind(output);
             });
}

Operand Planner::read(const Descriptor& tensor) {
  expectSupport(!isVirtual(tensor) || places_.contains(idOf(tensor)),
                "no operation writes the virtual tensor {}", idOf(tensor));
  const Operand source = place(tensor);
  if (isReordered(tensor))
    return unscrambled(*this, tensor, source);
  if (!isByValue(tensor) && !isVectorized(tensor))
    return source;
  const Operand plain = temporary(source, source.type);
  if (isByValue(tensor)) {
    add([=](const Run& run) { dnn::fill(run.stream, run[plain], run.number(source)); });
  } else {
    const auto [vectors, elements] = withLanes(tensor, source, plain);
    copy(vectors, elements);
  }
  return plain;
}

Operand Planner::write(const Descriptor& tensor) {
  const Operand target = place(tensor);
  if (!isVectorized(tensor)) {
    expectWritable(target, tensor);
    return target;
  }
  const Operand plain = temporary(target, target.type);
  const auto [vectors, elements] = withLanes(tensor, target, plain);
  expectWritable(vectors, tensor);
  lateCopies_.emplace_back(elements, vectors);
  return plain;
}

Operand Planner::readIfSet(AttributeName name) {
  return node_->operation->has(name) ? read(node_->operation->part(name)) : Operand{};
}

Operand Planner::writeIfSet(AttributeName name) {
  return node_->operation->has(name) ? write(node_->operation->part(name)) : Operand{};
}

Operand Planner::readIfSet(AttributeName name, Type arithmetic) {
  const Operand source = readIfSet(name);
  return converted(source, storageFor(source.type, arithmetic));
}

Operand Planner::writeIfSet(AttributeName name, Type arithmetic) {
  const Operand target = writeIfSet(name);
  return staged(target, storageFor(target.type, arithmetic));
}

Operand Planner::readOnHost(const Descriptor& tensor) {
  expectSupport(isByValue(tensor) && !isVirtual(tensor), "tensor {} must be passed by value",
                idOf(tensor));
  return place(tensor);
}

Operand Planner::temporary(const dnn::Tensor& model, Type type) {
  return allocate(packedLike(model, type), std::nullopt);
}

void Planner::copy(const Operand& source, const Operand& target) {
  add([=](const Run& run) { dnn::copy(run.stream, run[source], run[target]); });
}

Operand Planner::converted(const Operand& source, Type type) {
  if (!source.buffer || source.type == type)
    return source;
  const Operand result = temporary(source, type);
  copy(source, result);
  return result;
}

Operand Planner::staged(const Operand& target, Type type) {
  if (!target.buffer || target.type == type)
    return target;
  return lateCopies_.emplace_back(temporary(target, type), target).first;
}

void Planner::preload(const Operand& previous, const Operand& target) {
  if (previous.buffer && previous.buffer != target.buffer)
    copy(previous, target);
}

const Node* Planner::fusableReaderOf(const Descriptor& tensor) const {
  const Node* reader = graph_.soleReaderOf(tensor);
  if (reader == nullptr)
    return nullptr;
  const auto isReady = [&](const Descriptor* input) {
    const Node* writer = graph_.writerOf(*input);
    return idOf(*input) == idOf(tensor) || writer == nullptr || writer < node_;
  };
  return std::ranges::all_of(reader->inputs, isReady) ? reader : nullptr;
}

Operand Planner::allocate(const dnn::Tensor& layout, std::optional<Size> id) {
  const Size elementBytes = libraries::bytesOf(layout.type);
  plan_.buffers.push_back({id, elementBytes, layout.elementCount() * elementBytes});
  lifetimes_.push_back({node_, node_});
  return {layout, plan_.buffers.size() - 1};
}

Operand Planner::place(const Descriptor& tensor) {
  const auto [entry, isNew] = places_.try_emplace(idOf(tensor));
  Operand& operand = entry->second;
  if (isNew) {
    const dnn::Tensor layout = layoutAt(tensor);
    operand = isVirtual(tensor) ? temporary(layout, layout.type) : allocate(layout, idOf(tensor));
  }
  lifetimes_[*operand.buffer].last = node_;
  return operand;
}

void Planner::endOperation() {
  for (const auto& [source, target] : std::views::reverse(lateCopies_))
    copy(source, target);
  lateCopies_.clear();
}

/// Each buffer takes the first gap among those that are still in use.
void Planner::layOutWorkspace() {
  std::map<Size, std::size_t> live; // By offset.
  Size end = 0;
  for (std::size_t index = 0; index < plan_.buffers.size(); ++index) {
    Buffer& buffer = plan_.buffers[index];
    if (buffer.id)
      continue;
    std::erase_if(live, [&](const auto& entry) {
      return lifetimes_[entry.second].last < lifetimes_[index].first;
    });
    for (const auto& [offset, other] : live) {
      if (buffer.offset + buffer.bytes <= offset)
        break;
      buffer.offset = alignedForWorkspace(offset + plan_.buffers[other].bytes);
    }
    live.emplace(buffer.offset, index);
    end = std::max(end, buffer.offset + buffer.bytes);
    expectSupport(end < Size{1} << 56, "the workspace would be larger than any memory");
  }
  // The program's workspace may start anywhere.
  plan_.workspaceBytes = end == 0 ? 0 : end + workspaceAlignment - 1;
}

} // namespace cudaway::api::cudnn
