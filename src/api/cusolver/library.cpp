// libcusolver: a placeholder.
#include "api/common/placeholder.h"

#include "api/math/arguments.h"

namespace cudaway::api {

int codeOf(Status status) {
  constexpr int invalidValue = 3;
  constexpr int notSupported = 9;
  return status == Status::InvalidValue ? invalidValue : notSupported;
}

#include "api/cusolver/symbols.def"

} // namespace cudaway::api
