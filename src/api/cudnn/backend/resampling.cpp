// The resampling operations of a graph that are pooling.
#include "api/cudnn/backend/operations.h"
#include "libraries/dnn/pooling.h"

#include <climits>

namespace cudaway::api::cudnn {
namespace {

dnn::Pool poolOf(const Descriptor& settings) {
  const Size mode = settings.integer(CUDNN_ATTR_RESAMPLE_MODE);
  const Size padding = settings.integer(CUDNN_ATTR_RESAMPLE_PADDING_MODE);
  if (mode == CUDNN_RESAMPLE_MAXPOOL && padding == CUDNN_NEG_INF_PAD)
    return dnn::Pool::Maximum;
  if (mode == CUDNN_RESAMPLE_MAXPOOL && padding == CUDNN_ZERO_PAD)
    return dnn::Pool::MaximumWithZeros;
  if (mode == CUDNN_RESAMPLE_AVGPOOL_INCLUDE_PADDING && padding == CUDNN_ZERO_PAD)
    return dnn::Pool::MeanWithPadding;
  expectSupport(mode == CUDNN_RESAMPLE_AVGPOOL_EXCLUDE_PADDING,
                "resampling of mode {} with padding of mode {} is not supported", mode, padding);
  return dnn::Pool::MeanOfElements;
}

bool isMaximum(dnn::Pool pool) {
  return pool == dnn::Pool::Maximum || pool == dnn::Pool::MaximumWithZeros;
}

void expectIndices(const Operand& choices, dnn::Pool pool) {
  expectSupport(!choices.buffer ||
                    (isMaximum(pool) && !isFloating(choices.type) && choices.type != Type::Boolean),
                "only a maximum has indices, and they are integers");
}

int wholeNumberAt(const Descriptor& settings, AttributeName name, int axis, int least) {
  const auto fractions = settings.integers(name);
  const char* label = settings.row().attribute(name).label;
  expect(std::ssize(fractions) > 2 * Size{axis}, "{} lacks axis {}", label, axis);
  const Size numerator = fractions[2 * Size{axis}];
  const Size denominator = fractions[2 * Size{axis} + 1];
  expectSupport(denominator > 0 && numerator % denominator == 0 &&
                    numerator / denominator >= least && numerator / denominator <= INT_MAX,
                "{} must hold whole numbers of at least {}", label, least);
  return static_cast<int>(numerator / denominator);
}

/// Without its tensors.
dnn::Pooling problemOf(const Descriptor& settings, const Operand& input, const Operand& output,
                       dnn::Blend blend) {
  const Size rank = settings.integer(CUDNN_ATTR_RESAMPLE_SPATIAL_DIMS);
  expectSupport(rank >= 1 && rank <= dnn::maxPooledAxes && input.rank == rank + 2 &&
                    output.rank == rank + 2,
                "resampling needs tensors with 1 to 3 spatial axes");
  dnn::Pooling problem{.pool = poolOf(settings),
                       .blend = blend,
                       .keepsNan = settings.integer(CUDNN_ATTR_RESAMPLE_NAN_PROPAGATION) ==
                                   CUDNN_PROPAGATE_NAN};
  for (int axis = 0; axis < rank; ++axis) {
    const dnn::Window window{wholeNumberAt(settings, CUDNN_ATTR_RESAMPLE_WINDOW_DIMS, axis, 1),
                             wholeNumberAt(settings, CUDNN_ATTR_RESAMPLE_STRIDES, axis, 1),
                             wholeNumberAt(settings, CUDNN_ATTR_RESAMPLE_PRE_PADDINGS, axis, 0)};
    const Size room = input.extents[2 + axis] + window.paddingBefore - window.size +
                      wholeNumberAt(settings, CUDNN_ATTR_RESAMPLE_POST_PADDINGS, axis, 0);
    expect(room >= 0 && output.extents[2 + axis] == room / window.stride + 1,
           "resampling {} does not give {}", shapeOf(input), shapeOf(output));
    problem.windows[axis] = window;
  }
  return problem;
}

/// What a resampling reads and writes, and how it blends.
struct Direction {
  AttributeName settings;
  AttributeName source;
  AttributeName target;
  AttributeName alpha;
  AttributeName beta;
};

struct Ends {
  const Descriptor& settings;
  Type arithmetic;
  dnn::Blend blend;
  Operand source;
  Operand target;
};

Ends endsOf(Planner& planner, const Descriptor& operation, const Direction& names) {
  const Descriptor& settings = operation.part(names.settings);
  const Type arithmetic = arithmeticFor({typeAt(settings, CUDNN_ATTR_RESAMPLE_COMP_TYPE),
                                         layoutAt(operation.part(names.source)).type,
                                         layoutAt(operation.part(names.target)).type});
  const dnn::Blend blend{operation.real(names.alpha), operation.real(names.beta)};
  const Operand source = planner.readIfSet(names.source, arithmetic);
  const Operand previous = blend.beta == 0 ? Operand{} : planner.readIfSet(names.target);
  const Operand target = planner.writeIfSet(names.target, arithmetic);
  planner.preload(previous, target);
  return {settings, arithmetic, blend, source, target};
}

} // namespace

void planResampling(Planner& planner, const Descriptor& operation) {
  const Ends ends =
      endsOf(planner, operation,
             {CUDNN_ATTR_OPERATION_RESAMPLE_FWD_DESC, CUDNN_ATTR_OPERATION_RESAMPLE_FWD_XDESC,
              CUDNN_ATTR_OPERATION_RESAMPLE_FWD_YDESC, CUDNN_ATTR_OPERATION_RESAMPLE_FWD_ALPHA,
              CUDNN_ATTR_OPERATION_RESAMPLE_FWD_BETA});
  const dnn::Pooling problem = problemOf(ends.settings, ends.source, ends.target, ends.blend);
  const Operand choices = planner.writeIfSet(CUDNN_ATTR_OPERATION_RESAMPLE_FWD_IDXDESC);
  expectIndices(choices, problem.pool);
  planner.addChecked(
      problem, dnn::pool,
      [input = ends.source, output = ends.target, choices](dnn::Pooling& bound, const auto& bind) {
        bound.input = bind(input);
        bound.output = bind(output);
        bound.choices = bind(choices);
      });
}

void planResamplingGradient(Planner& planner, const Descriptor& operation) {
  const Ends ends =
      endsOf(planner, operation,
             {CUDNN_ATTR_OPERATION_RESAMPLE_BWD_DESC, CUDNN_ATTR_OPERATION_RESAMPLE_BWD_DYDESC,
              CUDNN_ATTR_OPERATION_RESAMPLE_BWD_DXDESC, CUDNN_ATTR_OPERATION_RESAMPLE_BWD_ALPHA,
              CUDNN_ATTR_OPERATION_RESAMPLE_BWD_BETA});
  dnn::Pooling problem = problemOf(ends.settings, ends.target, ends.source, ends.blend);
  const Operand choices = planner.readIfSet(CUDNN_ATTR_OPERATION_RESAMPLE_BWD_IDXDESC);
  const Operand given = planner.readIfSet(CUDNN_ATTR_OPERATION_RESAMPLE_BWD_XDESC, ends.arithmetic);
  expectIndices(choices, problem.pool);
  expectSupport(!isMaximum(problem.pool) || choices.buffer || given.buffer,
                "a maximum's gradient needs its indices or its input");
  // An input that is not read still tells the extents.
  const Operand input = given.buffer ? given : ends.target;
  expect(haveOneShape(input, ends.target), "an input and its gradient differ in shape");
  problem.input = input;
  problem.output = ends.source;
  problem.choices = choices;
  dnn::check(problem);
  planner.add([=, output = ends.source, gradient = ends.target](const Run& run) {
    dnn::Pooling bound = problem;
    bound.input = run[input];
    bound.output = run[output];
    bound.choices = run[choices];
    dnn::poolBackward(run.stream, bound, run[gradient]);
  });
}

} // namespace cudaway::api::cudnn
