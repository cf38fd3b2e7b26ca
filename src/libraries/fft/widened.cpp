// A transform of halves or bfloat16 is one of floats, between two copies. It rounds only once.
#include "libraries/dnn/pointwise.h"
#include "libraries/fft/plan.h"

namespace cudaway::libraries::fft {
namespace {

Problem inPackedFloats(Problem problem) {
  problem.precision = Type::Float;
  for (Side* side : {&problem.input, &problem.output})
    *side = problem.packedSide(side->content, problem.countOf(side->content, 0));
  return problem;
}

/// Its last axis holds the parts of a number.
dnn::Tensor tensorOf(const Problem& problem, const Side& side, void* data) {
  const Size parts = side.content == Content::Real ? 1 : 2;
  return {.data = data,
          .type = problem.precision,
          .rank = 5,
          .extents = {problem.batches, problem.sizes[2], problem.sizes[1],
                      problem.countOf(side.content, 0), parts},
          .strides = {parts * side.batchStep, parts * side.steps[2], parts * side.steps[1],
                      parts * side.steps[0], 1}};
}

class WidenedPlan final : public Plan {
public:
  WidenedPlan(runtime::Context& context, const Problem& problem)
      : wide_(inPackedFloats(problem)), plan_(makePlan(context, wide_)) {}

  void execute(Stream& stream, const Problem& problem, void* input, void* output,
               bool isInverse) override {
    const dnn::Tensor source = tensorOf(wide_, wide_.input, nullptr);
    const dnn::Tensor target = tensorOf(wide_, wide_.output, nullptr);
    const Scratch sourceMemory(stream, source.elementCount() * bytesOf(Type::Float));
    const Scratch targetMemory(stream, target.elementCount() * bytesOf(Type::Float));
    dnn::copy(stream, tensorOf(problem, problem.input, input), source.at(sourceMemory.data()));
    plan_->execute(stream, wide_, sourceMemory.data(), targetMemory.data(), isInverse);
    dnn::copy(stream, target.at(targetMemory.data()), tensorOf(problem, problem.output, output));
  }

private:
  const Problem wide_;
  const std::unique_ptr<Plan> plan_;
};

} // namespace

std::unique_ptr<Plan> makeWidenedPlan(runtime::Context& context, const Problem& problem) {
  return std::make_unique<WidenedPlan>(context, problem);
}

} // namespace cudaway::libraries::fft
