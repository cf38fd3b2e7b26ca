#include "compiler/cpu/widen/run_sources.h"

#include "abi/cpu_kernel.h"
#include "compiler/ir/intrinsics.h"

namespace cudaway::compiler::cpu {
namespace {

using llvm::Value;

constexpr std::uint64_t pageBytes = 4096;
constexpr std::int64_t longestStretch = abi::cpuMemorySlack / 4;

/// Neighbouring runs whose distances are constant and short, so that one test serves them all.
struct Stretch {
  llvm::ArrayRef<Run> runs;
  unsigned startLane;
  std::int64_t bytes;
};

std::vector<Stretch> stretchesOf(const Access& access, llvm::ArrayRef<Run> runs) {
  const LaneNumbers& deltas = access.shape.deltas;
  std::vector<Stretch> stretches;
  for (const Run& run : runs) {
    const std::int64_t bytes = std::int64_t{run.length} * access.elementBytes;
    if (run.firstLane % access.shape.groupSize != 0) {
      Stretch& last = stretches.back();
      const std::uint64_t distance =
          static_cast<std::uint64_t>(deltas[run.startLane]) - deltas[last.startLane];
      if (distance < longestStretch) {
        last.runs = {last.runs.begin(), &run + 1};
        last.bytes = std::max(last.bytes, static_cast<std::int64_t>(distance) + bytes);
        continue;
      }
    }
    stretches.push_back({run, run.startLane, bytes});
  }
  return stretches;
}

/// For each stretch, its start or else, if none of its lanes runs, that of shared memory.
Parts readableStarts(Access& access, llvm::ArrayRef<Stretch> stretches, Parts starts) {
  if (stretches.size() == 1)
    return starts;
  for (auto [stretch, start] : llvm::zip_equal(stretches, starts)) {
    const Run& first = stretch.runs.front();
    Value* isInUse = access.builder.hasLanes(access.warp.mask, first.firstLane,
                                             stretch.runs.size() * first.places.size());
    start = access.builder.CreateSelect(isInUse, start, access.warp.window(SharedSpace));
  }
  return starts;
}

/// The start of each stretch, and then whether all can be read: a page that a running lane reads is
/// mapped.
Parts locate(Access& access, llvm::ArrayRef<Stretch> stretches) {
  Builder& builder = access.builder;
  Parts starts;
  for (const Stretch& stretch : stretches)
    starts.push_back(access.pointerOfLane(stretch.startLane));
  const auto with = [](Parts parts, Value* areReadable) {
    parts.push_back(areReadable);
    return parts;
  };
  const auto isOneValue = [&](const Stretch& stretch) {
    return stretch.bytes == std::int64_t{access.elementBytes} * access.components;
  };
  if (access.isInWindow() || llvm::all_of(stretches, isOneValue))
    return with(readableStarts(access, stretches, starts), builder.getTrue());
  const auto forSomeLanes = [&] {
    const Parts readable = readableStarts(access, stretches, starts);
    Parts fits;
    for (const auto& [stretch, start] : llvm::zip_equal(stretches, readable))
      fits.push_back(builder.CreateICmpULE(
          builder.CreateAnd(builder.CreatePtrToInt(start, builder.getInt64Ty()), pageBytes - 1),
          builder.getInt64(pageBytes - stretch.bytes)));
    return with(readable, builder.CreateAnd(fits));
  };
  return builder.either(
      access.warp.isWhole(), [&] { return with(starts, builder.getTrue()); }, forSomeLanes);
}

} // namespace

RunSources locateRuns(Access& access, llvm::ArrayRef<Run> runs) {
  const std::vector<Stretch> stretches = stretchesOf(access, runs);
  const Parts located = locate(access, stretches);
  const LaneNumbers& deltas = access.shape.deltas;
  RunSources sources{{}, located.back()};
  for (const auto& [stretch, start] : llvm::zip_first(stretches, located))
    for (const Run& run : stretch.runs)
      sources.starts.push_back(access.builder.CreatePtrAdd(
          start, access.builder.getInt64(deltas[run.startLane] - deltas[stretch.startLane])));
  return sources;
}

} // namespace cudaway::compiler::cpu
