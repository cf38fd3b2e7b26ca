// Lets a profiler watch the API's calls, and the work that they put in streams.
#pragma once

#include "runtime/streams/operation.h"

#include <chrono>

namespace cudaway::runtime {

class Context;

/// Its functions may be called from any thread. All but the first two run under the runtime's
/// locks.
class Observer {
public:
  using Work =
      std::variant<const KernelLaunch*, const MemoryCopy*, const MemoryFill*, const LibraryCall*>;

  /// Null until a profiler has begun.
  static Observer* current() noexcept;
  /// False if there is one already. It stays until the process ends.
  static bool attach(Observer& observer);

  /// A call that is refused only leaves.
  virtual void enterCall(const char* symbol) noexcept = 0;
  virtual void leaveCall(const char* symbol, int code) noexcept = 0;
  /// It calls `submit` once, which puts `work` in `queue`.
  virtual void watch(Work work, Stream& stream, device::Queue& queue,
                     const std::function<void()>& submit) = 0;
  virtual void noteCompilation(std::chrono::steady_clock::time_point start) = 0;
  virtual void noteCreated(Context& context) = 0;
  virtual void noteDestroying(Context& context) = 0;

protected:
  ~Observer() = default;
};

/// Calls `submit`, in the observer's sight if there is one.
void observed(Observer::Work work, Stream& stream, device::Queue& queue, const auto& submit) {
  if (Observer* observer = Observer::current()) [[unlikely]]
    observer->watch(work, stream, queue, std::ref(submit));
  else
    submit();
}

} // namespace cudaway::runtime
