// Builds a plan, one operation at a time: gives each tensor a place, and collects the steps.
#pragma once

#include "api/cudnn/backend/layouts.h"
#include "api/cudnn/backend/plan.h"
#include "libraries/dnn/pointwise.h"
#include "libraries/dnn/reduction.h"

#include <set>

namespace cudaway::api::cudnn {

constexpr Size workspaceAlignment = 256;

constexpr Size alignedForWorkspace(Size bytes) {
  return libraries::divideUp(bytes, workspaceAlignment) * workspaceAlignment;
}

/// The memory of `operand`, seen through another layout.
inline Operand viewed(const Operand& operand, const dnn::Tensor& layout) {
  return {layout, operand.buffer, operand.offset};
}

class Planner {
public:
  explicit Planner(const Graph& graph) : graph_(graph) {}

  /// Ends the last operation. False if an earlier step has done the node's work.
  bool begin(const Node& node);
  Plan finish();

  void add(Step step) { plan_.steps.push_back(std::move(step)); }
  /// A step that calls `solve(stream, problem)`. `place(problem, bind)` sets each of the problem's
  /// tensors to `bind(operand)`: now without addresses, to check it, and again for each run.
  template <class Problem, class Place>
  void addChecked(Problem problem, void (*solve)(Stream&, const Problem&), Place place) {
    place(problem, [](const dnn::Tensor& layout) { return layout; });
    check(problem);
    add([=](const Run& run) {
      Problem bound = problem;
      place(bound, [&](const Operand& operand) { return run[operand]; });
      solve(run.stream, bound);
    });
  }
  /// The tensors in `problem` are not read.
  void apply(const dnn::Pointwise& problem, const std::array<Operand, dnn::maxInputs>& inputs,
             const Operand& output);
  void reduce(dnn::Reducer reducer, const Operand& input, const Operand& output, Type arithmetic);

  /// In device memory and without vectors, however the program passes it.
  Operand read(const Descriptor& tensor);
  Operand write(const Descriptor& tensor);
  /// The operation's tensor, or an absent operand if it has none.
  Operand readIfSet(AttributeName name);
  Operand writeIfSet(AttributeName name);
  /// The same, in a type that goes with `arithmetic`.
  Operand readIfSet(AttributeName name, Type arithmetic);
  Operand writeIfSet(AttributeName name, Type arithmetic);
  /// The host's memory of a tensor that is passed by value.
  Operand readOnHost(const Descriptor& tensor);

  /// In the workspace, until the operation ends.
  Operand temporary(const dnn::Tensor& model, Type type);
  void copy(const Operand& source, const Operand& target);
  /// `source` itself if it has the type.
  Operand converted(const Operand& source, Type type);
  /// Where to write `target` in another type. It is converted when the operation ends.
  Operand staged(const Operand& target, Type type);
  /// For a step that adds to its result: `target` starts as `previous`, unless that is absent.
  void preload(const Operand& previous, const Operand& target);

  /// The operation that alone reads `tensor`, if it could run now.
  [[nodiscard]] const Node* fusableReaderOf(const Descriptor& tensor) const;
  /// The current operation does that node's work too.
  void fuse(const Node& node) { fused_.insert(&node); }

private:
  /// The first and last nodes that use a buffer.
  struct Lifetime {
    const Node* first;
    const Node* last;
  };

  Operand allocate(const dnn::Tensor& layout, std::optional<Size> id);
  Operand place(const Descriptor& tensor);
  void endOperation();
  void layOutWorkspace();

  const Graph& graph_;
  const Node* node_ = nullptr;
  Plan plan_;
  std::vector<Lifetime> lifetimes_;
  std::map<Size, Operand> places_; ///< By the tensor's id.
  std::vector<std::pair<Operand, Operand>> lateCopies_;
  std::set<const Node*> fused_;
};

} // namespace cudaway::api::cudnn
