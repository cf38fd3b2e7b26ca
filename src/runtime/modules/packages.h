// Which of the known packages have registered kernels in this process.
#pragma once

#include "abi/known_packages.h"

namespace cudaway::runtime {

/// The package whose library holds `image`, or null.
const abi::KnownPackage* packageHolding(const void* image);

void notePackageHolding(const void* image);

/// Whether any of those noted has this trait.
bool anyPackage(bool abi::KnownPackage::* trait);

} // namespace cudaway::runtime
