#include "libraries/dnn/pointwise.h"

#include "libraries/dnn/walks.h"

#include <algorithm>

namespace cudaway::libraries::dnn {
namespace {

using enum Function;

constexpr Function unaryFunctions[] = {
    Identity, Absolute,   Negate,     Complement,           Not,         Relu,     Ceiling,
    Floor,    Reciprocal, SquareRoot, ReciprocalSquareRoot, Exponential, Erf,      Tanh,
    Sigmoid,  Elu,        Gelu,       GeluByTanh,           Swish,       Softplus, Logarithm,
    Sine,     Cosine,     Tangent};

bool isWhole(const Tensor& tensor) {
  constexpr Type types[] = {Type::Int8, Type::Uint8, Type::Int32, Type::Int64, Type::Boolean};
  return tensor.rank == 0 || std::ranges::count(types, tensor.type) != 0;
}

/// Doubles do not hold every 64-bit integer, so a copy of those takes this way too.
bool computesInIntegers(const Pointwise& problem, Tracks tracks) {
  const Function function = problem.function;
  const bool isAskedFor =
      problem.arithmetic == Type::Int64 && (function < Relu || function == Modulo);
  return (isAskedFor || function == Identity || function == Select) &&
         std::ranges::all_of(tracks, isWhole) && problem.scales[0] == 1 && problem.scales[1] == 1 &&
         problem.blend.alpha == 1 && problem.blend.beta == 0;
}

Walker walkerFor(Function function, Type arithmetic) {
  if (function < Ceiling || arithmetic == Type::Int64)
    return {"dnn_pointwise", "basic"};
  return function < Modulo ? Walker{"dnn_pointwise", "smooth"}
                           : Walker{"dnn_pointwise", "lengthy", false};
}

} // namespace

int arityOf(Function function) {
  if (function == Constant || function == Index)
    return 0;
  if (function == Select)
    return 3;
  return std::ranges::count(unaryFunctions, function) != 0 ? 1 : 2;
}

void check(const Pointwise& problem) {
  for (int index = 0; index < arityOf(problem.function); ++index) {
    if (problem.inputs[index].rank == 0)
      fail(Status::InvalidValue, "a pointwise operation lacks its input {}", index + 1);
    checkBroadcast(problem.inputs[index], problem.output, "a pointwise operation's input");
  }
  if (problem.function == Index && (problem.axis < 0 || problem.axis >= problem.output.rank))
    fail(Status::InvalidValue, "a tensor of {} axes has no axis {}", problem.output.rank,
         problem.axis);
}

void apply(Stream& stream, const Pointwise& problem) {
  check(problem);
  Tensor inputs[maxInputs];
  std::copy_n(problem.inputs, arityOf(problem.function), inputs);
  if (problem.function == Index)
    inputs[0] = coordinateOf(problem.output, problem.axis);
  const Tracks tracks = {problem.output, inputs[0], inputs[1], inputs[2]};
  const Type arithmetic =
      computesInIntegers(problem, tracks) ? Type::Int64 : arithmeticFor(tracks, problem.arithmetic);
  launch(stream, walkerFor(problem.function, arithmetic), arithmetic, walkOver(stream, tracks),
         PointwiseDetails{problem.function,
                          problem.blend,
                          {problem.scales[0], problem.scales[1]},
                          problem.parameters});
}

void copy(Stream& stream, const Tensor& source, const Tensor& target, const Blend& blend) {
  apply(stream, {.function = Identity, .inputs = {source}, .output = target, .blend = blend});
}

void fill(Stream& stream, const Tensor& target, double value) {
  apply(stream, {.function = Constant, .output = target, .blend = {value, 0}});
}

} // namespace cudaway::libraries::dnn
