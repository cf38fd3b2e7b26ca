#include "compiler/builtins/device/thread.h"

namespace cudaway::builtins {

/// Returns when a `speaker` of each block has called it. The shares that they add to the
/// workspace's second word come to 2^31, so the last to arrive flips its top bit.
extern "C" [[gnu::flatten]] void cudaway_meet_blocks(Word workspace, unsigned isSpeaker,
                                                     unsigned blocks) {
  if (workspace == 0)
    trap(Fault::Launch);
  if (isSpeaker == 0)
    return;
  auto& counter = at<unsigned>(workspace + 4);
  const bool isFirst = (blockIndex(0) | blockIndex(1) | blockIndex(2)) == 0;
  fence();
  const unsigned seen =
      __atomic_fetch_add(&counter, isFirst ? 0x80000001 - blocks : 1, __ATOMIC_RELAXED);
  while ((seen ^ static_cast<volatile unsigned&>(counter)) >> 31 == 0) {
  }
  fence();
}

} // namespace cudaway::builtins
