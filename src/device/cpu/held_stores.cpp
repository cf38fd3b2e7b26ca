#include "device/cpu/held_stores.h"

#include <cstring>
#include <utility>

namespace cudaway::device::cpu {
namespace {

/// The vectors of the largest language models are about this long.
constexpr std::uint64_t nearBytes = 128 << 10;
/// Sizes and pairs of small numbers lie outside the range in which memory is mapped.
constexpr std::uint64_t leastPointer = std::uint64_t{1} << 40;
constexpr std::uint64_t mostPointer = std::uint64_t{1} << 47;
constexpr std::uint64_t mostStores = 16 << 20;

} // namespace

bool mayOverlap(std::span<const std::byte> parameters) {
  std::vector<std::uint64_t> words(parameters.size() / sizeof(std::uint64_t));
  std::copy_n(parameters.data(), words.size() * sizeof(std::uint64_t),
              reinterpret_cast<std::byte*>(words.data()));
  std::erase_if(words,
                [](std::uint64_t word) { return word < leastPointer || word >= mostPointer; });
  std::ranges::sort(words);
  const auto areNear = [](std::uint64_t low, std::uint64_t high) { return high - low < nearBytes; };
  return std::ranges::adjacent_find(words, areNear) != words.end();
}

bool isSmallEnoughToHold(const abi::CpuLaunch& launch, std::uint32_t storesPerThread) {
  return launch.grid.volume() <= mostStores / (launch.block.volume() * storesPerThread);
}

void HeldStores::takeFrom(abi::StoreLog& log) {
  const std::scoped_lock lock(mutex_);
  stores_.insert(stores_.end(), log.stores, log.stores + std::exchange(log.count, 0));
}

void HeldStores::work(Workspace& /*workspace*/) {
  if (!claim(1))
    return;
  for (const abi::HeldStore& store : stores_)
    std::memcpy(reinterpret_cast<void*>(store.address), &store.value, store.bytes);
}

} // namespace cudaway::device::cpu
