// libcusparse: its entry points.
#include "api/math/library.h"

#include "api/cusparse/routines.h"
#include "api/cusparse/statuses.h"

namespace cudaway::api {

int codeOf(Status status) {
  return sparseCodeOf(status);
}

using enum Phase;

#include "api/cusparse/symbols.def"

} // namespace cudaway::api
