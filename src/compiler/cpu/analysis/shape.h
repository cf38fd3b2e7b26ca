// How a value differs from lane to lane.
#pragma once

#include "abi/dimensions.h"

#include <llvm/IR/Value.h>
#include <llvm/Support/KnownBits.h>

#include <array>
#include <cstdint>

namespace cudaway::compiler::cpu {

constexpr unsigned laneCount = abi::warpSize;
/// Smaller groups would cost more in scalar copies than a gather does.
constexpr unsigned smallestGroup = 4;

using LaneNumbers = std::array<std::int64_t, laneCount>;

/// A regular value needs no vector. Its lanes form groups, each group has one scalar (the value of
/// its first lane), and a lane's value is that scalar plus a constant, modulo the type's width.
///
///   a parameter                        one group, no deltas: uniform
///   threadIdx.x                        one group, deltas 0, 1, 2, ...
///   y * width + x, in a 16x16 block    two groups, deltas 0 to 15 in each
struct Shape {
  bool isRegular = false;
  unsigned groupSize = laneCount;
  LaneNumbers deltas{};
  /// What is known of every group's scalar. Its width is the value's, or 1 for a type that is
  /// neither integer nor pointer; such a value is uniform or not regular at all.
  llvm::KnownBits known{1};
  /// Set where the form holds only if a check passes at run time, as after an extension that might
  /// wrap. Values with one origin pass or fail together, and then stray from their forms equally.
  const llvm::Value* origin = nullptr;
  /// How many origins lie behind this one.
  unsigned depth = 0;

  static Shape varying() { return {}; }
  static Shape uniform(const llvm::KnownBits& known);

  [[nodiscard]] bool isExact() const { return isRegular && origin == nullptr; }
  /// Each group holds one value.
  [[nodiscard]] bool isFlat() const { return isExact() && deltas == LaneNumbers{}; }
  [[nodiscard]] bool isUniform() const { return isFlat() && groupSize == laneCount; }
  /// Every lane's value is known.
  [[nodiscard]] bool isConstant() const { return isExact() && known.isConstant(); }
  [[nodiscard]] unsigned groups() const { return laneCount / groupSize; }
  [[nodiscard]] unsigned width() const { return known.getBitWidth(); }
  [[nodiscard]] std::int64_t leastDelta() const;
  [[nodiscard]] std::int64_t greatestDelta() const;
  /// No lane's sum of scalar and delta leaves the range of a type of fewer than 64 bits.
  [[nodiscard]] bool cannotWrap(bool isSigned) const;

  /// Sets the deltas from any numbers that differ, within a group, as the lanes' values do.
  void setDeltas(const LaneNumbers& numbers);
  /// The same value, in groups of `size` lanes or fewer.
  [[nodiscard]] Shape inGroupsOf(unsigned size) const;

  bool operator==(const Shape& other) const;
};

/// The shape of a value that is either `left` or `right` in all lanes at once.
Shape join(const Shape& left, const Shape& right);

} // namespace cudaway::compiler::cpu
