// libcudart: its own rules, and the entry points that all its versions share.
#include "api/common/capture.h"
#include "api/common/default_context.h"
#include "api/common/graph_executables.h"
#include "api/common/graph_resources.h"
#include "api/common/launch_attributes.h"
#include "api/common/libraries.h"
#include "api/common/pools.h"
#include "api/cudart/arrays.h"
#include "api/cudart/devices.h"
#include "api/cudart/driver_entry.h"
#include "api/cudart/graph_nodes.h"
#include "api/cudart/registration.h"
#include "api/cudart/textures.h"

namespace cudaway::api {

void prepareLibrary() {
  root().initialize();
}

int codeOf(Status status) {
  const int code = status == Status::InvalidConfiguration ? runtimeVersion.badShapeCode
                                                          : static_cast<int>(status);
  // Unfinished work is an answer, not an error.
  if (status != Status::NotReady)
    runtime::ThreadState::current().lastError = code;
  return code;
}

runtime::Context& threadContext() {
  return contextOrDefault();
}

void adoptContext() {
  contextOrDefault();
}

#include "api/cudart/symbols.def"

} // namespace cudaway::api
