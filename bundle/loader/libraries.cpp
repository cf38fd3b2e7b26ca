#include "libraries.h"

#include "contents.h"

#include <cstdio>
#include <llama.h>
#include <mutex>
#include <sstream>
#include <stdexcept>
#include <utility>

namespace cudaway::bundle {
namespace {

struct State {
  std::recursive_mutex lock;
  std::vector<void*> libraries;
  std::map<std::string, std::vector<ggml_backend_dev_t>> backends;
  bool hasLlama = false;
};

/// Never destroyed, since ggml logs from its own destructors.
State& state() {
  static auto* const only = new State;
  return *only;
}

struct Log {
  std::mutex lock;
  std::string errors;
};

Log& log() {
  static auto* const only = new Log;
  return *only;
}

void record(ggml_log_level level, const char* text, void* /*unused*/) {
  static const bool showsAll = variable("CUDAWAY_LLAMA_LOG").has_value();
  if (showsAll)
    std::fputs(text, stderr);
  constexpr std::size_t mostBytes = 2000;
  const std::scoped_lock guard(log().lock);
  if (level == GGML_LOG_LEVEL_ERROR && log().errors.size() < mostBytes)
    log().errors += text;
}

/// An error of the system's loader names only the first library that is missing, hence the order.
void* openOwn(const std::string& stem) {
  return openLibrary(contents().wholeFile(CUDAWAY_LIBRARY_PREFIX + stem + CUDAWAY_LIBRARY_SUFFIX));
}

/// The system binds a library to whichever of a name came first, and that may be another's.
void requireOwnGgml(void* library, void* base) {
  const void* bound = findSymbol(library, "ggml_init");
  if (bound != nullptr && bound != findSymbol(base, "ggml_init"))
    throw std::runtime_error("this process has already loaded ggml from another folder");
}

void loadGgml() {
  if (!state().libraries.empty())
    return;
  void* base = openOwn("ggml-base");
  void* registry = openOwn("ggml");
  requireOwnGgml(registry, base);
  state().libraries = {base, registry};
  LOADED(ggml_log_set)(record, nullptr);
}

/// The folder of CUDAway's libraries, by the `cudaway` on PATH.
Path findCudaway() {
  std::istringstream folders(variable("PATH").value_or(""));
  for (std::string folder; std::getline(folders, folder, ':');) {
    std::error_code missing;
    const Path program = std::filesystem::canonical(pathOf(folder) / "cudaway", missing);
    if (!missing && pathOf(folder).is_absolute() && is_regular_file(program))
      return program.parent_path().parent_path() / "lib/cudaway";
  }
  throw std::runtime_error("CUDAway is not installed: there is no cudaway on PATH");
}

/// The back end then binds to these by their names.
void loadCudaway() {
  const Path folder = findCudaway();
  const std::string& major = contents().cudaMajor;
  openLibrary(folder / "libcuda.so.1");
  openLibrary(folder / ("libcudart.so." + (major == "11" ? "11.0" : major)));
  openLibrary(folder / ("libcublas.so." + major));
}

/// 0 where the processor lacks something that this variant needs.
int scoreOf(const Path& file) {
  void* library = openLibrary(file);
  auto* score = reinterpret_cast<int (*)()>(findSymbol(library, "ggml_backend_score"));
  const int points = score == nullptr ? 1 : score();
  closeLibrary(library);
  return points;
}

} // namespace

std::string backendFileName(std::string_view name) {
  return CUDAWAY_LIBRARY_PREFIX "ggml-" + std::string(name) + CUDAWAY_MODULE_SUFFIX;
}

Path bestCpuFile() {
  const std::scoped_lock guard(state().lock);
  loadGgml();
  std::pair<int, Path> best;
  std::string reason = "no variant of the CPU back end suits this processor";
  for (const auto& [name, sizes] : contents().sizes) {
    try {
      if (!name.starts_with(CUDAWAY_LIBRARY_PREFIX "ggml-cpu"))
        continue;
      const Path file = contents().wholeFile(name);
      if (const int score = scoreOf(file); score > best.first)
        best = {score, file};
    } catch (const std::runtime_error& error) {
      reason = error.what();
    }
  }
  if (best.first == 0)
    throw std::runtime_error(reason);
  return best.second;
}

std::vector<ggml_backend_dev_t> loadBackend(const std::string& name, bool throughCudaway) {
  const std::scoped_lock guard(state().lock);
  if (state().backends.contains(name))
    return state().backends.at(name);
  loadGgml();
  const Path file = name == "cpu" ? bestCpuFile() : contents().wholeFile(backendFileName(name));
  if (throughCudaway)
    loadCudaway();
  openLibrary(file);
  ggml_backend_reg_t backend = LOADED(ggml_backend_load)(nameOfOpenLibrary(file).c_str());
  std::vector<ggml_backend_dev_t> devices(
      backend == nullptr ? 0 : LOADED(ggml_backend_reg_dev_count)(backend));
  for (std::size_t index = 0; index < devices.size(); ++index)
    devices[index] = LOADED(ggml_backend_reg_dev_get)(backend, index);
  if (devices.empty()) {
    const std::string errors = takeLoggedErrors();
    throw std::runtime_error("it finds no device" + (errors.empty() ? "" : " (" + errors + ")"));
  }
  return state().backends[name] = devices;
}

void loadLlama() {
  const std::scoped_lock guard(state().lock);
  if (state().hasLlama)
    return;
  loadBackend("cpu", false);
  void* llama = openOwn("llama");
  requireOwnGgml(llama, state().libraries.front());
  state().libraries.push_back(llama);
  state().hasLlama = true;
  LOADED(llama_log_set)(record, nullptr);
  LOADED(llama_backend_init)();
}

void* loadedSymbol(const char* name) {
  const std::scoped_lock guard(state().lock);
  for (void* library : state().libraries)
    if (void* symbol = findSymbol(library, name))
      return symbol;
  throw std::runtime_error(std::string("no library that is loaded has ") + name);
}

std::string takeLoggedErrors() {
  const std::scoped_lock guard(log().lock);
  std::istringstream lines(std::exchange(log().errors, {}));
  std::string text;
  for (std::string line; std::getline(lines, line);)
    if (!line.empty())
      text += (text.empty() ? "" : "; ") + line;
  return text;
}

} // namespace cudaway::bundle
