#include "runtime/modules/packages.h"

#include "system/installation.h"

#include <atomic>

namespace cudaway::runtime {
namespace {

constinit std::atomic<bool> isLoaded[std::size(abi::knownPackages)] = {};

} // namespace

const abi::KnownPackage* packageHolding(const void* image) {
  return abi::packageWithKernelsIn(system::libraryHolding(image).string());
}

void notePackageHolding(const void* image) {
  if (const abi::KnownPackage* package = packageHolding(image))
    isLoaded[package - abi::knownPackages] = true;
}

bool anyPackage(bool abi::KnownPackage::* trait) {
  return std::ranges::any_of(abi::knownPackages, [&](const abi::KnownPackage& package) {
    return package.*trait && isLoaded[&package - abi::knownPackages];
  });
}

} // namespace cudaway::runtime
