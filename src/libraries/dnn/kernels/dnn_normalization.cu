// The steps of normalization and softmax that follow their reductions.
#include "libraries/dnn/kernels/walk.cuh"
#include "libraries/dnn/normalization_details.h"

namespace cudaway::libraries::dnn {

template <class At, class T = At::Number>
CUDAWAY_INLINE void normalize(const Walking<NormalizingDetails>& arguments) {
  using enum NormalizingDetails::Tracks;
  const NormalizingDetails details = arguments.details;
  At(arguments.walk).forEach([&](const At& at) {
    const T factor = at[InverseDeviation] * at.orOne(Scale);
    const T value = (at[Input] - at[Mean]) * factor + at[Bias] + at[Residual];
    at.blend(Output, details.blend, details.rectifies && value < 0 ? 0 : value);
  });
}

template <class At, class T = At::Number>
CUDAWAY_INLINE void statistics(const Walking<StatisticsDetails>& arguments) {
  using enum StatisticsDetails::Tracks;
  const StatisticsDetails details = arguments.details;
  const T count = T(details.count);
  const T momentum = T(details.momentum);
  At(arguments.walk).forEach([&](const At& at) {
    const T correction = at[Sum] / count;
    const T mean = at[Mean] + correction;
    T variance = at[SquareSum] / count - correction * correction;
    if (at.has(Sum)) {
      variance = variance < 0 ? 0 : variance;
      at.set(Mean, mean);
    }
    at.set(InverseDeviation, 1 / sqrt(variance + T(details.epsilon)));
    if (at.has(NextMean))
      at.set(NextMean, (1 - momentum) * at[PreviousMean] + momentum * mean);
    if (at.has(NextVariance))
      at.set(NextVariance,
             (1 - momentum) * at[PreviousVariance] + momentum * variance * (count / (count - 1)));
  });
}

template <class At, class T = At::Number>
CUDAWAY_INLINE void inputGradient(const Walking<InputGradientDetails>& arguments) {
  using enum InputGradientDetails::Tracks;
  const InputGradientDetails details = arguments.details;
  const T share = 1 / T(details.count);
  At(arguments.walk).forEach([&](const At& at) {
    const T inverse = at[InverseDeviation];
    const T scale = at.orOne(Scale);
    const T common = (at[Sum] + (at[Input] - at[Mean]) * inverse * at[WeightedSum]) * share;
    const T gradient = at[Gradient];
    at.blend(Output, details.blend,
             inverse *
                 (details.areSumsScaled ? gradient * scale - common : (gradient - common) * scale));
  });
}

template <class At, class T = At::Number>
CUDAWAY_INLINE void softmax(const Walking<SoftmaxDetails>& arguments) {
  using enum SoftmaxDetails::Tracks;
  const SoftmaxDetails details = arguments.details;
  At(arguments.walk).forEach([&](const At& at) {
    const T input = at[Input];
    const T total = at[Total];
    const T other = at[Other];
    T value;
    if (details.isBackward)
      value = details.isLogarithmic ? other - exp(input) * total : input * (other - total);
    else if (details.isLogarithmic)
      value = total == 0 ? input : input - other - log(total);
    else
      value = total == 0 ? 0 : exp(input - other) / total;
    at.blend(Output, details.blend, value);
  });
}

CUDAWAY_WALKERS(normalize, NormalizingDetails, normalize)
CUDAWAY_STRIDED_WALKERS(statistics, StatisticsDetails, statistics)
CUDAWAY_WALKERS(inputGradient, InputGradientDetails, inputGradient)
CUDAWAY_WALKERS(softmax, SoftmaxDetails, softmax)

} // namespace cudaway::libraries::dnn
