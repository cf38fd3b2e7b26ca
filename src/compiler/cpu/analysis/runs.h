// A regular address as a few stretches of memory, so that it needs no gather.
#pragma once

#include "compiler/cpu/analysis/shape.h"

#include <vector>

namespace cudaway::compiler::cpu {

/// Each lane moves `components` elements, at an address of this shape.
struct Footprint {
  Shape shape;
  unsigned elementBytes;
  unsigned components;
};

/// The elements that a group of lanes touches, and those between them.
struct Run {
  unsigned firstLane = 0;
  /// The lane with the lowest address.
  unsigned startLane = 0;
  unsigned length = 0;
  /// For each lane of the group, the index of its first element.
  llvm::SmallVector<int, laneCount> places;
  /// For each element, which component of which lane it is (`component * laneCount + lane`), or -1.
  llvm::SmallVector<int, laneCount> owners;
  /// No element has two owners.
  bool isDistinct = true;

  [[nodiscard]] bool isBroadcast() const;
  [[nodiscard]] bool hasHoles() const;
  [[nodiscard]] bool isPlain() const { return isBroadcast() || (isDistinct && !hasHoles()); }
};

/// None where the lanes lie too far apart.
std::vector<Run> findRuns(const Footprint& footprint);

/// The same for a load, which also gains from runs of a few lanes, as in an array of records.
std::vector<Run> findRunsToLoad(const Footprint& footprint);

} // namespace cudaway::compiler::cpu
