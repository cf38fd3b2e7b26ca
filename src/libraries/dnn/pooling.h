// The maximum or mean of each window of a tensor, and its gradient.
#pragma once

#include "libraries/common/work.h"
#include "libraries/dnn/pooling_problem.h"

namespace cudaway::libraries::dnn {

/// Fails with `Status::InvalidValue` where the operands do not fit each other. It reads no address.
void check(const Pooling& problem);

/// Writes `problem.output`, and `problem.choices` if it has data.
void pool(Stream& stream, const Pooling& problem);

/// Writes `inputGradient` from the gradient in `problem.output`. A maximum reads `problem.choices`
/// if it has data, and else `problem.input`.
void poolBackward(Stream& stream, const Pooling& problem, const Tensor& inputGradient);

} // namespace cudaway::libraries::dnn
