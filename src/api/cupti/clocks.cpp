#include "api/cupti/clocks.h"

#include <cmath>

namespace cudaway::api::cupti {
namespace {

using namespace std::chrono_literals;

/// What `measure` returned in its quickest run, and when that ended. The thread may be held up in
/// any one run.
template <class Measure>
auto quickestOf(Measure measure) {
  std::pair<decltype(measure()), Time> best;
  Time::duration shortest = Time::duration::max();
  for (int run = 0; run < 3; ++run) {
    const Time start = Time::clock::now();
    auto result = measure();
    const Time end = Time::clock::now();
    if (end - start < shortest)
      best = {std::move(result), end};
    shortest = std::min(shortest, end - start);
  }
  return best;
}

} // namespace

std::shared_ptr<const Anchor> Anchors::freshFor(device::Device& processor) {
  const std::lock_guard lock(mutex_);
  Entry& entry = entries_[&processor];
  if (entry.anchor != nullptr && Time::clock::now() - entry.anchor->time < 1s)
    return entry.anchor;
  if (entry.queue == nullptr)
    entry.queue = processor.createQueue();
  auto [event, time] = quickestOf([&] {
    std::unique_ptr<device::Event> mark = processor.createEvent();
    entry.queue->record(*mark);
    mark->synchronize();
    return mark;
  });
  entry.anchor = std::make_shared<Anchor>(std::move(event), time);
  return entry.anchor;
}

std::uint64_t Timestamps::readDefault() {
  return std::chrono::system_clock::now().time_since_epoch() / 1ns;
}

Timestamps::Timestamps(Read read) : read_(read), first_(take()), latest_(take()) {}

Timestamps::Reading Timestamps::take() const {
  const auto [value, time] = quickestOf(read_);
  return {time, value};
}

std::uint64_t Timestamps::of(Time time) const {
  const auto rate = static_cast<double>(static_cast<std::int64_t>(latest_.value - first_.value)) /
                    static_cast<double>(std::max(latest_.time - first_.time, 1ns) / 1ns);
  return latest_.value + std::llround(rate * static_cast<double>((time - latest_.time) / 1ns));
}

} // namespace cudaway::api::cupti
