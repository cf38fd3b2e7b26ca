// Batch, instance, layer and RMS normalization, which differ only in the extents of their operands.
#pragma once

#include "libraries/common/work.h"
#include "libraries/dnn/tensor.h"

namespace cudaway::libraries::dnn {

/// output = blend(relu((input - mean) inverseDeviation scale + bias + residual))
///
/// All tensors have one rank, and on each axis the input's extent or 1. One with a rank of 0 is
/// absent. The statistics are taken along the axes where `inverseDeviation` has an extent of 1.
struct Normalization {
  Tensor input = {};
  Tensor output = {};
  Tensor mean = {}; ///< Absent for RMS normalization.
  Tensor inverseDeviation = {};
  Tensor scale = {};    ///< Optional.
  Tensor bias = {};     ///< Optional.
  Tensor residual = {}; ///< Optional.
  bool rectifies = false;
  double epsilon = 0;
  Blend blend = {};
};

/// next = (1 - momentum) previous + momentum measured, where the variance is the unbiased one. Each
/// pair is optional, and may be one tensor.
struct RunningStatistics {
  Tensor previousMean = {};
  Tensor nextMean = {};
  Tensor previousVariance = {};
  Tensor nextVariance = {};
  double momentum = 0;
};

/// Of the input, the scale and the bias, from that of the output. The last two are optional.
struct NormalizationGradients {
  Tensor output = {};
  Tensor input = {};
  Tensor scale = {};
  Tensor bias = {};
  Blend parameterBlend = {};
};

/// Fails with `Status::InvalidValue` where the operands do not fit each other. It reads no address.
void check(const Normalization& problem);

/// Reads the mean and the inverse deviation.
void normalize(Stream& stream, const Normalization& problem);

/// For inference: `problem.inverseDeviation` holds the variance, to which epsilon is added.
void normalizeByVariance(Stream& stream, const Normalization& problem);

/// For training: measures the input, and writes the mean and the inverse deviation where they have
/// data. Then it normalizes.
void measureAndNormalize(Stream& stream, const Normalization& problem,
                         const RunningStatistics& running = {});

/// It measures the input again if `problem.inverseDeviation` has no data. `problem.blend` is for
/// the input's gradient. The output, the bias, the residual and `rectifies` are not read.
void normalizeBackward(Stream& stream, const Normalization& problem,
                       const NormalizationGradients& gradients);

} // namespace cudaway::libraries::dnn
