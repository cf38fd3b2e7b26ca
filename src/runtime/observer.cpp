#include "runtime/observer.h"

#include <atomic>

namespace cudaway::runtime {
namespace {

std::atomic<Observer*>& slot() {
  static constinit std::atomic<Observer*> observer = nullptr;
  return observer;
}

} // namespace

Observer* Observer::current() noexcept {
  return slot().load(std::memory_order_acquire);
}

bool Observer::attach(Observer& observer) {
  Observer* other = nullptr;
  return slot().compare_exchange_strong(other, &observer) || other == &observer;
}

} // namespace cudaway::runtime
