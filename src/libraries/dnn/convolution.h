// Convolution and its two gradients, on the best engine that the stream's device has.
#pragma once

#include "libraries/common/work.h"
#include "libraries/dnn/convolution_problem.h"

namespace cudaway::libraries::dnn {

/// The extent of the output along spatial axis `axis`, from 0. It is below 1 where the filter does
/// not fit. `problem.output` is not read.
Size outputExtentOf(const Convolution& problem, int axis);

/// Fails with `Status::InvalidValue` where the operands do not fit each other, and with
/// `Status::NotSupported` for types and sizes that no engine takes. It reads no address, so a plan
/// can call it. Each of the functions below does.
void check(const Convolution& problem);

// Each writes one operand from the other two, and takes its scratch memory from the stream. The
// result is the same from run to run.

/// Writes `problem.output`.
void convolve(Stream& stream, const Convolution& problem, const ConvolutionTail& tail = {});
/// Writes `problem.input`, the gradient of the data, from the gradient in `problem.output`.
void convolveBackwardData(Stream& stream, const Convolution& problem,
                          const ConvolutionTail& tail = {});
/// Writes `problem.filter`, the gradient of the weights, from the gradient in `problem.output`.
void convolveBackwardFilter(Stream& stream, const Convolution& problem, const Blend& blend = {});

/// Writes the matrix that a forward pass in two dimensions multiplies by. It is packed, with a row
/// for each channel and tap of the filter, and a column for each image and position of the output.
void unfold(Stream& stream, const Convolution& problem, void* matrix);

} // namespace cudaway::libraries::dnn
