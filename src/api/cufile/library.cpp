// libcufile, GPUDirect Storage: a placeholder.
#include "api/common/placeholder.h"

namespace cudaway::api {

constexpr int platformNotSupported = 5007;

/// CUfileError_t.
struct FileStatus {
  int code;
  int driverCode;
};

constexpr FileStatus refusal = {platformNotSupported, 0};
/// A read or write returns a count of bytes, or else the negative of a code.
constexpr std::int64_t noBytes = -platformNotSupported;

int codeOf(Status /*status*/) {
  return platformNotSupported;
}

#include "api/cufile/symbols.def"

} // namespace cudaway::api
