#include "compiler/cpu/analysis/runs.h"

#include <algorithm>

namespace cudaway::compiler::cpu {
namespace {

/// A run may be this many times as long as what its lanes use.
constexpr unsigned widestStride = 4;
/// Below this, a run fills no register.
constexpr unsigned shortestRun = 8;

std::optional<Run> findRun(const Footprint& footprint, unsigned firstLane, unsigned size) {
  const auto deltas = llvm::ArrayRef(footprint.shape.deltas).slice(firstLane, size);
  const auto* least = std::ranges::min_element(deltas);
  Run run{.firstLane = firstLane,
          .startLane = firstLane + static_cast<unsigned>(least - deltas.begin())};
  for (const auto& [index, delta] : llvm::enumerate(deltas)) {
    const std::uint64_t bytes = static_cast<std::uint64_t>(delta) - *least;
    const std::uint64_t place = bytes / footprint.elementBytes;
    if (bytes % footprint.elementBytes != 0 ||
        place > std::uint64_t{widestStride * size - 1} * footprint.components)
      return std::nullopt;
    run.places.push_back(static_cast<int>(place));
    run.length = std::max<unsigned>(run.length, place + footprint.components);
    run.owners.resize(run.length, -1);
    for (unsigned component = 0; component < footprint.components; ++component) {
      int& owner = run.owners[place + component];
      run.isDistinct &= owner < 0;
      owner = static_cast<int>(std::size_t{component} * laneCount + firstLane + index);
    }
  }
  return run;
}

std::vector<Run> cut(const Footprint& footprint, unsigned size) {
  std::vector<Run> runs;
  for (unsigned lane = 0; lane < laneCount; lane += size) {
    std::optional<Run> run = findRun(footprint, lane, size);
    if (!run)
      return {};
    runs.push_back(std::move(*run));
  }
  return runs;
}

bool arePlain(llvm::ArrayRef<Run> runs) {
  return !runs.empty() && llvm::all_of(runs, [&](const Run& run) {
    return run.isPlain() && run.length == runs.front().length;
  });
}

} // namespace

bool Run::isBroadcast() const {
  return llvm::all_equal(places);
}

bool Run::hasHoles() const {
  return llvm::is_contained(owners, -1);
}

std::vector<Run> findRuns(const Footprint& footprint) {
  if (!footprint.shape.isRegular)
    return {};
  std::vector<Run> longest;
  const unsigned shortest = std::min(footprint.shape.groupSize, shortestRun);
  for (unsigned size = footprint.shape.groupSize; size >= shortest; size /= 2) {
    std::vector<Run> runs = cut(footprint, size);
    if (arePlain(runs))
      return runs;
    if (longest.empty())
      longest = std::move(runs);
  }
  return longest;
}

std::vector<Run> findRunsToLoad(const Footprint& footprint) {
  std::vector<Run> longer = findRuns(footprint);
  if (!footprint.shape.isRegular ||
      (!longer.empty() && llvm::none_of(longer, std::mem_fn(&Run::hasHoles))))
    return longer;
  for (const unsigned size : {4U, 2U})
    if (std::vector<Run> runs = cut(footprint, size); arePlain(runs))
      return runs;
  return longer;
}

} // namespace cudaway::compiler::cpu
