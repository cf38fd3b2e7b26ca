// libcusparseLt, products with structured sparsity: a placeholder. Its statuses are cuSPARSE's.
#include "api/common/placeholder.h"

#include "api/cusparse/statuses.h"

namespace cudaway::api {

int codeOf(Status status) {
  return sparseCodeOf(status);
}

#include "api/cusparselt/symbols.def"

} // namespace cudaway::api
