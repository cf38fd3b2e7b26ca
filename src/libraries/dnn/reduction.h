// Sums, products and extremes along any axes of a tensor.
#pragma once

#include "libraries/common/work.h"
#include "libraries/dnn/reduction_problem.h"

namespace cudaway::libraries::dnn {

/// Fails with `Status::InvalidValue` where the operands do not fit each other. It reads no address.
void check(const Reduction& problem);
/// The result is the same from run to run. Scratch memory comes from the stream.
void reduce(Stream& stream, const Reduction& problem);

/// The sums that softmax and normalization need. All but the input are broadcast, and a tensor of
/// rank 0 is left out. The two results have the same extents.
struct Sums {
  Terms terms = Terms::Values;
  Tensor input = {};
  Tensor shift = {};
  Tensor spread = {};
  Tensor weight = {};
  Tensor scale = {};
  Tensor first = {};
  Tensor second = {};
};

void reduce(Stream& stream, const Sums& sums);

} // namespace cudaway::libraries::dnn
