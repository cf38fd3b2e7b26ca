// The functions that a module may call without defining them.
#pragma once

#include "compiler/lift/operation.h"

namespace cudaway::compiler {

struct SystemCall {
  std::string_view name;
  /// The bytes of the result, and of each parameter.
  std::vector<unsigned> sizes;
  Term (*call)(Operation&, const Terms& arguments);
};

/// Fails for any other name.
const SystemCall& systemCallNamed(std::string_view name);

} // namespace cudaway::compiler
