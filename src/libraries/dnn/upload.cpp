#include "libraries/dnn/upload.h"

#include "libraries/common/work.h"

#include <algorithm>
#include <cstring>

namespace cudaway::libraries::dnn {

void upload(Stream& stream, void* device, const void* host, Size bytes) {
  constexpr Size most = sizeof(Parcel::words);
  for (Size done = 0; done < bytes; done += most) {
    const Size part = std::min(bytes - done, most);
    Parcel parcel{static_cast<char*>(device) + done, static_cast<int>(part / 4), {}};
    std::memcpy(parcel.words, static_cast<const char*>(host) + done, part);
    launch(stream, {"dnn_upload", "unpack"}, {gridOf(1), {32, 1, 1}}, parcel);
  }
}

} // namespace cudaway::libraries::dnn
