// Watches the runtime, and makes an activity of each call and piece of work that is asked for.
#pragma once

#include "api/cupti/buffers.h"
#include "api/cupti/calls.h"

#include <array>
#include <bitset>

namespace cudaway::api::cupti {

struct Subscriber {
  bool isTaken = false;
  CUpti_CallbackFunc callback = nullptr;
  void* argument = nullptr;
  std::bitset<CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING + 1> wanted; ///< By their numbers.
};

class Recorder final : public runtime::Observer {
public:
  /// It is never destroyed. The runtime does not know of it until something is turned on.
  static Recorder& instance();

  void switchKind(CUpti_ActivityKind kind, bool isOn);
  void switchCall(CUpti_ActivityKind kind, CUpti_CallbackId id, bool isOn);
  void switchAllOff();
  /// Runs `change` on the one subscriber, under a lock.
  void changeSubscriber(const std::function<void(Subscriber&)>& change);

  /// Each thread has a stack of these for each kind.
  static void pushExternalId(CUpti_ExternalCorrelationKind kind, std::uint64_t id);
  static std::optional<std::uint64_t> popExternalId(CUpti_ExternalCorrelationKind kind);

  Buffers buffers;
  std::atomic<bool> usesSystemThreadNumbers = false;

private:
  void enterCall(const char* symbol) noexcept override;
  void leaveCall(const char* symbol, int code) noexcept override;
  void watch(Work work, runtime::Stream& stream, device::Queue& queue,
             const std::function<void()>& submit) override;
  void noteCompilation(Time start) override;
  void noteCreated(runtime::Context& context) override;
  void noteDestroying(runtime::Context& context) override;

  void attach();
  [[nodiscard]] bool isOn(CUpti_ActivityKind kind) const { return (kinds_ >> kind & 1) != 0; }
  std::atomic<bool>& switchOf(CUpti_ActivityKind kind, CUpti_CallbackId id);
  [[nodiscard]] std::uint32_t threadNumber() const;
  std::uint32_t correlation();
  void tellSubscriber(CUpti_CallbackIdResource event, runtime::Context& context);

  Anchors anchors_;
  std::atomic<std::uint64_t> kinds_ = 0; ///< A bit for each.
  std::array<std::atomic<bool>, 2UL * callLimit> calls_{};
  std::atomic<std::uint32_t> lastCorrelation_ = 0;
  std::mutex subscriberMutex_;
  Subscriber subscriber_;
};

} // namespace cudaway::api::cupti
