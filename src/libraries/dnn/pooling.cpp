#include "libraries/dnn/pooling.h"

#include "libraries/dnn/reduction.h"
#include "libraries/dnn/windows.h"

#include <algorithm>

namespace cudaway::libraries::dnn {
namespace {

constexpr int firstSpatialAxis = 2;

bool isMaximum(Pool pool) {
  return pool == Pool::Maximum || pool == Pool::MaximumWithZeros;
}

/// Integers saturate by themselves.
double lowestOf(Type type) {
  constexpr std::pair<Type, double> narrowTypes[] = {
      {Type::Half, -0x1.FFCp15}, {Type::Bfloat16, -0x1.FEp127}, {Type::Float, -0x1.FFFFFEp127}};
  for (const auto& [narrow, lowest] : narrowTypes)
    if (narrow == type)
      return lowest;
  return std::numeric_limits<double>::lowest();
}

int spatialRankOf(const Pooling& problem) {
  return problem.input.rank - firstSpatialAxis;
}

bool isGlobal(const Pooling& problem) {
  for (int index = 0; index < spatialRankOf(problem); ++index) {
    const Window& window = problem.windows[index];
    if (window.paddingBefore != 0 || problem.output.extents[firstSpatialAxis + index] != 1 ||
        window.size != problem.input.extents[firstSpatialAxis + index])
      return false;
  }
  return true;
}

void launchPooling(Stream& stream, std::string_view name, const Pooling& problem,
                   const Tensor& result, const Tensor& source, const Tensor& choices) {
  const int count = spatialRankOf(problem);
  PoolingDetails details{.pool = problem.pool,
                         .keepsNan = problem.keepsNan,
                         .blend = problem.blend,
                         .lowest = lowestOf(source.type),
                         .input = boxOf(problem.input, firstSpatialAxis, count),
                         .output = boxOf(problem.output, firstSpatialAxis, count),
                         .choices = boxOf(problem.choices, firstSpatialAxis, count)};
  std::copy_n(problem.windows, count, std::end(details.windows) - count);
  const auto [z, y, x] = countersOf(result, firstSpatialAxis, count);
  const Tensor corner = collapsed(source, firstSpatialAxis, count);
  launch(stream, {"dnn_windows", name, false}, arithmeticFor({result, source}),
         walkOver(stream, {result, z, y, x, corner, choices}), details);
}

} // namespace

void check(const Pooling& problem) {
  const auto& [input, output] = std::tie(problem.input, problem.output);
  const int count = spatialRankOf(problem);
  if (count < 1 || count > maxPooledAxes || output.rank != input.rank)
    fail(Status::InvalidValue, "pooling needs two tensors of the same rank, from 3 to 5");
  checkExtents(collapsed(output, firstSpatialAxis, count),
               collapsed(input, firstSpatialAxis, count), "the pooled batch and channels");
  checkExtents(problem.choices, output, "pooling's indices");

  Size volume = 1;
  for (int index = 0; index < count; ++index) {
    const Window& window = problem.windows[index];
    const int axis = firstSpatialAxis + index;
    if (window.size < 1 || window.stride < 1 || window.paddingBefore < 0)
      fail(Status::InvalidValue, "pooling needs positive windows and strides, and no cropping");
    checkReach(std::max(input.extents[axis], output.extents[axis]));
    checkReach(input.extents[axis] + window.paddingBefore + window.stride);
    checkReach(output.extents[axis] * window.stride + window.size);
    checkReach(volume *= window.size);
  }
  if (problem.choices.rank != 0 && bytesOf(problem.choices.type) == 1 && volume > INT8_MAX + 1)
    fail(Status::NotSupported, "indices of 8 bits cannot count a window of {} elements", volume);
}

void pool(Stream& stream, const Pooling& problem) {
  check(problem);
  const bool hasChoices = isMaximum(problem.pool) && problem.choices.data != nullptr;
  const Tensor choices = hasChoices ? problem.choices : Tensor{};
  if (isGlobal(problem) && problem.output.data != nullptr)
    reduce(stream,
           Reduction{isMaximum(problem.pool) ? Reducer::Maximum : Reducer::Mean, problem.input,
                     problem.output, problem.blend, choices, problem.keepsNan});
  else
    launchPooling(stream, "pool", problem, problem.output, problem.input, choices);
}

void poolBackward(Stream& stream, const Pooling& problem, const Tensor& inputGradient) {
  Pooling backward = problem;
  backward.input = inputGradient;
  check(backward);
  std::optional<ScratchTensor> found;
  if (!isMaximum(problem.pool)) {
    backward.choices = {};
  } else if (problem.choices.data == nullptr) {
    checkExtents(inputGradient, problem.input, "the gradient of pooling's input");
    backward.choices = found.emplace(stream, Type::Int32, problem.output).view;
    Pooling search = problem;
    search.output.data = nullptr;
    search.choices = backward.choices;
    pool(stream, search);
  }
  launchPooling(stream, "poolBackward", backward, inputGradient, problem.output,
                collapsed(backward.choices, firstSpatialAxis, spatialRankOf(backward)));
}

} // namespace cudaway::libraries::dnn
