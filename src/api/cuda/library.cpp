// libcuda: its own rules, and its entry points.
#include "api/common/capture.h"
#include "api/common/graph_executables.h"
#include "api/common/graph_resources.h"
#include "api/common/launch_attributes.h"
#include "api/common/pools.h"
#include "api/common/textures.h"
#include "api/cuda/arrays.h"
#include "api/cuda/contexts.h"
#include "api/cuda/graph_nodes.h"
#include "api/cuda/linking.h"
#include "api/cuda/modules.h"
#include "api/cuda/pointers.h"
#include "api/cuda/procedures.h"
#include "api/cuda/references.h"
#include "api/cuda/staged_launches.h"
#include "api/cuda/stream_values.h"
#include "api/cuda/virtual_memory.h"

namespace cudaway::api {

void prepareLibrary() {
  require(root().isInitialized(), Status::NotInitialized);
}

int codeOf(Status status) {
  if (status == Status::InvalidDeviceFunction)
    return CUDA_ERROR_INVALID_HANDLE;
  const int code = static_cast<int>(status);
  const ErrorRow* row = errorNumbered(code);
  return row != nullptr && row->driverName != nullptr ? code : CUDA_ERROR_INVALID_VALUE;
}

void adoptContext() {}

runtime::Context& threadContext() {
  runtime::Context* context = runtime::ThreadState::current().context();
  require(context != nullptr, Status::InvalidContext);
  return *context;
}

#include "api/cuda/symbols.def"

} // namespace cudaway::api
