// Chooses and loads a back end of the llama.cpp bundle that this library lies in.
//
// Text is UTF-8. A call that fails returns null or -1, and leaves its reason in
// cudaway_llama_error(). Any thread may call, but only one at a time may use a model.
#pragma once

// NOLINTBEGIN(modernize-*,readability-identifier-naming,performance-enum-size): this is C.
#include <stddef.h>
#include <stdint.h>

#if !defined(_WIN32)
#define CUDAWAY_LLAMA_API __attribute__((visibility("default")))
#elif defined(cudaway_llama_EXPORTS)
#define CUDAWAY_LLAMA_API __declspec(dllexport)
#else
#define CUDAWAY_LLAMA_API __declspec(dllimport)
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
  CUDAWAY_LLAMA_AUTO = 0,
  CUDAWAY_LLAMA_CPU = 1,
  CUDAWAY_LLAMA_CUDA = 2,
  CUDAWAY_LLAMA_HIP = 3,
  CUDAWAY_LLAMA_METAL = 4,
  CUDAWAY_LLAMA_VULKAN = 5,
  CUDAWAY_LLAMA_OPENCL = 6,
} cudaway_llama_kind;

/// It lasts as long as the process. A later release may add fields at the end.
typedef struct {
  int32_t kind;
  int32_t usable;
  int32_t through_cudaway;
  const char* name;    ///< cpu, cuda, hip, metal, vulkan or opencl.
  const char* devices; ///< What a usable one runs on.
  const char* reason;  ///< Why it is not usable, or else empty.
} cudaway_llama_backend;

/// Of this thread's last call that failed.
CUDAWAY_LLAMA_API const char* cudaway_llama_error(void);

/// The back ends: the usable ones, best first, and then the rest. The first call tries each GPU
/// back end in a child process.
CUDAWAY_LLAMA_API int32_t cudaway_llama_backend_count(void);
CUDAWAY_LLAMA_API const cudaway_llama_backend* cudaway_llama_backend_at(int32_t index);

/// Loads ggml, a back end and llama into this process, for a program that calls llama.cpp itself.
/// Returns the back end: `kind` if that is usable, and else the best.
CUDAWAY_LLAMA_API const cudaway_llama_backend* cudaway_llama_load(int32_t kind);
/// A function of llama.h or ggml.h, after a load.
CUDAWAY_LLAMA_API void* cudaway_llama_symbol(const char* name);

typedef struct cudaway_llama_model cudaway_llama_model;

/// Tries `kind`, and then the other usable back ends. A context of 0 tokens means the model's own,
/// up to 4,096.
CUDAWAY_LLAMA_API cudaway_llama_model* cudaway_llama_open(const char* path, int32_t kind,
                                                          uint32_t context_tokens);
CUDAWAY_LLAMA_API void cudaway_llama_close(cudaway_llama_model* model);
CUDAWAY_LLAMA_API const cudaway_llama_backend*
cudaway_llama_backend_of(const cudaway_llama_model* model);
/// A line for each back end that was passed over, with the reason.
CUDAWAY_LLAMA_API const char* cudaway_llama_fallback_of(const cudaway_llama_model* model);

/// Starts a new text with `prompt`, and returns 0. A temperature of 0 takes the likeliest token.
CUDAWAY_LLAMA_API int32_t cudaway_llama_start(cudaway_llama_model* model, const char* prompt,
                                              float temperature, uint32_t seed);
/// Returns 1 and the next token's bytes, or 0 where the model ends the text. The bytes last until
/// the next call, and may end within a character.
CUDAWAY_LLAMA_API int32_t cudaway_llama_next(cudaway_llama_model* model, const char** bytes,
                                             size_t* count);

/// The child's side of a probe, for the program cudaway-llama alone. It does not return.
CUDAWAY_LLAMA_API void cudaway_llama_probe(const char* name, int32_t through_cudaway);

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*,readability-identifier-naming,performance-enum-size)
