// libnccl: a placeholder.
#include "api/common/placeholder.h"

#include "api/math/arguments.h"

namespace cudaway::api {

int codeOf(Status status) {
  constexpr int invalidArgument = 4;
  constexpr int invalidUsage = 5;
  return status == Status::InvalidValue ? invalidArgument : invalidUsage;
}

void getCollectivesVersion(int* version) {
  out(version) = libraryVersion.number(10000);
}

const char* lastCollectivesError(void* /*communicator*/) {
  return "CUDAway does not support NCCL";
}

const char* describeCollectivesStatus(int code) {
  return code == 0 ? "no error" : lastCollectivesError(nullptr);
}

#include "api/nccl/symbols.def"

} // namespace cudaway::api
