// Batch, instance, layer and RMS normalization in a graph, and their gradients.
#include "libraries/dnn/normalization.h"

#include "api/cudnn/backend/operations.h"

namespace cudaway::api::cudnn {
namespace {

/// The operands that both directions have.
struct Operands {
  cudnnBackendNormMode_t mode;
  Operand input;
  Operand scale;
  Operand mean;
  Operand inverseDeviation;
  Operand epsilon; ///< On the host.

  /// Statistics that the program does not name get their extents, and no memory.
  void completeStatistics();

  /// `bind` gives an operand its address, or leaves it without.
  template <class Bind>
  [[nodiscard]] dnn::Normalization problem(const Bind& bind) const {
    const auto statistic = [&](const Operand& operand) {
      return operand.buffer ? bind(operand) : dnn::Tensor(operand);
    };
    return {.input = bind(input),
            .mean = statistic(mean),
            .inverseDeviation = statistic(inverseDeviation),
            .scale = bind(scale)};
  }
};

dnn::Tensor unbound(const dnn::Tensor& layout) {
  return layout;
}

cudnnBackendNormMode_t modeAt(const Descriptor& operation, AttributeName name) {
  const auto mode = choiceOf(static_cast<int>(operation.integer(name)), CUDNN_ADA_LAYER_NORM,
                             "a kind of normalization");
  expectSupport(mode != CUDNN_GROUP_NORM, "group normalization is not supported");
  return mode;
}

Operand numberIfSet(Planner& planner, const Descriptor& operation, AttributeName name) {
  return operation.has(name) ? planner.readOnHost(operation.part(name)) : Operand{};
}

/// Whether one mean covers all positions along `axis`.
bool isMeasuredAlong(const Operands& operands, int axis) {
  if (operands.mode == CUDNN_BATCH_NORM)
    return axis != 1;
  if (operands.mode == CUDNN_INSTANCE_NORM)
    return axis > 1;
  // The others can have any axes, which only the other operands tell.
  for (const Operand* statistic : {&operands.inverseDeviation, &operands.mean})
    if (statistic->buffer)
      return statistic->extents[axis] == 1;
  expectSupport(operands.scale.buffer.has_value(),
                "a layer's normalization needs a scale or statistics");
  return operands.scale.extents[axis] > 1 && (axis > 0 || operands.mode != CUDNN_ADA_LAYER_NORM);
}

void Operands::completeStatistics() {
  dnn::Tensor shape = input;
  for (int axis = 0; axis < shape.rank; ++axis)
    if (isMeasuredAlong(*this, axis))
      shape.extents[axis] = 1;
  expectSupport(mode != CUDNN_RMS_NORM || !mean.buffer, "RMS normalization has no mean");
  for (Operand* statistic : {&mean, &inverseDeviation}) {
    if (!statistic->buffer && (statistic != &mean || mode != CUDNN_RMS_NORM))
      *statistic = {packedLike(shape, libraries::arithmeticOf(input.type))};
    expect(!statistic->buffer || haveOneShape(*statistic, shape),
           "a normalization's statistics must be {}", shapeOf(shape));
  }
}

} // namespace

#define FORWARD(name) CUDNN_ATTR_OPERATION_NORM_FWD_##name
void planNormalization(Planner& planner, const Descriptor& operation) {
  const Type arithmetic = arithmeticFor({layoutAt(operation.part(FORWARD(XDESC))).type});
  const auto read = [&](AttributeName name) { return planner.readIfSet(name, arithmetic); };
  const auto write = [&](AttributeName name) { return planner.writeIfSet(name, arithmetic); };
  const bool trains = choiceOf(static_cast<int>(operation.integer(FORWARD(PHASE))),
                               CUDNN_NORM_FWD_TRAINING, "a phase") == CUDNN_NORM_FWD_TRAINING;
  const auto statistic = [&](AttributeName name) { return trains ? write(name) : read(name); };

  Operands operands{modeAt(operation, FORWARD(MODE)),
                    read(FORWARD(XDESC)),
                    read(FORWARD(SCALE_DESC)),
                    statistic(FORWARD(MEAN_DESC)),
                    statistic(FORWARD(INV_VARIANCE_DESC)),
                    numberIfSet(planner, operation, FORWARD(EPSILON_DESC))};
  const bool measures = trains || operands.mode != CUDNN_BATCH_NORM;
  for (const Operand* given : {&operands.mean, &operands.inverseDeviation})
    expectSupport(trains || given->buffer.has_value() != measures,
                  "in inference, batch normalization alone takes a mean and an inverse deviation");
  expect(!measures || operands.epsilon.buffer, "a normalization needs an epsilon");
  operands.completeStatistics();

  const Operand bias = read(FORWARD(BIAS_DESC));
  const Operand momentum = numberIfSet(planner, operation, FORWARD(EXP_AVG_FACTOR_DESC));
  const std::array running{
      read(FORWARD(INPUT_RUNNING_MEAN_DESC)), write(FORWARD(OUTPUT_RUNNING_MEAN_DESC)),
      read(FORWARD(INPUT_RUNNING_VAR_DESC)), write(FORWARD(OUTPUT_RUNNING_VAR_DESC))};
  const bool isRunning = running[1].buffer.has_value();
  expectSupport(!isRunning || (trains && operands.mode == CUDNN_BATCH_NORM && momentum.buffer),
                "running statistics need batch normalization in training, and a factor");
  for (const Operand& each : running)
    expect(isRunning ? haveOneShape(each, operands.mean) : !each.buffer,
           "there must be four running statistics of the mean's shape, or none");
  const Operand output = write(FORWARD(YDESC));

  const auto problemOf = [=](const auto& bind) {
    dnn::Normalization problem = operands.problem(bind);
    problem.bias = bind(bias);
    problem.output = bind(output);
    return problem;
  };
  expect(haveOneShape(output, operands.input),
         "a normalization's input and output differ in shape");
  dnn::check(problemOf(unbound));
  planner.add([=](const Run& run) {
    dnn::Normalization problem = problemOf([&](const Operand& operand) { return run[operand]; });
    if (!measures)
      return dnn::normalize(run.stream, problem);
    problem.epsilon = run.number(operands.epsilon);
    dnn::measureAndNormalize(run.stream, problem,
                             {run[running[0]], run[running[1]], run[running[2]], run[running[3]],
                              isRunning ? run.number(momentum) : 0});
  });
}
#undef FORWARD

#define BACKWARD(name) CUDNN_ATTR_OPERATION_NORM_BWD_##name
void planNormalizationGradient(Planner& planner, const Descriptor& operation) {
  const Type arithmetic = arithmeticFor({layoutAt(operation.part(BACKWARD(XDESC))).type});
  const auto read = [&](AttributeName name) { return planner.readIfSet(name, arithmetic); };
  const auto write = [&](AttributeName name) { return planner.writeIfSet(name, arithmetic); };

  Operands operands{modeAt(operation, BACKWARD(MODE)), read(BACKWARD(XDESC)),
                    read(BACKWARD(SCALE_DESC)),        read(BACKWARD(MEAN_DESC)),
                    read(BACKWARD(INV_VARIANCE_DESC)), Operand{}};
  const bool measures = !operands.inverseDeviation.buffer;
  expectSupport(operands.mode == CUDNN_RMS_NORM || operands.mean.buffer.has_value() != measures,
                "a normalization's gradient takes both statistics, or neither");
  if (measures)
    operands.epsilon = planner.readOnHost(operation.part(BACKWARD(EPSILON_DESC)));
  operands.completeStatistics();

  const std::array gradients{read(BACKWARD(DYDESC)), write(BACKWARD(DXDESC)),
                             write(BACKWARD(DSCALE_DESC)), write(BACKWARD(DBIAS_DESC))};
  expect(haveOneShape(gradients[0], operands.input) && haveOneShape(gradients[1], operands.input),
         "a normalization's gradients differ in shape from its input");
  for (const Operand& parameter : {gradients[2], gradients[3]})
    expect(!parameter.buffer || haveOneShape(parameter, operands.scale),
           "a normalization's parameters and their gradients differ in shape");
  dnn::Normalization shapes = operands.problem(unbound);
  shapes.output = gradients[0];
  dnn::check(shapes);
  planner.add([=](const Run& run) {
    dnn::Normalization problem =
        operands.problem([&](const Operand& operand) { return run[operand]; });
    problem.epsilon = measures ? run.number(operands.epsilon) : 0;
    dnn::normalizeBackward(
        run.stream, problem,
        {run[gradients[0]], run[gradients[1]], run[gradients[2]], run[gradients[3]]});
  });
}
#undef BACKWARD

} // namespace cudaway::api::cudnn
