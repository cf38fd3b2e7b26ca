// From a device's events to the host's steady clock, and from that to the program's timestamps.
#pragma once

#include "device/device.h"

#include <chrono>
#include <map>
#include <mutex>

namespace cudaway::api::cupti {

using Time = std::chrono::steady_clock::time_point;

/// An event whose time on the host is known.
struct Anchor {
  std::unique_ptr<device::Event> event;
  Time time;
};

class Anchors {
public:
  /// A device measures in floats, and its clock drifts, so an anchor serves only for a while.
  std::shared_ptr<const Anchor> freshFor(device::Device& processor);

private:
  struct Entry {
    std::unique_ptr<device::Queue> queue;
    std::shared_ptr<const Anchor> anchor;
  };

  std::mutex mutex_;
  std::map<device::Device*, Entry> entries_;
};

/// The program's clock may count in any unit. It is taken to run evenly between two readings.
class Timestamps {
public:
  using Read = std::uint64_t (*)();

  /// Nanoseconds since 1970.
  static std::uint64_t readDefault();

  explicit Timestamps(Read read = readDefault);

  /// Prepares for the times up to now.
  void catchUp() { latest_ = take(); }
  [[nodiscard]] std::uint64_t of(Time time) const;

private:
  struct Reading {
    Time time;
    std::uint64_t value = 0;
  };

  [[nodiscard]] Reading take() const;

  Read read_;
  Reading first_;
  Reading latest_;
};

} // namespace cudaway::api::cupti
