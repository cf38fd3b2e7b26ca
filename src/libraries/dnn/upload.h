// Small tables from the host's memory. They travel as the arguments of kernels, so nothing waits
// for the stream, and a captured graph keeps its own copy. Kernels include this file too.
#pragma once

#include "libraries/common/numbers.h"

namespace cudaway::runtime {
class Stream;
}

namespace cudaway::libraries::dnn {

/// As much of a table as fits in the 4 KiB of one launch.
struct Parcel {
  static constexpr int capacity = 960;

  void* target;
  int count;
  std::uint32_t words[capacity];
};

/// `bytes` and `device` are multiples of 4.
void upload(runtime::Stream& stream, void* device, const void* host, Size bytes);

} // namespace cudaway::libraries::dnn
