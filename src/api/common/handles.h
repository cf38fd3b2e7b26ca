// From the program's arguments to the runtime's objects. The functions that both libraries share
// are written in the driver's types, which the runtime's match bit for bit.
#pragma once

#include "runtime/context.h"
#include "runtime/runtime.h"
#include "runtime/streams/stream.h"

#include <cuda.h>

namespace cudaway::api {

using runtime::require;
using runtime::root;

/// Where the program wants a result.
template <class T>
T& out(T* result) {
  require(result != nullptr);
  return *result;
}

/// What the program passes by pointer.
template <class T>
const T& in(const T* argument) {
  return out(argument);
}

template <class T, class Value>
void outIfWanted(T* result, Value value) {
  if (result != nullptr)
    *result = value;
}

template <class Handle>
Handle handleOf(const void* object) {
  return static_cast<Handle>(const_cast<void*>(object));
}

inline void* pointerAt(CUdeviceptr address) {
  return reinterpret_cast<void*>(address);
}
inline CUdeviceptr addressOf(const void* pointer) {
  return reinterpret_cast<CUdeviceptr>(pointer);
}

/// The calling thread's context, even if a kernel has faulted in it. Each library defines this:
/// the runtime falls back on a primary context, and the driver fails.
runtime::Context& threadContext();
/// Each library defines this too: the runtime gives a thread that has no context the default one,
/// even for work in a stream that has its own. The driver does nothing.
void adoptContext();

/// The calling thread's context, ready for work.
runtime::Context& currentContext();
runtime::Context& contextAt(CUcontext handle);

/// Also of the default streams. Its context is ready for work.
std::shared_ptr<runtime::Stream> streamAt(CUstream handle);
std::shared_ptr<runtime::Event> eventAt(CUevent handle);

/// Fails unless the location is a device.
runtime::Device& deviceAt(const CUmemLocation& location);

} // namespace cudaway::api
