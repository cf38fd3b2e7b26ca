// The C interface: it turns exceptions into results, and falls from one back end to the next.
#include "backends.h"
#include "generator.h"
#include "libraries.h"
#include "probe.h"

#include <stdexcept>

// NOLINTNEXTLINE(readability-identifier-naming)
struct cudaway_llama_model {
  std::unique_ptr<cudaway::bundle::Generator> generator;
  const cudaway::bundle::Backend* backend = nullptr;
  std::string fallback;
};

using namespace cudaway::bundle;

namespace {

thread_local std::string lastError;

template <class Result, class Body>
Result guarded(Result failure, Body body) noexcept {
  try {
    return body();
  } catch (const std::exception& error) {
    lastError = error.what();
    return failure;
  }
}

template <class Type>
Type* given(Type* pointer) {
  if (pointer == nullptr)
    throw std::runtime_error("an argument is null");
  return pointer;
}

/// The first back end for `kind` that loads and for whose GPUs `use` succeeds.
template <class Use>
const Backend& firstThatWorks(int kind, std::string& passedOver, Use use) {
  for (const Backend* backend : candidatesFor(kind)) {
    try {
      if (!backend->reason.empty())
        throw std::runtime_error(backend->reason);
      auto devices = loadBackend(backend->name, backend->throughCudaway);
      loadLlama();
      if (backend->kind == CUDAWAY_LLAMA_CPU)
        devices.clear();
      use(std::move(devices));
      return *backend;
    } catch (const std::exception& error) {
      passedOver += (passedOver.empty() ? "" : "\n") + backend->name + ": " + error.what();
    }
  }
  throw std::runtime_error(passedOver);
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming)
const char* cudaway_llama_error() {
  return lastError.c_str();
}

int32_t cudaway_llama_backend_count() {
  return guarded(-1, [] { return static_cast<int32_t>(backends().size()); });
}

const cudaway_llama_backend* cudaway_llama_backend_at(int32_t index) {
  return guarded<const cudaway_llama_backend*>(nullptr, [&] {
    if (static_cast<std::size_t>(index) >= backends().size())
      throw std::runtime_error("there is no back end at " + std::to_string(index));
    return &backends()[index].view;
  });
}

const cudaway_llama_backend* cudaway_llama_load(int32_t kind) {
  return guarded<const cudaway_llama_backend*>(nullptr, [&] {
    std::string passedOver;
    return &firstThatWorks(kind, passedOver, [](const auto& /*devices*/) {}).view;
  });
}

void* cudaway_llama_symbol(const char* name) {
  return guarded<void*>(nullptr, [&] { return loadedSymbol(given(name)); });
}

cudaway_llama_model* cudaway_llama_open(const char* path, int32_t kind, uint32_t context_tokens) {
  return guarded<cudaway_llama_model*>(nullptr, [&] {
    if (!std::filesystem::is_regular_file(pathOf(given(path))))
      throw std::runtime_error(std::string("there is no model file ") + path);
    auto model = std::make_unique<cudaway_llama_model>();
    model->backend = &firstThatWorks(kind, model->fallback, [&](auto devices) {
      model->generator = std::make_unique<Generator>(path, std::move(devices), context_tokens);
    });
    return model.release();
  });
}

void cudaway_llama_close(cudaway_llama_model* model) {
  delete model;
}

const cudaway_llama_backend* cudaway_llama_backend_of(const cudaway_llama_model* model) {
  return guarded<const cudaway_llama_backend*>(nullptr,
                                               [&] { return &given(model)->backend->view; });
}

const char* cudaway_llama_fallback_of(const cudaway_llama_model* model) {
  return guarded<const char*>(nullptr, [&] { return given(model)->fallback.c_str(); });
}

int32_t cudaway_llama_start(cudaway_llama_model* model, const char* prompt, float temperature,
                            uint32_t seed) {
  return guarded(-1, [&] {
    given(model)->generator->start(given(prompt), temperature, seed);
    return 0;
  });
}

int32_t cudaway_llama_next(cudaway_llama_model* model, const char** bytes, size_t* count) {
  return guarded(-1, [&] {
    *given(bytes) = "";
    *given(count) = 0;
    const std::string* piece = given(model)->generator->next();
    if (piece == nullptr)
      return 0;
    *bytes = piece->c_str();
    *count = piece->size();
    return 1;
  });
}

void cudaway_llama_probe(const char* name, int32_t through_cudaway) {
  answerProbe(name, through_cudaway != 0);
}
// NOLINTEND(readability-identifier-naming)
