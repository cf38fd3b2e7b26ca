// Holds activities until they have finished, and then writes them into the program's buffers.
#pragma once

#include "api/cupti/activity.h"

#include <atomic>
#include <deque>

namespace cudaway::api::cupti {

class Buffers {
public:
  void setCallbacks(CUpti_BuffersCallbackRequestFunc request,
                    CUpti_BuffersCallbackCompleteFunc complete);
  void setClock(Timestamps::Read read);
  [[nodiscard]] std::uint64_t now() const { return readClock_.load()(); }

  /// It may be called under the runtime's locks. The next two call the program, and may not.
  void add(Activity activity);
  /// Writes the oldest activities that have finished, and gives back each buffer that fills.
  void advance();
  /// Writes all that have finished, or just all if it `isForced`, and gives back the buffer.
  void flush(bool isForced);

  /// How many found no room since the last call.
  std::size_t takeDropped() { return dropped_.exchange(0); }

private:
  struct Buffer {
    std::uint8_t* memory = nullptr;
    std::size_t bytes = 0;
    std::size_t mostRecords = 0; ///< 0 for no limit.
    std::size_t usedBytes = 0;
    std::size_t records = 0;

    [[nodiscard]] bool hasRoomFor(std::size_t more) const;
  };

  bool collect();
  void write(const Activity& activity);
  void borrow();
  void giveBack();

  std::mutex arrivalMutex_;
  std::vector<Activity> arrivals_;
  std::atomic<std::size_t> dropped_ = 0;
  std::atomic<Timestamps::Read> readClock_ = Timestamps::readDefault;

  /// It guards the rest, and is held while the program is called. That may call CUDA or CUPTI.
  std::recursive_mutex mutex_;
  bool isWriting_ = false;
  std::deque<Activity> waiting_;
  CUpti_BuffersCallbackRequestFunc request_ = nullptr;
  CUpti_BuffersCallbackCompleteFunc complete_ = nullptr;
  Timestamps timestamps_;
  Buffer buffer_;
};

} // namespace cudaway::api::cupti
