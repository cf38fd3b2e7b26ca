#include "libraries/dnn/normalization.h"

#include "libraries/dnn/normalization_details.h"
#include "libraries/dnn/pointwise.h"
#include "libraries/dnn/reduction.h"
#include "libraries/dnn/walks.h"

namespace cudaway::libraries::dnn {
namespace {

constexpr std::string_view kernels = "dnn_normalization";
constexpr Walker statisticsWalker{kernels, "statistics", false};

/// Numbers for each group of elements that is normalized together, in the type of the arithmetic.
ScratchTensor statisticFor(Stream& stream, const Normalization& problem, const Tensor& shape) {
  return {stream, arithmeticFor({problem.input, problem.inverseDeviation}), shape, problem.input};
}

ScratchTensor statisticFor(Stream& stream, const Normalization& problem) {
  return statisticFor(stream, problem, problem.inverseDeviation);
}

Size groupSizeOf(const Normalization& problem) {
  return problem.input.elementCount() / problem.inverseDeviation.elementCount();
}

/// A problem whose statistics have been measured. The variance comes from the deviations from a
/// first estimate of the mean, so that a large mean does not swamp it (the corrected two-pass
/// algorithm of Chan, Golub and LeVeque, 1983).
class Measured {
public:
  Measured(Stream& stream, const Normalization& given, const RunningStatistics& running)
      : problem(given), mean_(statisticFor(stream, given)), inverse_(statisticFor(stream, given)) {
    const ScratchTensor sum = statisticFor(stream, given);
    const ScratchTensor squares = statisticFor(stream, given);
    const bool isCentred = given.mean.rank != 0;
    problem.inverseDeviation = inverse_.view;
    if (isCentred) {
      problem.mean = mean_.view;
      reduce(stream, Reduction{Reducer::Mean, given.input, problem.mean});
    }
    const Sums sums{.terms = Terms::Deviations,
                    .input = given.input,
                    .shift = problem.mean,
                    .first = isCentred ? sum.view : Tensor{},
                    .second = squares.view};
    reduce(stream, sums);
    launchOver(stream, statisticsWalker,
               {problem.inverseDeviation, problem.mean, sums.first, sums.second,
                running.previousMean, running.nextMean, running.previousVariance,
                running.nextVariance},
               StatisticsDetails{groupSizeOf(given), given.epsilon, running.momentum});
  }

  Normalization problem;

private:
  ScratchTensor mean_;
  ScratchTensor inverse_;
};

void copyIfWanted(Stream& stream, const Tensor& source, const Tensor& target,
                  const Blend& blend = {}) {
  if (target.rank != 0 && target.data != nullptr)
    copy(stream, source, target, blend);
}

/// The sums of the gradient, and of its product with the normalized input.
Sums gradientSums(const Normalization& problem, const Tensor& gradient, const Tensor& first,
                  const Tensor& second) {
  return {Terms::Weights, problem.input, problem.mean, problem.inverseDeviation, gradient, {},
          first,          second};
}

void sumParameterGradients(Stream& stream, const Normalization& problem,
                           const NormalizationGradients& gradients) {
  for (const Tensor* wanted : {&gradients.scale, &gradients.bias}) {
    if (wanted->rank == 0)
      continue;
    const ScratchTensor sum = statisticFor(stream, problem, *wanted);
    const bool isScale = wanted == &gradients.scale;
    reduce(stream, gradientSums(problem, gradients.output, isScale ? Tensor{} : sum.view,
                                isScale ? sum.view : Tensor{}));
    copyIfWanted(stream, sum.view, *wanted, gradients.parameterBlend);
  }
}

void differentiate(Stream& stream, const Normalization& problem,
                   const NormalizationGradients& gradients) {
  // In batch normalization, the sums that the input needs are also the parameters' gradients.
  const auto isPerGroup = [&](const Tensor& parameter) {
    return parameter.rank == 0 || haveSameExtents(parameter, problem.inverseDeviation);
  };
  const bool sharesSums =
      isPerGroup(problem.scale) && isPerGroup(gradients.scale) && isPerGroup(gradients.bias);
  const ScratchTensor sum = statisticFor(stream, problem);
  const ScratchTensor weightedSum = statisticFor(stream, problem);
  Sums sums = gradientSums(problem, gradients.output, sum.view, weightedSum.view);
  if (!sharesSums) {
    sums.scale = problem.scale;
    sumParameterGradients(stream, problem, gradients);
  }
  reduce(stream, sums);
  launchOver(stream, {kernels, "inputGradient"},
             {gradients.input, problem.input, problem.mean, problem.inverseDeviation, problem.scale,
              gradients.output, problem.mean.rank != 0 ? sum.view : Tensor{}, weightedSum.view},
             InputGradientDetails{groupSizeOf(problem), !sharesSums, problem.blend});
  if (sharesSums) {
    copyIfWanted(stream, weightedSum.view, gradients.scale, gradients.parameterBlend);
    copyIfWanted(stream, sum.view, gradients.bias, gradients.parameterBlend);
  }
}

} // namespace

void check(const Normalization& problem) {
  if (problem.inverseDeviation.rank == 0 || problem.input.elementCount() == 0)
    fail(Status::InvalidValue, "a normalization needs statistics, and an input that is not empty");
  checkExtents(problem.output, problem.input, "a normalization's output");
  checkBroadcast(problem.inverseDeviation, problem.input, "a normalization's variance");
  checkExtents(problem.mean, problem.inverseDeviation, "a normalization's mean");
  checkBroadcast(problem.scale, problem.input, "a normalization's scale");
  checkBroadcast(problem.bias, problem.input, "a normalization's bias");
  checkBroadcast(problem.residual, problem.input, "a normalization's residual");
}

void normalize(Stream& stream, const Normalization& problem) {
  check(problem);
  launchOver(stream, {kernels, "normalize"},
             {problem.output, problem.input, problem.mean, problem.inverseDeviation, problem.scale,
              problem.bias, problem.residual},
             NormalizingDetails{problem.rectifies, problem.blend});
}

void normalizeByVariance(Stream& stream, const Normalization& problem) {
  check(problem);
  const ScratchTensor inverse = statisticFor(stream, problem);
  launchOver(stream, statisticsWalker, {inverse.view, {}, {}, problem.inverseDeviation},
             StatisticsDetails{.epsilon = problem.epsilon});
  Normalization ready = problem;
  ready.inverseDeviation = inverse.view;
  normalize(stream, ready);
}

void measureAndNormalize(Stream& stream, const Normalization& problem,
                         const RunningStatistics& running) {
  check(problem);
  for (const Tensor& statistic :
       {running.previousMean, running.nextMean, running.previousVariance, running.nextVariance})
    checkExtents(statistic, problem.inverseDeviation, "a running statistic");
  const Measured measured(stream, problem, running);
  normalize(stream, measured.problem);
  copyIfWanted(stream, measured.problem.mean, problem.mean);
  copyIfWanted(stream, measured.problem.inverseDeviation, problem.inverseDeviation);
}

void normalizeBackward(Stream& stream, const Normalization& problem,
                       const NormalizationGradients& gradients) {
  check(problem);
  checkExtents(gradients.output, problem.input, "the gradient of a normalization's output");
  checkExtents(gradients.input, problem.input, "the gradient of a normalization's input");
  checkBroadcast(gradients.scale, problem.input, "the gradient of a normalization's scale");
  checkBroadcast(gradients.bias, problem.input, "the gradient of a normalization's bias");
  if (problem.inverseDeviation.data != nullptr)
    differentiate(stream, problem, gradients);
  else
    differentiate(stream, Measured(stream, problem, {}).problem, gradients);
}

} // namespace cudaway::libraries::dnn
