// What a library keeps of a failure besides its status.
#pragma once

#include "support/error.h"

#include <array>

namespace cudaway::api {

/// An error that programs expect and get past. Its message is printed only in the API log.
class Refusal : public Error {
public:
  using Error::Error;
};

/// The function and the cause of this thread's last failure, as a C string.
inline constinit thread_local std::array<char, 512> lastFailure = {};

} // namespace cudaway::api
