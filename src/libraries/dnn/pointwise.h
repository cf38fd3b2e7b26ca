// Operations that compute each element of a tensor from the same position in others.
#pragma once

#include "libraries/common/work.h"
#include "libraries/dnn/pointwise_problem.h"

namespace cudaway::libraries::dnn {

/// How many of the inputs it reads.
int arityOf(Function function);

/// Fails with `Status::InvalidValue` where the operands do not fit each other. It reads no address.
void check(const Pointwise& problem);
void apply(Stream& stream, const Pointwise& problem);

/// Between any layouts and types. The source is broadcast.
void copy(Stream& stream, const Tensor& source, const Tensor& target, const Blend& blend = {});
void fill(Stream& stream, const Tensor& target, double value);

} // namespace cudaway::libraries::dnn
