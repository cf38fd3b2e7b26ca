#include "runtime/context.h"

#include "runtime/memory/allocation.h"
#include "runtime/memory/reclaim.h"
#include "runtime/modules/module.h"
#include "runtime/observer.h"
#include "runtime/runtime.h"
#include "runtime/streams/event.h"
#include "runtime/textures/texture.h"
#include "runtime/thread_state.h"

#include <utility>

namespace cudaway::runtime {

Context::Context(Device& device)
    : device_(device), streams_(*this), services_(device.processor()) {}

void Context::activate() {
  if (isActive())
    return;
  id_ = root().newId();
  if (Observer* observer = Observer::current())
    observer->noteCreated(*this);
}

void Context::destroy() {
  require(!ThreadState::current().isInHostFunction, Status::NotPermitted);
  if (Observer* observer = Observer::current(); observer != nullptr && isActive())
    observer->noteDestroying(*this);
  if (id_.exchange(0) == 0)
    return;
  std::unique_lock lock(mutex_);
  for (auto& [library, module] : std::exchange(modules_, {})) {
    module->unload();
    unloaded_.push_back(std::move(module));
  }
  peers_.clear();
  lock.unlock();

  wait();
  services_.flushOutput();
  root().events.takeIf([&](const Event& event) { return &event.context() == this; });
  streams_.clear();
  takeRetired();
  releaseAllTextures(*this);
  releaseAllMemory(*this);
  services_.reset();
  staging_.clear();
  hints_.flags = 0;
  hints_.cacheConfiguration = 0;
  hints_.sharedBankConfiguration = 0;
  processor().clearFault();
  const std::lock_guard uploadLock(uploadMutex_);
  uploads_.reset();
}

void Context::check() {
  require(isActive(), Status::ContextIsDestroyed);
  require(!ThreadState::current().isInHostFunction, Status::NotPermitted);
  if (const Status fault = processor().fault(); fault != Status::Success) [[unlikely]] {
    services_.flushOutput();
    throw Error(fault);
  }
}

void Context::wait() {
  std::unique_lock lock(mutex_);
  const auto unloaded = std::exchange(unloaded_, {});
  lock.unlock();
  const auto retired = takeRetired();
  streams_.wait();
}

void Context::retire(std::shared_ptr<const void> object) {
  const std::lock_guard lock(retiredMutex_);
  retired_.push_back(std::move(object));
}

std::vector<std::shared_ptr<const void>> Context::takeRetired() {
  const std::lock_guard lock(retiredMutex_);
  return std::exchange(retired_, {});
}

void Context::releaseRetiredIfIdle() {
  auto retired = takeRetired();
  if (!retired.empty() && !(streams_.isIdle() && canReleaseAtOnce(device_)))
    for (auto& object : retired)
      retire(std::move(object));
}

void Context::finishSynchronization() {
  services_.flushOutput();
  releaseRetiredIfIdle();
  releaseSurplus(device_);
  check();
}

void Context::synchronize() {
  streams_.refuseDuringCapture();
  wait();
  finishSynchronization();
}

void Context::upload(void* target, std::span<const std::byte> bytes, std::size_t zeroedBytes) {
  const std::lock_guard lock(uploadMutex_);
  if (uploads_ == nullptr)
    uploads_ = processor().createQueue();
  if (!bytes.empty())
    uploads_->copy({.target = target, .source = bytes.data(), .extent = {bytes.size()}});
  if (zeroedBytes != 0)
    uploads_->fill(
        {.target = static_cast<std::byte*>(target) + bytes.size(), .extent = {zeroedBytes}});
  uploads_->synchronize();
  const Status fault = processor().fault();
  require(fault == Status::Success, fault);
}

std::shared_ptr<Module> Context::module(Library& library) {
  const std::lock_guard lock(mutex_);
  if (const auto found = modules_.find(&library); found != modules_.end())
    return found->second;
  auto module = std::make_shared<Module>(*this, library.shared_from_this());
  root().modules.add(module);
  return modules_[&library] = std::move(module);
}

void Context::unload(const Library& library) {
  const std::lock_guard lock(mutex_);
  if (auto entry = modules_.extract(&library)) {
    entry.mapped()->unload();
    unloaded_.push_back(std::move(entry.mapped()));
  }
}

void Context::enablePeerAccess(const Context& peer) {
  require(&peer.device_ != &device_, Status::InvalidDevice);
  require(device_.canAccess(peer.device_), Status::PeerAccessUnsupported);
  const std::lock_guard lock(mutex_);
  require(peers_.insert(&peer).second, Status::PeerAccessAlreadyEnabled);
}

void Context::disablePeerAccess(const Context& peer) {
  const std::lock_guard lock(mutex_);
  require(peers_.erase(&peer) != 0, Status::PeerAccessNotEnabled);
}

} // namespace cudaway::runtime
