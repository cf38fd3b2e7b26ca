// Pooling and local normalization. A thread visits the window of one result. A gradient is gathered
// from the windows that hold its element, so no two threads write one place.
#include "libraries/dnn/kernels/walk.cuh"
#include "libraries/dnn/window_details.h"

namespace cudaway::libraries::dnn {

using Point = Pack<int, maxPooledAxes>;

/// The second point lies just outside.
struct Region {
  Point first;
  Point end;
};

template <class Coordinate>
CUDAWAY_INLINE Point pointOf(Coordinate coordinate) {
  return {{coordinate(0), coordinate(1), coordinate(2)}};
}

template <class At>
CUDAWAY_INLINE Point positionOf(const At& at) {
  return pointOf([&](int axis) { return int(at.offset(firstCounter + axis)); });
}

CUDAWAY_INLINE Size offsetIn(const Box& box, const Point& point) {
  const auto [z, y, x] = point.items;
  return z * box.strides[0] + y * box.strides[1] + x * box.strides[2];
}

template <class Visit>
CUDAWAY_INLINE void forPoints(const Region& region, Visit visit) {
#pragma nounroll
  for (int z = region.first.items[0]; z < region.end.items[0]; ++z)
#pragma nounroll
    for (int y = region.first.items[1]; y < region.end.items[1]; ++y)
#pragma nounroll
      for (int x = region.first.items[2]; x < region.end.items[2]; ++x)
        visit(Point{{z, y, x}});
}

/// Visits each point's distance from the first. All threads go through the distances below `most`
/// together, so those cost the CPU no arithmetic on vectors.
template <class Visit>
CUDAWAY_INLINE void forDistances(const Region& region, const Point& most, Visit visit) {
  forPoints({{}, most}, [&](const Point& distance) {
    const auto isWithin = [&](int axis) {
      return int{distance.items[axis] < region.end.items[axis] - region.first.items[axis]};
    };
    if ((isWithin(0) & isWithin(1) & isWithin(2)) != 0)
      visit(distance);
  });
}

CUDAWAY_INLINE int indexIn(const Window* windows, const Point& distance) {
  const auto [z, y, x] = distance.items;
  return (z * windows[1].size + y) * windows[2].size + x;
}

/// The window of one output of pooling.
class PoolingWindow {
public:
  CUDAWAY_INLINE PoolingWindow(const PoolingDetails& details, const Point& output)
      : details_(details), corner_(pointOf([&](int axis) {
          const Window& window = details.windows[axis];
          return output.items[axis] * window.stride - window.paddingBefore;
        })) {}

  /// What it holds of the input.
  [[nodiscard]] CUDAWAY_INLINE Region region() const {
    return {pointOf([&](int axis) { return max(corner_.items[axis], 0); }),
            pointOf([&](int axis) { return min(endOf(axis), details_.input.extents[axis]); })};
  }

  [[nodiscard]] CUDAWAY_INLINE int indexOf(const Point& input) const {
    return indexIn(details_.windows,
                   pointOf([&](int axis) { return input.items[axis] - corner_.items[axis]; }));
  }

  [[nodiscard]] CUDAWAY_INLINE int elementCount() const {
    const auto [first, end] = region();
    int count = 1;
    for (int axis = 0; axis < maxPooledAxes; ++axis)
      count *= max(end.items[axis], first.items[axis]) - first.items[axis];
    return count;
  }

  [[nodiscard]] CUDAWAY_INLINE int divisor() const {
    if (details_.pool == Pool::MeanOfElements)
      return elementCount();
    int count = 1;
    for (int axis = 0; axis < maxPooledAxes; ++axis) {
      const Window& window = details_.windows[axis];
      const int excess = max(endOf(axis) - details_.input.extents[axis], 0) - window.paddingAfter;
      count *= max(window.size - max(excess, 0), 1);
    }
    return count;
  }

private:
  [[nodiscard]] CUDAWAY_INLINE int endOf(int axis) const {
    return corner_.items[axis] + details_.windows[axis].size;
  }

  const PoolingDetails& details_;
  Point corner_;
};

CUDAWAY_INLINE bool isMean(const PoolingDetails& details) {
  return details.pool == Pool::MeanWithPadding || details.pool == Pool::MeanOfElements;
}

template <class At, class T = At::Number>
CUDAWAY_INLINE void pool(const Walking<PoolingDetails>& arguments) {
  using enum PoolingDetails::Tracks;
  const PoolingDetails details = arguments.details;
  const Window* windows = details.windows;
  const Point most =
      pointOf([&](int axis) { return min(windows[axis].size, details.input.extents[axis]); });
  At(arguments.walk).forEach([&](const At& at) {
    const PoolingWindow window(details, positionOf(at));
    T value = isMean(details) ? 0 : -std::numeric_limits<T>::infinity();
    int choice = -1;
    const Region region = window.region();
    const Size first = offsetIn(details.input, region.first);
    forDistances(region, most, [&](const Point& distance) {
      const T element = at.beside(Source, first + offsetIn(details.input, distance));
      if (isMean(details)) {
        value += element;
        return;
      }
      const bool wins =
          isNan(element) ? details.keepsNan && !isNan(value) : element > value || choice < 0;
      value = wins ? element : value;
      choice = wins ? indexIn(windows, distance) : choice;
    });
    if (isMean(details)) {
      value /= T(window.divisor());
    } else if (details.pool == Pool::MaximumWithZeros && value < 0 &&
               window.elementCount() < windows[0].size * windows[1].size * windows[2].size) {
      value = 0;
      choice = -1;
    } else if (value < T(details.lowest)) {
      value = T(details.lowest);
    }
    if (at.has(Result))
      at.blend(Result, details.blend, value);
    if (at.has(Choices))
      at.setWhole(Choices, choice < 0 ? choice : window.indexOf(region.first) + choice);
  });
}

CUDAWAY_INLINE int choiceAt(const Track& choices, Size offset) {
  if (bytesOf(choices.type) == 1)
    return read<std::int8_t>(choices.data, offset);
  return read<int>(choices.data, choices.type == Type::Int64 ? 2 * offset : offset);
}

/// The outputs whose windows hold `input`.
CUDAWAY_INLINE Region holdersOf(const PoolingDetails& details, const Point& input) {
  const auto startedBy = [&](int axis, int position) {
    const Window& window = details.windows[axis];
    const int padded = max(position + window.paddingBefore + window.stride, 0);
    return min(padded / window.stride, details.output.extents[axis]);
  };
  return {pointOf([&](int axis) {
            return startedBy(axis, input.items[axis] - details.windows[axis].size);
          }),
          pointOf([&](int axis) { return startedBy(axis, input.items[axis]); })};
}

template <class At, class T = At::Number>
CUDAWAY_INLINE void poolBackward(const Walking<PoolingDetails>& arguments) {
  using enum PoolingDetails::Tracks;
  const PoolingDetails details = arguments.details;
  At(arguments.walk).forEach([&](const At& at) {
    const Point position = positionOf(at);
    T sum = 0;
    forPoints(holdersOf(details, position), [&](const Point& output) {
      const PoolingWindow window(details, output);
      const T gradient = at.beside(Source, offsetIn(details.output, output));
      if (isMean(details))
        sum += gradient / T(window.divisor());
      else if (window.indexOf(position) ==
               choiceAt(arguments.walk.tracks[Choices],
                        at.offset(Choices) + offsetIn(details.choices, output)))
        sum += gradient;
    });
    at.blend(Result, details.blend, sum);
  });
}

/// As distances from the element: its window, or if `isMirrored` the elements whose windows hold
/// it.
template <class At>
CUDAWAY_INLINE Region neighboursOf(const NeighbourhoodDetails& details, const At& at,
                                   bool isMirrored) {
  const Point position = positionOf(at);
  const auto before = [&](int axis) { return (details.widths[axis] - (isMirrored ? 0 : 1)) / 2; };
  return {pointOf([&](int axis) { return -min(before(axis), position.items[axis]); }),
          pointOf([&](int axis) {
            return min(details.widths[axis] - before(axis),
                       details.source.extents[axis] - position.items[axis]);
          })};
}

/// With a gradient, it is the first step of the backward pass.
template <class At, class T = At::Number>
CUDAWAY_INLINE void divideLocally(const Walking<NeighbourhoodDetails>& arguments) {
  using enum NeighbourhoodDetails::Tracks;
  const NeighbourhoodDetails details = arguments.details;
  At(arguments.walk).forEach([&](const At& at) {
    const T mean = at[Means];
    T sum = 0;
    T squares = 0;
    forPoints(neighboursOf(details, at, false), [&](const Point& distance) {
      const T deviation = at.beside(Source, offsetIn(details.source, distance)) - mean;
      sum += deviation;
      squares += deviation * deviation;
    });
    const T base = T(details.offset) + T(details.weight) * squares;
    const T factor = pow(base, T(-details.exponent));
    const T output = at[Source] * factor;
    if (!at.has(Gradient))
      return at.blend(Result, details.blend, output);
    const T gradient = at[Gradient];
    const T pull = T(2 * details.weight * details.exponent) * gradient * output / base;
    at.set(Result, gradient * factor);
    at.set(Pulls, pull);
    if (at.has(MeansGradient))
      at.blend(MeansGradient, details.blend, pull * sum);
  });
}

template <class At, class T = At::Number>
CUDAWAY_INLINE void gatherPulls(const Walking<NeighbourhoodDetails>& arguments) {
  using enum NeighbourhoodDetails::Tracks;
  const NeighbourhoodDetails details = arguments.details;
  At(arguments.walk).forEach([&](const At& at) {
    const T input = at[Source];
    T gradient = at[Gradient];
    forPoints(neighboursOf(details, at, true), [&](const Point& distance) {
      const T mean = at.has(Means) ? at.beside(Means, offsetIn(details.means, distance)) : 0;
      gradient -= at.beside(Pulls, offsetIn(details.pulls, distance)) * (input - mean);
    });
    at.blend(Result, details.blend, gradient);
  });
}

CUDAWAY_STRIDED_WALKERS(pool, PoolingDetails, pool)
CUDAWAY_STRIDED_WALKERS(poolBackward, PoolingDetails, poolBackward)
CUDAWAY_STRIDED_WALKERS(divideLocally, NeighbourhoodDetails, divideLocally)
CUDAWAY_STRIDED_WALKERS(gatherPulls, NeighbourhoodDetails, gatherPulls)

} // namespace cudaway::libraries::dnn
