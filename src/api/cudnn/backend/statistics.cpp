// The pieces of batch normalization that programs put around a convolution: sums for each channel,
// and the factors that apply it or its gradient. Each is a few pointwise steps and reductions.
#include "api/cudnn/backend/operations.h"

#include <algorithm>

namespace cudaway::api::cudnn {
namespace {

using enum dnn::Function;

/// Adds steps whose results lie in the workspace.
struct Formula {
  Planner& planner;
  Type arithmetic;

  /// `a` has the result's extents.
  Operand operator()(dnn::Function function, const Operand& a, const Operand& b = {},
                     double factor = 1) const {
    const Operand result = planner.temporary(a, arithmetic);
    planner.apply({.function = function, .blend = {factor}, .arithmetic = arithmetic}, {a, b},
                  result);
    return result;
  }

  [[nodiscard]] Operand sum(const Operand& terms, const Operand& model) const {
    const Operand result = planner.temporary(model, arithmetic);
    planner.reduce(dnn::Reducer::Sum, terms, result, arithmetic);
    return result;
  }

  /// Last of all, since a result may take an input's place.
  void store(std::initializer_list<std::pair<AttributeName, Operand>> results) const {
    for (const auto& [name, value] : results)
      if (const Operand target = planner.writeIfSet(name); target.buffer) {
        expect(haveOneShape(value, target), "a statistic of {} is not {}", shapeOf(target),
               shapeOf(value));
        planner.copy(value, target);
      }
  }
};

/// NVIDIA's library takes the count of channels from the input, whatever the sums' descriptor says.
/// Its own samples rely on that.
Operand sumsFor(Planner& planner, const Descriptor& tensor, const Operand& input) {
  Operand sums = planner.write(tensor);
  const bool isRow = sums.rank > 1 && sums.extents[1] > 1 && sums.elementCount() == sums.extents[1];
  if (isRow && isPacked(sums) && sums.rank == input.rank && !isVirtual(tensor) &&
      tensor.integer(CUDNN_ATTR_TENSOR_VECTOR_COUNT) == 1)
    sums.extents[1] = input.extents[1];
  return sums;
}

} // namespace

void planSums(Planner& planner, const Descriptor& operation) {
  const Type arithmetic =
      arithmeticFor({typeAt(operation, CUDNN_ATTR_OPERATION_GENSTATS_MATH_PREC)});
  const Operand input = planner.readIfSet(CUDNN_ATTR_OPERATION_GENSTATS_XDESC);
  for (const auto& [reducer, name] :
       {std::pair{dnn::Reducer::Sum, CUDNN_ATTR_OPERATION_GENSTATS_SUMDESC},
        {dnn::Reducer::SquareSum, CUDNN_ATTR_OPERATION_GENSTATS_SQSUMDESC}})
    planner.reduce(reducer, input, sumsFor(planner, operation.part(name), input), arithmetic);
}

#define OF(name) CUDNN_ATTR_OPERATION_BN_FINALIZE_##name##_DESC
void planStatistics(Planner& planner, const Descriptor& operation) {
  // The variance is a difference of squares, which loses digits.
  const Formula formula{planner, Type::Double};
  const auto read = [&](AttributeName name) { return planner.read(operation.part(name)); };
  const Operand count = read(OF(ACCUM_COUNT));
  const Operand mean = formula(Divide, read(OF(Y_SUM)), count);
  const Operand meanSquare = formula(Divide, read(OF(Y_SQ_SUM)), count);
  const Operand variance =
      formula(Relu, formula(Subtract, meanSquare, formula(Multiply, mean, mean)));
  const Operand inverseDeviation =
      formula(ReciprocalSquareRoot, formula(Add, variance, read(OF(EPSILON))));
  const Operand scale = formula(Multiply, inverseDeviation, read(OF(SCALE)));
  const Operand bias = formula(Add, formula(Multiply, mean, scale, -1), read(OF(BIAS)));

  const auto updated = [&](const Operand& measured, AttributeName before, AttributeName after) {
    if (!operation.has(after))
      return Operand{};
    const Operand previous = read(before);
    const Operand change = formula(Subtract, measured, previous);
    return formula(Add, formula(Multiply, change, read(OF(EXP_AVERATE_FACTOR))), previous);
  };
  const Operand freedom = formula(Complement, count, {}, -1);
  const Operand unbiased = formula(Divide, formula(Multiply, variance, count), freedom);
  formula.store(
      {{OF(UPDATED_RUNNING_MEAN), updated(mean, OF(PREV_RUNNING_MEAN), OF(UPDATED_RUNNING_MEAN))},
       {OF(UPDATED_RUNNING_VAR), updated(unbiased, OF(PREV_RUNNING_VAR), OF(UPDATED_RUNNING_VAR))},
       {OF(SAVED_MEAN), mean},
       {OF(SAVED_INV_STD), inverseDeviation},
       {OF(EQ_SCALE), scale},
       {OF(EQ_BIAS), bias}});
}
#undef OF

#define OF(name) CUDNN_ATTR_OPERATION_BN_BWD_WEIGHTS_##name
/// The input's gradient is `gradientFactor` dy + `inputFactor` x + `constant`.
void planWeightGradients(Planner& planner, const Descriptor& operation) {
  const Formula formula{planner, arithmeticFor({typeAt(operation, OF(MATH_PREC))})};
  const Operand input = planner.readIfSet(OF(X_DESC));
  const Operand gradient = planner.readIfSet(OF(DY_DESC));
  const Operand mean = planner.readIfSet(OF(MEAN_DESC));
  const Operand inverseDeviation = planner.readIfSet(OF(INVSTD_DESC));
  expect(haveOneShape(input, gradient), "an input and its gradient differ in shape");
  const double share =
      static_cast<double>(mean.elementCount()) / static_cast<double>(input.elementCount());

  const Operand products = formula(Multiply, formula(Subtract, input, mean), gradient);
  const Operand ofScale = formula(Multiply, formula.sum(products, mean), inverseDeviation);
  const Operand ofBias = formula.sum(gradient, mean);
  const Operand gradientFactor =
      formula(Multiply, inverseDeviation, planner.readIfSet(OF(BN_SCALE_DESC)));
  const Operand inputFactor =
      formula(Multiply, formula(Multiply, ofScale, gradientFactor), inverseDeviation, -share);
  const Operand shift = formula(Multiply, ofBias, gradientFactor, -share);
  const Operand constant = formula(Subtract, shift, formula(Multiply, inputFactor, mean));
  formula.store({{OF(DBN_SCALE_DESC), ofScale},
                 {OF(DBN_BIAS_DESC), ofBias},
                 {OF(EQ_DY_SCALE_DESC), gradientFactor},
                 {OF(EQ_X_SCALE_DESC), inputFactor},
                 {OF(EQ_BIAS), constant}});
}
#undef OF

} // namespace cudaway::api::cudnn
