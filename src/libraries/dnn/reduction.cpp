#include "libraries/dnn/reduction.h"

#include "libraries/dnn/walks.h"

#include <algorithm>

namespace cudaway::libraries::dnn {
namespace {

/// A track whose offset counts through the reduced axes, the last one fastest.
Tensor positionsIn(const Tensor& input, const Tensor& output) {
  Tensor counter = input.at(nullptr);
  Size step = 1;
  for (int axis = input.rank - 1; axis >= 0; --axis)
    counter.strides[axis] =
        output.extents[axis] == 1 ? std::exchange(step, step * input.extents[axis]) : 0;
  return counter;
}

/// The parts of each result lie together, along an axis that was reduced.
Tensor partsOf(Tensor slots, Size count) {
  for (Size& stride : slots.strides)
    stride *= count;
  if (count > 1) {
    const auto axis = std::ranges::find(slots.extents, 1) - slots.extents;
    slots.extents[axis] = count;
    slots.strides[axis] = 1;
  }
  return slots;
}

/// The tracks of `sums`, whose shift may be a counter, are reduced as `details` says.
void run(Stream& stream, const Sums& sums, const Tensor& positions, Type least,
         ReductionDetails details) {
  const Tensor& shape = sums.first.rank != 0 ? sums.first : sums.second;
  if (shape.elementCount() == 0)
    return;
  const Tensor slots = packedLike(shape, sums.input);
  const Tracks read = {sums.input, slots, sums.shift, sums.spread, sums.weight, sums.scale};
  const Type arithmetic = arithmeticFor(read, arithmeticFor({sums.first, sums.second}, least));
  const Walk walk = walkInto(stream, read, shape, Parts::Many);
  const Tensor parts = partsOf(slots, walk.partCount());

  const Size partBytes =
      arithmetic == Type::Float ? sizeof(Partial<float>) : sizeof(Partial<double>);
  const Scratch partials(stream, parts.elementCount() * partBytes);
  details.partials = partials.data();
  details.count = sums.input.elementCount() / shape.elementCount();
  launch(stream, {"dnn_reduction", details.reducer < Reducer::Product ? "add" : "choose"},
         arithmetic, walk, details);
  launch(stream, {"dnn_reduction", "finish", false}, arithmetic,
         walkInto(stream, {parts, sums.first, sums.second, positions}, shape, Parts::One), details);
}

} // namespace

void check(const Reduction& problem) {
  if (problem.output.rank == 0 || problem.input.elementCount() == 0)
    fail(Status::InvalidValue, "a reduction needs an output, and an input that is not empty");
  checkBroadcast(problem.output, problem.input, "a reduction's output");
  checkExtents(problem.positions, problem.output, "a reduction's indices");
  if (problem.positions.rank != 0 && problem.reducer < Reducer::Minimum)
    fail(Status::InvalidValue, "only a minimum or a maximum has indices");
}

void reduce(Stream& stream, const Reduction& problem) {
  check(problem);
  Sums sums{.input = problem.input, .first = problem.output};
  if (problem.reducer == Reducer::AbsoluteSum)
    sums.terms = Terms::Magnitudes;
  if (problem.reducer == Reducer::SquareSum || problem.reducer == Reducer::Norm) {
    sums.terms = Terms::Deviations;
    std::swap(sums.first, sums.second);
  }
  if (problem.positions.rank != 0)
    sums.shift = positionsIn(problem.input, problem.output);
  run(stream, sums, problem.positions, problem.arithmetic,
      {problem.reducer, sums.terms, problem.keepsNan, problem.blend});
}

void reduce(Stream& stream, const Sums& sums) {
  run(stream, sums, {}, Type::Float, {.terms = sums.terms});
}

} // namespace cudaway::libraries::dnn
