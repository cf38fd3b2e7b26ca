#include "libraries/dnn/onednn_plan.h"

#include "libraries/dnn/convolution_pieces.h"

#include <map>
#include <numeric>

namespace cudaway::libraries::dnn {
namespace {

using enum OneDnnLibrary::Role;

/// Of each pass's source, weights and result.
constexpr OneDnnLibrary::Role passRoles[][3] = {{Input, Filter, Output},
                                                {OutputGradient, Filter, InputGradient},
                                                {Input, OutputGradient, FilterGradient}};
constexpr int result = 2;
constexpr int scratchpad = 3;
constexpr Size bufferAlignment = 256;

} // namespace

OneDnnPlan::OneDnnPlan(const OneDnnLibrary& library, Pass pass, const Convolution& problem,
                       Size threads, bool mayCutRows)
    : library_(library), pass_(pass) {
  const ConvolutionPieces cut = cutConvolution(pass, problem, threads, mayCutRows);
  parts_ = cut.parts;
  std::map<std::vector<Size>, const Routine*> known;
  for (const std::vector<ConvolutionBlock>& blocks : cut.pieces) {
    std::vector<Step>& steps = pieces_.emplace_back();
    for (const ConvolutionBlock& block : blocks) {
      const Routine*& routine = known[keyOf(pass, block.problem)];
      if (routine == nullptr)
        routine = &routines_.emplace_back(routineFor(block.problem));
      steps.push_back({routine, std::to_array(block.offsets)});
    }
  }
}

std::vector<Size> OneDnnPlan::keyOf(Pass pass, const Convolution& problem) {
  std::vector<Size> key{static_cast<Size>(pass), problem.groups};
  for (const Tensor* tensor : {&problem.input, &problem.filter, &problem.output})
    for (int axis = 0; axis < tensor->rank; ++axis)
      key.insert(key.end(), {tensor->extents[axis], tensor->strides[axis]});
  for (const auto& [stride, dilation, before, after] :
       std::span(problem.sweeps, problem.spatialRank()))
    key.insert(key.end(), {stride, dilation, before, after});
  return key;
}

Size OneDnnPlan::scratchBytes() const {
  return std::reduce(bufferBytes_.begin(), bufferBytes_.end());
}

OneDnnPlan::Routine OneDnnPlan::routineFor(const Convolution& block) {
  const auto reserve = [&](int buffer, const void* layout) {
    const Size bytes = divideUp(library_.bytesOf(layout) + 1, bufferAlignment) * bufferAlignment;
    bufferBytes_[buffer] = std::max(bufferBytes_[buffer], bytes);
  };
  const auto withScratchpad = [&](Primitive primitive) {
    reserve(scratchpad, library_.layoutOf(primitive, Scratchpad));
    return primitive;
  };

  Routine routine{withScratchpad(library_.convolution(pass_, block)), {}, {}};
  const Roles roles = rolesOf(pass_);
  for (int index = 0; const auto operand : {roles.source, roles.weights, roles.result}) {
    const OneDnnLibrary::Object ours =
        library_.layoutOf(block.*operand, operand == &Convolution::filter ? block.groups : 1);
    const void* chosen =
        library_.layoutOf(routine.convolution, passRoles[static_cast<int>(pass_)][index]);
    const bool isAdded = index == result && pass_ == Pass::BackwardFilter;
    if (isAdded)
      routine.addition = withScratchpad(library_.reorder(chosen, ours.get(), true));
    if (isAdded || !library_.areEqual(ours.get(), chosen)) {
      reserve(index, chosen);
      routine.reorders[index] =
          withScratchpad(index == result ? library_.reorder(chosen, ours.get())
                                         : library_.reorder(ours.get(), chosen));
    }
    ++index;
  }
  return routine;
}

OneDnnPlan::Worker::Worker(const OneDnnPlan& plan, const Pointers& operands, Size partStep,
                           std::byte* scratch)
    : plan_(plan), operands_(operands), partStep_(partStep), runner_(plan.library_) {
  for (std::size_t index = 0; index < buffers_.size(); ++index)
    buffers_[index] = std::exchange(scratch, scratch + plan.bufferBytes_[index]);
}

void OneDnnPlan::Worker::reorder(const Primitive& primitive, void* from, void* to) {
  runner_.run(primitive, {{Input, from}, {Output, to}, {Scratchpad, buffers_[scratchpad]}});
}

void OneDnnPlan::Worker::run(Size piece) {
  const auto& roles = passRoles[static_cast<int>(plan_.pass_)];
  const std::vector<Step>& steps = plan_.pieces_[piece];
  for (const Step& step : steps) {
    const Routine& routine = *step.routine;
    const auto ours = [&](int index) {
      return operands_[index] + step.offsets[index] +
             (index == result ? piece % plan_.parts_ * partStep_ : 0);
    };
    const auto isPacked = [&](int index) { return routine.reorders[index].code != nullptr; };
    const auto argument = [&](int index) {
      return OneDnnLibrary::Argument{roles[index], isPacked(index) ? buffers_[index] : ours(index)};
    };
    for (int index = 0; index < result; ++index)
      if (const std::pair block(&routine, step.offsets[index]);
          isPacked(index) && std::exchange(packed_[index], block) != block)
        reorder(routine.reorders[index], ours(index), buffers_[index]);
    runner_.run(routine.convolution,
                {argument(0), argument(1), argument(result), {Scratchpad, buffers_[scratchpad]}});
    if (isPacked(result))
      reorder(&step == steps.data() ? routine.reorders[result] : routine.addition, buffers_[result],
              ours(result));
  }
}

} // namespace cudaway::libraries::dnn
