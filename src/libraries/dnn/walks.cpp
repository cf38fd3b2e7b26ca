#include "libraries/dnn/walks.h"

#include <algorithm>
#include <fmt/ranges.h>
#include <numeric>
#include <vector>

namespace cudaway::libraries::dnn {
namespace {

/// A shorter leg leaves so many lanes idle that a longer one is better, though it has gaps.
constexpr Size shortestLanes = 16;
constexpr Size warpsPerMultiprocessor = 32;
// How many elements a thread visits. The limit on a reduction also limits its rounding errors.
constexpr Size fewestVisits = 4;
constexpr Size mostVisits = 64;
constexpr Size mostReducedVisits = 1024;

struct Axis {
  Leg leg;
  bool isReduced = false;
};

/// The fastest comes first.
std::vector<int> orderOf(const Tensor& tensor) {
  std::vector<int> order(tensor.rank);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {},
                    [&](int axis) { return std::pair(std::abs(tensor.strides[axis]), -axis); });
  return order;
}

bool continues(const Axis& fast, const Axis& slow) {
  return fast.isReduced == slow.isReduced &&
         std::ranges::equal(fast.leg.steps, slow.leg.steps,
                            [&](Size step, Size next) { return step * fast.leg.extent == next; });
}

std::vector<Axis> mergedAxes(Tracks tracks, const Tensor& result) {
  const Tensor& leader = *tracks.begin();
  std::vector<Axis> axes;
  for (const int index : orderOf(leader)) {
    if (leader.extents[index] == 1)
      continue;
    Axis axis{{leader.extents[index]}, result.extents[index] == 1};
    std::ranges::transform(tracks, axis.leg.steps, [&](const Tensor& track) {
      return track.rank == 0 || track.extents[index] == 1 ? 0 : track.strides[index];
    });
    if (!axes.empty() && continues(axes.back(), axis))
      axes.back().leg.extent *= axis.leg.extent;
    else
      axes.push_back(axis);
  }
  return axes;
}

Axis takeLanes(std::vector<Axis>& axes) {
  if (axes.empty())
    return {};
  const auto best = std::ranges::max_element(
      axes, {}, [](const Axis& axis) { return std::min(axis.leg.extent, shortestLanes); });
  const Axis lanes = *best;
  axes.erase(best);
  return lanes;
}

Walk laidOut(Tracks tracks, const Tensor& result, bool isReduction) {
  Walk walk;
  std::ranges::transform(tracks, walk.tracks, [](const Tensor& track) {
    return Track{track.rank == 0 ? nullptr : track.data, track.type};
  });
  std::vector<Axis> axes = mergedAxes(tracks, result);
  const Axis lanes = takeLanes(axes);
  walk.lanes = lanes.leg;
  walk.reducesLanes = lanes.isReduced;
  const auto addLegs = [&](bool areReduced) {
    Size count = 1;
    for (const Axis& axis : axes)
      if (axis.isReduced == areReduced) {
        walk.legs[walk.legCount++] = axis.leg;
        count *= axis.leg.extent;
      }
    return count;
  };
  if (isReduction)
    walk.outerCount = addLegs(false);
  walk.outerLegs = walk.legCount;
  walk.rowCount = addLegs(isReduction);
  return walk;
}

/// As many as leave enough warps to fill the device.
Size visitsFor(const Stream& stream, const Walk& walk, Size most) {
  const Size all = divideUp(walk.lanes.extent, lanesPerWarp) * walk.outerCount * walk.rowCount;
  return std::clamp(all / (propertiesOf(stream).multiprocessors * warpsPerMultiprocessor),
                    fewestVisits, most);
}

/// Each thread makes at most `visits`, of which at most `visitsInRow` are in one row.
void share(Walk& walk, Size visits, Size visitsInRow) {
  const Size row = std::max<Size>(divideUp(walk.lanes.extent, lanesPerWarp), 1);
  const Size inSpan = divideUp(row, divideUp(row, visitsInRow));
  walk.span = static_cast<int>(inSpan * lanesPerWarp);
  walk.spanCount = divideUp(walk.lanes.extent, walk.span);
  walk.rowsPerGroup = std::max<Size>(visits / inSpan, 1);
  walk.groupCount = divideUp(walk.rowCount, walk.rowsPerGroup);
}

bool isContiguous(const Walk& walk) {
  for (int index = 0; index < maxTracks; ++index) {
    const auto [data, type] = walk.tracks[index];
    const Size step = walk.lanes.steps[index];
    if (data != nullptr && (type != Type::Float || (step != 0 && step != 1)))
      return false;
  }
  return true;
}

[[noreturn]] void failToFit(const Tensor& tensor, const Tensor& model, std::string_view name) {
  fail(Status::InvalidValue, "the extents {} of {} do not fit {}",
       fmt::join(tensor.extents, tensor.extents + tensor.rank, "x"), name,
       fmt::join(model.extents, model.extents + model.rank, "x"));
}

} // namespace

Walk walkOver(const Stream& stream, Tracks tracks) {
  Walk walk = laidOut(tracks, *tracks.begin(), false);
  const Size visits = visitsFor(stream, walk, mostVisits);
  share(walk, visits, visits);
  return walk;
}

Walk walkInto(const Stream& stream, Tracks tracks, const Tensor& result, Parts parts) {
  Walk walk = laidOut(tracks, result, true);
  const Size visits = parts == Parts::One ? tracks.begin()->elementCount()
                                          : visitsFor(stream, walk, mostReducedVisits);
  share(walk, visits, walk.reducesLanes ? visits : 1);
  return walk;
}

Type arithmeticFor(Tracks tracks, Type least) {
  const auto fitsFloat = [](const Tensor& track) {
    return track.rank == 0 || track.type == Type::Float || track.type == Type::Half ||
           track.type == Type::Bfloat16;
  };
  return least == Type::Float && std::ranges::all_of(tracks, fitsFloat) ? Type::Float
                                                                        : Type::Double;
}

void launchWalk(Stream& stream, const Walker& walker, Type arithmetic, const Walk& walk,
                std::span<const std::byte> arguments) {
  std::string name(walker.name);
  if (walker.hasContiguousForm && arithmetic == Type::Float && isContiguous(walk))
    name += "Contiguous";
  launchBytes(stream, {walker.file, name, arithmetic},
              {gridOf(divideUp(walk.warpCount(), warpsPerWalk)), {lanesPerWarp, warpsPerWalk, 1}},
              arguments);
}

Tensor coordinateOf(const Tensor& model, int axis) {
  Tensor coordinate{.rank = model.rank};
  std::ranges::copy(model.extents, coordinate.extents);
  coordinate.strides[axis] = 1;
  return coordinate;
}

Tensor packedLike(const Tensor& shape, const Tensor& model) {
  Tensor result = shape.at(nullptr);
  Size step = 1;
  for (const int axis : orderOf(model))
    result.strides[axis] = std::exchange(step, step * shape.extents[axis]);
  return result;
}

Tensor collapsed(Tensor tensor, int first, int count) {
  std::fill_n(tensor.extents + first, count, 1);
  return tensor;
}

bool haveSameExtents(const Tensor& a, const Tensor& b) {
  return std::equal(a.extents, a.extents + a.rank, b.extents, b.extents + b.rank);
}

void checkBroadcast(const Tensor& part, const Tensor& whole, std::string_view name) {
  if (part.rank != 0 &&
      !std::equal(part.extents, part.extents + part.rank, whole.extents, whole.extents + whole.rank,
                  [](Size extent, Size full) { return extent == full || extent == 1; }))
    failToFit(part, whole, name);
}

void checkExtents(const Tensor& tensor, const Tensor& model, std::string_view name) {
  if (tensor.rank != 0 && !haveSameExtents(tensor, model))
    failToFit(tensor, model, name);
}

ScratchTensor::ScratchTensor(Stream& stream, Type type, const Tensor& shape, const Tensor& model)
    : Scratch(stream, shape.elementCount() * bytesOf(type)),
      view(packedLike(shape, model).at(data())) {
  view.type = type;
}

} // namespace cudaway::libraries::dnn
