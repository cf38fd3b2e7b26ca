// libnvidia-ml: its own rules, and its entry points. We ship no header for it.
#define CUDAWAY_CHECK_ENTRY(...)

#include "api/common/entry.h"
#include "api/nvml/processes.h"

#include <algorithm>

namespace cudaway::api {
namespace {

struct Code {
  Status status;
  int number;
  const char* text;
};

constexpr Code codes[] = {
    {Status::Success, 0, "success"},
    {Status::NotInitialized, 1, "nvmlInit has not been called"},
    {Status::InvalidValue, 2, "an argument is not valid"},
    {Status::NotSupported, 3, "the device does not support this"},
    {Status::NotFound, 6, "there is no such device"},
    {bufferTooSmall, 7, "the buffer is too small"},
    {Status::NoDevice, 9, "no device can be opened"},
    {Status::Unknown, 999, "unknown error"},
};

/// The last row serves all that the others do not.
const Code& codeWith(auto field, auto value) {
  return *std::ranges::find(std::begin(codes), std::end(codes) - 1, value, field);
}

} // namespace

void prepareLibrary() {
  require(nvmlUsers > 0, Status::NotInitialized);
}

int codeOf(Status status) {
  return codeWith(&Code::status, status).number;
}

const char* describeCode(int number) {
  return codeWith(&Code::number, number).text;
}

#include "api/nvml/symbols.def"

} // namespace cudaway::api
