// CUPTI's numbers for the calls of the runtime API and the driver API.
#pragma once

#include <cupti.h>
#include <string_view>

namespace cudaway::api::cupti {

struct CallRow {
  CUpti_ActivityKind kind;
  CUpti_CallbackId id;
  const char* name;
};

/// Every number is below it, with room for those of later releases.
constexpr CUpti_CallbackId callLimit = 2048;

/// Null where there is none, as for a math library's symbol.
const CallRow* callOf(std::string_view symbol);
const CallRow* callNumbered(CUpti_ActivityKind kind, CUpti_CallbackId id);

} // namespace cudaway::api::cupti
