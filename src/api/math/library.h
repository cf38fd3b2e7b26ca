// What the math libraries' entry points share. One source file of each library includes this.
#pragma once

#include "api/common/default_context.h"
#include "api/common/entry.h"

namespace cudaway::api {

// NOLINTBEGIN(misc-definitions-in-headers): each library needs these, and all would write the same.
void prepareLibrary() {
  root().initialize();
}

runtime::Context& threadContext() {
  return contextOrDefault();
}

void adoptContext() {
  contextOrDefault();
}
// NOLINTEND(misc-definitions-in-headers)

} // namespace cudaway::api
