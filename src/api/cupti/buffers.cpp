#include "api/cupti/buffers.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace cudaway::api::cupti {

void Buffers::setCallbacks(CUpti_BuffersCallbackRequestFunc request,
                           CUpti_BuffersCallbackCompleteFunc complete) {
  const std::lock_guard lock(mutex_);
  if (complete != complete_)
    giveBack();
  request_ = request;
  complete_ = complete;
}

void Buffers::setClock(Timestamps::Read read) {
  const std::lock_guard lock(mutex_);
  if (readClock_.exchange(read) != read)
    timestamps_ = Timestamps(read);
}

void Buffers::add(Activity activity) {
  const std::lock_guard lock(arrivalMutex_);
  arrivals_.push_back(std::move(activity));
}

/// Whether there is something to write, and this is no call from inside the program's callback.
bool Buffers::collect() {
  if (isWriting_)
    return false;
  const std::lock_guard lock(arrivalMutex_);
  std::ranges::move(arrivals_, std::back_inserter(waiting_));
  arrivals_.clear();
  return !waiting_.empty();
}

void Buffers::advance() {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock.owns_lock() || !collect())
    return;
  isWriting_ = true;
  // Kineto flushes only if it has lent a buffer.
  if (buffer_.memory == nullptr)
    borrow();
  timestamps_.catchUp();
  for (; !waiting_.empty() && waiting_.front().isFinished(); waiting_.pop_front())
    write(waiting_.front());
  isWriting_ = false;
}

void Buffers::flush(bool isForced) {
  const std::lock_guard lock(mutex_);
  if (isWriting_)
    return;
  collect();
  isWriting_ = true;
  timestamps_.catchUp();
  for (Activity& activity : std::exchange(waiting_, {})) {
    if (isForced || activity.isFinished())
      write(activity);
    else
      waiting_.push_back(std::move(activity));
  }
  giveBack();
  isWriting_ = false;
}

bool Buffers::Buffer::hasRoomFor(std::size_t more) const {
  return memory != nullptr && more <= bytes - usedBytes &&
         (mostRecords == 0 || records < mostRecords);
}

void Buffers::write(const Activity& activity) {
  std::visit(
      [&](const auto& record) {
        if (!buffer_.hasRoomFor(sizeof record)) {
          giveBack();
          borrow();
        }
        if (!buffer_.hasRoomFor(sizeof record)) {
          ++dropped_;
          return;
        }
        std::memcpy(buffer_.memory + buffer_.usedBytes, &record, sizeof record);
        buffer_.usedBytes += sizeof record;
        ++buffer_.records;
      },
      activity.stamped(timestamps_));
}

void Buffers::borrow() {
  Buffer lent;
  if (request_ != nullptr)
    request_(&lent.memory, &lent.bytes, &lent.mostRecords);
  buffer_ = lent;
}

void Buffers::giveBack() {
  if (const Buffer full = std::exchange(buffer_, {}); full.memory != nullptr)
    complete_(nullptr, 0, full.memory, full.bytes, full.usedBytes);
}

} // namespace cudaway::api::cupti
