#include "runtime/modules/function.h"

#include "abi/environment.h"
#include "abi/locks.h"
#include "abi/spilled_shared.h"
#include "runtime/compilation/kernel_compiler.h"
#include "runtime/context.h"
#include "runtime/modules/module.h"
#include "runtime/observer.h"
#include "runtime/profile.h"
#include "runtime/runtime.h"
#include "runtime/services/device_heap.h"
#include "runtime/services/print_buffer.h"
#include "runtime/services/warp_slot_table.h"
#include "support/log.h"

#include <algorithm>

namespace cudaway::runtime {

Function::Function(Module& module, const ptx::Function& heading)
    : module_(module), name_(heading.name) {
  const ptx::ParameterLayout layout = ptx::layOutParameters(heading.signature);
  for (std::size_t index = 0; index < layout.offsets.size(); ++index)
    parameters_.push_back({layout.offsets[index], heading.signature.parameters[index].bytes});
  parameterBytes_ = layout.bytes;
  if (const auto& sides = heading.requiredThreads; !sides.empty())
    requiredBlock_ = abi::Dimensions{sides[0], sides[1], sides[2]};
  clusterAttributes[0] = heading.isExplicitCluster;
  std::ranges::copy(heading.requiredCluster, clusterAttributes.begin() + 1);
  for (const auto* sides : {&heading.maxThreads, &heading.requiredThreads})
    if (!sides->empty())
      maxThreads_ = std::min<std::uint64_t>(
          maxThreads_, abi::Dimensions{(*sides)[0], (*sides)[1], (*sides)[2]}.volume());
}

bool Function::acceptsBlock(const abi::Dimensions& block) const {
  return block.volume() <= maxThreads_ && block == requiredBlock_.value_or(block);
}

std::uint32_t Function::ptxTarget() const {
  return module_.library().index().target();
}

const FunctionVersion* Function::findVersion(std::optional<abi::Dimensions> block) const {
  if (specialisedCount_ == maxSpecialisedVersions && block &&
      std::ranges::count(versions_.data(), versions_.data() + versionCount_, block,
                         &FunctionVersion::block) == 0)
    block.reset();
  for (const FunctionVersion& version : std::span(versions_.data(), versionCount_))
    if (version.block == block)
      return &version;
  return nullptr;
}

/// A large kernel takes seconds to compile, and frameworks launch their reductions in a new shape
/// for each size of tensor. So after its first shape, another has to earn its version by work.
bool Function::deservesOwnVersion(const abi::Dimensions& grid, const abi::Dimensions& block) {
  constexpr std::size_t largeCodeBytes = 96 << 10;
  constexpr std::uint64_t enoughThreads = 1 << 20;
  // Few threads may still loop for long, so this many launches are always enough.
  constexpr std::uint64_t enoughLaunches = 64;
  if (specialisedCount_ == 0 || versions_.front().codeBytes < largeCodeBytes ||
      findVersion(block) != nullptr)
    return true;
  const std::uint64_t threads = std::min(grid.volume(), enoughThreads) * block.volume();
  const std::uint64_t total = waitingThreads_ += std::max(threads, enoughThreads / enoughLaunches);
  if (total < enoughThreads)
    return false;
  waitingThreads_ = 0;
  return true;
}

const FunctionVersion& Function::versionFor(const abi::Dimensions& grid,
                                            const abi::Dimensions& block,
                                            std::size_t dynamicSharedBytes) {
  const device::Properties& properties = module_.context().device().properties();
  const bool specialises = properties.specialisesOnBlock && grid.x <= abi::largestGrid(block).x &&
                           deservesOwnVersion(grid, block);
  const auto spillsBeside = [&](std::uint32_t staticBytes) {
    return dynamicSharedBytes != 0 &&
           staticBytes + dynamicSharedBytes > properties.sharedBytesPerBlock &&
           dynamicSharedBytes <= maxDynamicSharedBytes();
  };
  // The first test spares such a kernel, often a huge one, a compilation.
  if (spillsBeside(0))
    return version(abi::spillingBlock);
  const FunctionVersion& usual = version(specialises ? std::optional(block) : std::nullopt);
  if (spillsBeside(usual.info.sharedBytes))
    return version(abi::spillingBlock);
  return usual.info.serves(block) ? usual : version(abi::raggedBlock);
}

const FunctionVersion& Function::version(std::optional<abi::Dimensions> block) {
  if (const FunctionVersion* found = findVersion(block)) [[likely]]
    return *found;
  const std::lock_guard lock(mutex_);
  if (const FunctionVersion* found = findVersion(block))
    return *found;
  if (specialisedCount_ == maxSpecialisedVersions)
    block.reset();

  require(failure_ == Status::Success, failure_);
  try {
    const bool isForSpeed = block && module_.context().device().properties().specialisesOnBlock;
    return isForSpeed ? specialiseOrStandIn(*block) : loadOrCompile(block);
  } catch (const Error& error) {
    // What is wrong with the kernel itself is told once, and not tried again.
    if (error.status() == Status::InvalidPtx || error.status() == Status::NotSupported)
      failure_ = error.status();
    throw;
  }
}

/// A precompiled version for any shape spares the launch its wait: it stands in until the
/// specialised one has been compiled in the background.
const FunctionVersion& Function::specialiseOrStandIn(const abi::Dimensions& block) {
  const FunctionVersion* standIn = findVersion(std::nullopt);
  if (const auto order = std::ranges::find(orders_, block, &Order::block); order != orders_.end())
    return *order->isCached ? loadOrCompile(block) : *standIn;
  if (orders_.size() == maxSpecialisedVersions)
    return *standIn;
  if (const FunctionVersion* cached = load(block))
    return *cached;
  if (standIn == nullptr && !hasCompiled_)
    standIn = load(std::nullopt);
  if (standIn == nullptr || hasCompiled_)
    return compile(block);
  orders_.push_back(
      {block, root().compiler().compileLater(module_.library().index(), name_, target(), block)});
  return *standIn;
}

const FunctionVersion& Function::loadOrCompile(std::optional<abi::Dimensions> block) {
  const FunctionVersion* cached = load(block);
  return cached != nullptr ? *cached : compile(block);
}

const FunctionVersion* Function::load(std::optional<abi::Dimensions> block) {
  const auto binary = root().compiler().find(module_.library().index(), name_, target(), block);
  return binary ? &add(block, *binary) : nullptr;
}

const FunctionVersion& Function::compile(std::optional<abi::Dimensions> block) {
  hasCompiled_ = true;
  const auto start = std::chrono::steady_clock::now();
  const device::Binary binary =
      root().compiler().compile(module_.library().index(), name_, target(), block);
  if (Profile* profile = Profile::instance())
    profile->countCompilation(name_, std::chrono::steady_clock::now() - start);
  if (Observer* observer = Observer::current())
    observer->noteCompilation(start);
  return add(block, binary);
}

const FunctionVersion& Function::add(std::optional<abi::Dimensions> block,
                                     const device::Binary& binary) {
  FunctionVersion& version = versions_[versionCount_];
  version.block = block;
  version.info = binary.compiled.info;
  version.codeBytes = binary.compiled.code.size();
  version.kernel = module_.context().processor().load(binary);
  bindEnvironment(version);
  ++versionCount_;
  specialisedCount_ += block.has_value();
  return version;
}

const abi::Target& Function::target() const {
  return module_.context().device().properties().target;
}

void Function::bindEnvironment(FunctionVersion& version) {
  Context& context = module_.context();
  if (version.info.usesPrintBuffer)
    version.printBuffer = context.services().printBuffer();
  if (version.info.usesHeap)
    version.heap = context.services().heap();
  if (version.info.usesWarpSlots)
    version.warpSlots = context.services().warpSlots(
        context.device().capability().threadsPerMultiprocessor / abi::warpSize);
  const abi::Environment heading{
      .printBuffer = version.printBuffer ? version.printBuffer->address() : 0,
      .heap = version.heap ? version.heap->address() : 0,
      .warpSlots = version.warpSlots ? version.warpSlots->address() : 0,
      .sharedAreas = version.info.spillsShared ? version.warpSlots->sharedAreas() : 0};

  std::vector<std::byte> table;
  const auto append = [&](const auto& value) {
    const auto bytes = std::as_bytes(std::span(&value, 1));
    table.insert(table.end(), bytes.begin(), bytes.end());
  };
  append(heading);
  for (const std::string& variable : version.info.variables) {
    if (variable == abi::locksSymbol) {
      version.locks = context.services().locks();
      append(version.locks->data());
      continue;
    }
    if (!module_.library().index().hasVariable(variable))
      fail(Status::InvalidPtx, "the kernel '{}' uses the variable '{}', which no module defines",
           name_, variable);
    append(module_.variable(variable).data());
  }
  version.environment = std::make_unique<ServiceMemory>(context.processor(), table.size(),
                                                        device::MemoryKind::Device);
  context.upload(version.environment->data(), table);
}

void Function::ensureCompiled() {
  if (!isCompiled())
    version(std::nullopt);
}

const abi::KernelInfo& Function::info() {
  return infoBeside(std::max<int>(chosenDynamicSharedBytes_, 0));
}

/// Where a launch will compile a version of its own, the usual code would be made in vain.
const abi::KernelInfo& Function::infoBeside(std::uint32_t dynamicSharedBytes) {
  const device::Properties& properties = module_.context().device().properties();
  if (properties.specialisesOnBlock ? !isCompiled()
                                    : dynamicSharedBytes > properties.sharedBytesPerBlock) {
    const std::lock_guard lock(mutex_);
    try {
      if (!described_ && failure_ == Status::Success)
        described_ = root().compiler().describe(module_.library().index(), name_, target());
    } catch (const Error& error) {
      trace("compile", "{}", error.what()); // Compiling it fails too, and tells the user.
    }
    if (described_)
      return *described_;
  }
  ensureCompiled();
  const abi::KernelInfo& first = versions_.front().info;
  return first.spillsShared ? version(std::nullopt).info : first;
}

std::size_t Function::constantBytes() {
  std::size_t bytes = 0;
  for (const std::string& name : info().variables) {
    if (name == abi::locksSymbol)
      continue;
    const ptx::Variable variable = module_.library().index().variable(name);
    bytes += variable.space == ptx::Space::Constant ? variable.bytes : 0;
  }
  return bytes;
}

std::uint32_t Function::maxDynamicSharedBytes() {
  if (const int chosen = chosenDynamicSharedBytes_; chosen >= 0)
    return chosen;
  const std::uint32_t total = module_.context().device().defaultSharedBytes();
  return total - std::min(total, info().sharedBytes);
}

void Function::setMaxDynamicSharedBytes(int bytes) {
  require(bytes >= 0 && std::uint64_t{infoBeside(bytes).sharedBytes} + bytes <=
                            module_.context().device().mostSharedBytes());
  chosenDynamicSharedBytes_ = bytes;
}

} // namespace cudaway::runtime
