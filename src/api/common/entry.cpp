#include "api/common/entry.h"

#include "api/common/errors.h"
#include "api/common/failures.h"
#include "runtime/observer.h"
#include "support/log.h"

#include <cstdio>

namespace cudaway::api {
namespace {

void keepFailure(const char* symbol, const Error& error) {
  const ErrorRow* row = errorNumbered(static_cast<int>(error.status()));
  const char* cause = *error.what() == '\0' && row != nullptr ? row->text : error.what();
  std::snprintf(lastFailure.data(), lastFailure.size(), "%s: %s", symbol, cause);
}

} // namespace

Status statusOfException(const char* symbol) noexcept {
  try {
    throw;
  } catch (const Refusal& refusal) {
    keepFailure(symbol, refusal);
    trace("api", "{}", lastFailure.data());
    return refusal.status();
  } catch (const Error& error) {
    keepFailure(symbol, error);
    if (*error.what() != '\0')
      report("{}", error.what());
    return error.status();
  } catch (const std::bad_alloc&) {
    return Status::OutOfMemory;
  } catch (const std::exception& error) {
    report("{} failed: {}", symbol, error.what());
  } catch (...) {
    report("{} failed", symbol);
  }
  return Status::Unknown;
}

void startCall(const char* symbol) noexcept {
  if (runtime::Observer* observer = runtime::Observer::current()) [[unlikely]]
    observer->enterCall(symbol);
}

int finishCall(const char* symbol, Status status) noexcept {
  static const bool isTraced = isLogged("api");
  const int code = status == Status::Success ? 0 : codeOf(status);
  if (isTraced) [[unlikely]] {
    const ErrorRow* row = errorNumbered(static_cast<int>(status));
    report("{}: {}", symbol, row != nullptr ? row->text : fmt::format("status {}", code));
  }
  if (runtime::Observer* observer = runtime::Observer::current()) [[unlikely]]
    observer->leaveCall(symbol, code);
  return code;
}

int refuseCall(const char* symbol, std::atomic_flag& hasTold) noexcept {
  if (!hasTold.test_and_set())
    report("{} is not supported", symbol);
  keepFailure(symbol, Error(Status::NotSupported));
  return finishCall(symbol, Status::NotSupported);
}

} // namespace cudaway::api
