// A transform in several dimensions is one along each in turn.
#include "libraries/fft/plan.h"

#include "libraries/fft/line_transform.h"

namespace cudaway::libraries::fft {
namespace {

struct Operand {
  void* data;
  Side side;
};

/// Whether, in place, each row's output lies on its own input and on no other row's.
bool haveSameRows(const Problem& problem) {
  const auto bytes = [](const Side& side, Size step) {
    return side.content == Content::Real ? step : 2 * step;
  };
  const Side& input = problem.input;
  const Side& output = problem.output;
  if (input.content == Content::Complex)
    return input == output;
  bool areSame =
      input.steps[0] == 1 && output.steps[0] == 1 &&
      (problem.batches == 1 || bytes(input, input.batchStep) == bytes(output, output.batchStep));
  for (int dimension = 1; dimension < problem.rank; ++dimension)
    areSame &= bytes(input, input.steps[dimension]) == bytes(output, output.steps[dimension]);
  return areSame;
}

class SeparablePlan final : public Plan {
public:
  SeparablePlan(runtime::Context& context, const Problem& problem)
      : context_(context), precision_(problem.precision) {
    for (const Size size : problem.sizes)
      if (size != 1 || problem.sizes[0] == 1)
        transformOf(size);
  }

  void execute(Stream& stream, const Problem& problem, void* input, void* output,
               bool isInverse) override {
    Operand source{input, problem.input};
    const Operand target{output, problem.output};
    const bool endsReal = problem.output.content == Content::Real;
    const bool overlaps = input == output && !haveSameRows(problem);
    std::optional<Scratch> scratch;
    if (overlaps || (endsReal && problem.rank > 1 && input != output)) {
      const Size rowLength = problem.countOf(source.side.content, 0);
      const Side side = problem.packedSide(source.side.content, rowLength);
      const Operand copy{
          scratch.emplace(stream, 2 * bytesOf(precision_) * side.batchStep * problem.batches)
              .data(),
          side};
      copyAll(stream, problem, source, copy);
      source = copy;
    }
    // The dimension that a half spectrum halves is the real side's neighbour.
    if (!endsReal)
      along(stream, problem, 0, source, target, isInverse);
    const Operand& spectrum = endsReal ? source : target;
    for (int dimension = 1; dimension < problem.rank; ++dimension)
      if (problem.sizes[dimension] != 1)
        along(stream, problem, dimension, spectrum, spectrum, isInverse);
    if (endsReal)
      along(stream, problem, 0, source, target, isInverse);
  }

private:
  const LineTransform& transformOf(Size size) {
    std::unique_ptr<LineTransform>& transform = transforms_[size];
    if (transform == nullptr)
      transform = makeLineTransform(context_, precision_, size);
    return *transform;
  }

  void along(Stream& stream, const Problem& problem, int dimension, const Operand& source,
             const Operand& target, bool isInverse) {
    Lines sides[2];
    LineCounts lines;
    for (const bool isTarget : {false, true}) {
      const auto& [data, side] = isTarget ? target : source;
      Lines& own = sides[isTarget ? 1 : 0];
      own = {.data = data,
             .content = dimension == 0 ? side.content : Content::Complex,
             .length = problem.sizes[dimension],
             .step = side.steps[dimension],
             .isConjugate = isInverse};
      int used = 0;
      for (int other = 0; other <= 3; ++other) {
        const Size count = other == 3 ? problem.batches : problem.countOf(side.content, other);
        if (other != dimension && count != 1) {
          lines.counts[used] = count;
          own.lineSteps[used++] = other == 3 ? side.batchStep : side.steps[other];
        }
      }
    }
    transformOf(problem.sizes[dimension]).run(stream, sides[0], sides[1], lines);
  }

  /// A transform of size 1 copies, and a row's elements are then lines too.
  void copyAll(Stream& stream, const Problem& problem, const Operand& source,
               const Operand& target) {
    const Content content = source.side.content == Content::Real ? Content::Real : Content::Complex;
    const Size unit = bytesOf(precision_) * (content == Content::Real ? 1 : 2);
    const bool isFlat = problem.rank < 3;
    const auto linesOf = [&](const Operand& operand, Size batch) {
      const auto& [data, side] = operand;
      return Lines{
          .data = static_cast<char*>(data) + batch * side.batchStep * unit,
          .content = content,
          .length = 1,
          .lineSteps = {side.steps[0], side.steps[1], isFlat ? side.batchStep : side.steps[2]}};
    };
    const LineCounts lines{{problem.countOf(source.side.content, 0), problem.sizes[1],
                            isFlat ? problem.batches : problem.sizes[2]}};
    for (Size batch = 0; batch < (isFlat ? 1 : problem.batches); ++batch)
      transformOf(1).run(stream, linesOf(source, batch), linesOf(target, batch), lines);
  }

  runtime::Context& context_;
  Type precision_;
  std::map<Size, std::unique_ptr<LineTransform>> transforms_;
};

} // namespace

std::unique_ptr<Plan> makePlan(runtime::Context& context, const Problem& problem) {
  if (arithmeticOf(problem.precision) != problem.precision)
    return makeWidenedPlan(context, problem);
  const bool isAmd = context.device().properties().target.architecture == abi::Architecture::Amd;
  std::unique_ptr<Plan> plan = isAmd && !areKernelsForced() ? makeRocFftPlan(context) : nullptr;
  return plan != nullptr ? std::move(plan) : makeSeparablePlan(context, problem);
}

std::unique_ptr<Plan> makeSeparablePlan(runtime::Context& context, const Problem& problem) {
  return std::make_unique<SeparablePlan>(context, problem);
}

} // namespace cudaway::libraries::fft
