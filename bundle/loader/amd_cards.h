// What can be told of AMD's cards without loading a driver, by the survey of `cudaway doctor`.
// Only Linux tells; elsewhere, the probe has to find out.
#pragma once

namespace cudaway::bundle {

/// Each fails with the reason.
void requireAmdGpu();
void requireHipCode();

} // namespace cudaway::bundle
