// How a kernel follows a `Walk`.
#pragma once

#include "libraries/common/access.cuh"
#include "libraries/dnn/walk.h"

#include <limits>

/// The kernel `name` for one type, from a template whose parameter is the `Cursor`.
#define CUDAWAY_WALKER(name, type, Details, function, ...)                                         \
  CUDAWAY_KERNEL(name, type, lanesPerWarp* warpsPerWalk, Walking<Details>,                         \
                 function<Cursor<__VA_ARGS__>>)
#define CUDAWAY_STRIDED_WALKERS(name, Details, function)                                           \
  CUDAWAY_WALKER(name, Float, Details, function, float)                                            \
  CUDAWAY_WALKER(name, Double, Details, function, double)
#define CUDAWAY_WALKERS(name, Details, function)                                                   \
  CUDAWAY_STRIDED_WALKERS(name, Details, function)                                                 \
  CUDAWAY_WALKER(name##Contiguous, Float, Details, function, float, true)

namespace cudaway::libraries::dnn {

/// It takes integers too.
template <class T>
CUDAWAY_INLINE bool isNan(T value) {
  if constexpr (std::is_integral_v<T>)
    return false;
  else
    return __builtin_isnan(value);
}

/// Kernels that compute in float read only float, half and bfloat16.
template <class T>
CUDAWAY_INLINE T loadFrom(const Track& track, Size offset) {
  const auto [data, type] = track;
  if (type == Type::Half || type == Type::Bfloat16) {
    const auto bits = read<std::uint16_t>(data, offset);
    return T(type == Type::Half ? float(__builtin_bit_cast(_Float16, bits))
                                : __builtin_bit_cast(float, unsigned{bits} << 16));
  }
  if (std::is_same_v<T, float> || type == Type::Float)
    return T(read<float>(data, offset));
  if (type == Type::Double)
    return T(read<double>(data, offset));
  if (type == Type::Int64)
    return T(read<Size>(data, offset));
  if (type == Type::Int32)
    return T(read<int>(data, offset));
  const int byte = read<std::uint8_t>(data, offset);
  return T(type == Type::Int8 ? int{std::int8_t(byte)} : byte);
}

/// It saturates.
CUDAWAY_INLINE void storeWhole(const Track& track, Size offset, Size value) {
  const auto within = [&](Size least, Size most) { return min(max(value, least), most); };
  const auto [data, type] = track;
  if (type == Type::Int64)
    write(data, offset, value);
  else if (type == Type::Int32)
    write(data, offset, int(within(INT32_MIN, INT32_MAX)));
  else
    write(data, offset, std::uint8_t(type == Type::Int8 ? within(-128, 127) : within(0, 255)));
}

template <class T>
CUDAWAY_INLINE void storeTo(const Track& track, Size offset, T value) {
  const auto [data, type] = track;
  if (type == Type::Half || type == Type::Bfloat16)
    write(data, offset,
          type == Type::Half ? __builtin_bit_cast(std::uint16_t, _Float16(float(value)))
                             : __builtin_bit_cast(std::uint16_t, __bf16(float(value))));
  else if (std::is_same_v<T, float> || type == Type::Float)
    write(data, offset, float(value));
  else if (type == Type::Double)
    write(data, offset, double(value));
  else if constexpr (std::is_same_v<T, Size>)
    storeWhole(track, offset, type == Type::Boolean ? value != 0 : value);
  else
    storeWhole(track, offset,
               type == Type::Boolean ? value != 0
               : isNan(value)        ? 0
                                     : __double2ll_rn(value));
}

/// A zero factor ignores even a NaN.
template <class T>
CUDAWAY_INLINE T weighted(double factor, T value) {
  return factor == 0 ? T(0) : T(factor) * value;
}

/// Divides `index`, and returns the remainder. Most indices are spared a 64-bit division.
CUDAWAY_INLINE Size takeDigit(Size& index, Size extent) {
  const Size whole = index;
  index = (whole | extent) >> 32 == 0 ? unsigned(whole) / unsigned(extent) : whole / extent;
  return whole - index * extent;
}

/// A thread's place in each track. `IsContiguous` promises floats, with steps of 0 or 1 from lane
/// to lane, which the CPU reads without a gather.
template <class T, bool IsContiguous = false>
class Cursor {
public:
  using Number = T;

  CUDAWAY_INLINE explicit Cursor(const Walk& walk) : walk_(walk) {
#pragma unroll
    for (int track = 0; track < maxTracks; ++track) {
      tracks_[track] = walk.tracks[track];
      steps_[track] = walk.lanes.steps[track];
    }
    Size warp = Size{blockIdx.x} * warpsPerWalk + threadIdx.y;
    const Size spanIndex = takeDigit(warp, walk.spanCount);
    const Size outer = takeDigit(warp, walk.outerCount);
    group_ = warp;
    part_ = walk.reducesLanes ? group_ * walk.spanCount + spanIndex : group_;
    count_ = int(min(Size{walk.span}, walk.lanes.extent - spanIndex * walk.span));
    advance(walk.lanes, spanIndex * walk.span);
    advance(0, walk.outerLegs, outer);
  }

  /// Calls `visit(cursor)` for each of this thread's elements.
  template <class Visit>
  CUDAWAY_INLINE void forEach(Visit visit) const {
    const Size end = min(walk_.rowCount, (group_ + 1) * walk_.rowsPerGroup);
#pragma nounroll
    for (Size row = group_ * walk_.rowsPerGroup; row < end; ++row) {
      Cursor at = *this;
      at.advance(walk_.outerLegs, walk_.legCount, row);
      at.readShared();
      int first = 0;
      if constexpr (IsContiguous) // Whole warps need no mask.
#pragma nounroll
        for (; first + lanesPerWarp <= count_; first += lanesPerWarp) {
          at.lane_ = first + int(threadIdx.x);
          visit(at);
        }
#pragma nounroll
      for (; first < count_; first += lanesPerWarp) {
        at.lane_ = first + int(threadIdx.x);
        if (at.lane_ < count_)
          visit(at);
      }
    }
  }

  /// After a reduction's `forEach`: joins the lanes that share a result, and returns whether this
  /// thread then holds one.
  template <class State, class Join>
  CUDAWAY_INLINE bool settle(State& state, Join join) const {
    if (walk_.reducesLanes)
#pragma nounroll
      for (int distance = lanesPerWarp / 2; distance != 0; distance /= 2)
        state = join(state, fromLane(state, lane_ ^ distance));
    return group_ < walk_.groupCount && lane_ < (walk_.reducesLanes ? 1 : count_);
  }
  [[nodiscard]] CUDAWAY_INLINE Size part() const { return part_; }

  [[nodiscard]] CUDAWAY_INLINE bool has(int track) const { return tracks_[track].data != nullptr; }
  [[nodiscard]] CUDAWAY_INLINE Size offset(int track) const {
    return starts_[track] + lane_ * steps_[track];
  }

  /// An absent track reads as zero.
  CUDAWAY_INLINE T operator[](int track) const {
    if constexpr (IsContiguous)
      return steps_[track] == 0 || !has(track)
                 ? shared_[track]
                 : read<T>(tracks_[track].data, starts_[track] + lane_);
    return has(track) ? beside(track, 0) : 0;
  }
  [[nodiscard]] CUDAWAY_INLINE T orOne(int track) const { return has(track) ? (*this)[track] : 1; }
  [[nodiscard]] CUDAWAY_INLINE T beside(int track, Size distance) const {
    return loadFrom<T>(tracks_[track], offset(track) + distance);
  }

  CUDAWAY_INLINE void set(int track, T value) const {
    if constexpr (IsContiguous)
      write(tracks_[track].data, starts_[track] + lane_, value);
    else
      storeTo(tracks_[track], offset(track), value);
  }
  CUDAWAY_INLINE void setWhole(int track, Size value) const {
    storeWhole(tracks_[track], offset(track), value);
  }
  CUDAWAY_INLINE void blend(int track, const Blend& blend, T value) const {
    value = weighted(blend.alpha, value);
    set(track, blend.beta == 0 ? value : value + T(blend.beta) * (*this)[track]);
  }

private:
  CUDAWAY_INLINE void advance(const Leg& leg, Size position) {
#pragma unroll
    for (int track = 0; track < maxTracks; ++track)
      starts_[track] += position * leg.steps[track];
  }

  CUDAWAY_INLINE void advance(int firstLeg, int endLeg, Size index) {
#pragma nounroll
    for (int leg = firstLeg; leg < endLeg; ++leg)
      advance(walk_.legs[leg],
              leg + 1 == endLeg ? index : takeDigit(index, walk_.legs[leg].extent));
  }

  /// What all lanes share is read once for each row.
  CUDAWAY_INLINE void readShared() {
    if constexpr (IsContiguous)
#pragma unroll
      for (int track = 0; track < maxTracks; ++track)
        if (has(track) && steps_[track] == 0)
          shared_[track] = read<T>(tracks_[track].data, starts_[track]);
  }

  const Walk& walk_;
  // Kernels copy what they need of their arguments before the lanes part. To the CPU's compiler, a
  // value that is read only after that may differ from lane to lane.
  Track tracks_[maxTracks];
  Size steps_[maxTracks];
  Size starts_[maxTracks] = {};
  T shared_[maxTracks] = {};
  Size group_;
  Size part_;
  int count_;
  int lane_ = int(threadIdx.x);
};

} // namespace cudaway::libraries::dnn
