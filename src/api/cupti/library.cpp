// libcupti: a placeholder.
#include "api/common/placeholder.h"

namespace cudaway::api {

int codeOf(Status /*status*/) {
  constexpr int notSupported = 27;
  return notSupported;
}

#include "api/cupti/symbols.def"

} // namespace cudaway::api
