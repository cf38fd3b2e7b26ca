// Runs a contraction, and helps to describe one.
#pragma once

#include "libraries/common/work.h"
#include "libraries/dnn/contraction.h"

namespace cudaway::libraries::dnn {

/// The digits may come in any order, but for that of the groups. Each extent is below 2^31. The
/// order of each sum depends only on the layouts and on the device.
void contract(Stream& stream, Contraction contraction);

/// For `contract`, which has arranged the digits. It writes packed `sums`, with the rows fastest.
void contractByBlas(Stream& stream, const Contraction& contraction, const Operand& sums);

/// The operand whose first element lies `offset` elements into `tensor`.
Operand operandOf(const Tensor& tensor, Size offset = 0);

/// A contraction that has only its result and its tail. `tail` must name its residual.
Contraction writing(const Tensor& result, const ConvolutionTail& tail);

/// A digit that runs along `axis` of the result, and so of the residual and the bias.
Digit resultDigit(const Tensor& result, const ConvolutionTail& tail, int axis);

/// The `parts` runs of a digit, and the digit within one run.
std::pair<Digit, Digit> divided(const Digit& digit, Size parts);

} // namespace cudaway::libraries::dnn
