// Loads the bundle's libraries, each by its full path and after those that it needs: ggml-base,
// ggml, the back ends, llama. They stay loaded.
#pragma once

#include "host.h"

#include <ggml-backend.h>

namespace cudaway::bundle {

/// "libggml-hip.so" for "hip".
std::string backendFileName(std::string_view name);

/// The variant of the CPU back end that suits this processor best.
Path bestCpuFile();

/// Returns the devices. Only the first call for a `name` loads anything.
std::vector<ggml_backend_dev_t> loadBackend(const std::string& name, bool throughCudaway);
void loadLlama();

/// Fails where no library that is loaded has it.
void* loadedSymbol(const char* name);

/// The errors that ggml and llama have logged since the last call, as one line.
std::string takeLoggedErrors();

/// A function of the headers that the bundle was built from.
#define LOADED(name) reinterpret_cast<decltype(&(name))>(loadedSymbol(#name))

} // namespace cudaway::bundle
