// The program cudaway-llama: lists a bundle's back ends, generates text, and is the loader's child.
#include "cudaway_llama.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { Failed = 1, WrongCall = 2 };

static int usage(FILE* output, int status) {
  fputs("usage: cudaway-llama list\n"
        "       cudaway-llama generate MODEL.gguf PROMPT [TOKENS [BACKEND]]\n\n"
        "BACKEND is auto, cpu, cuda, hip, metal, vulkan or opencl.\n",
        output);
  return status;
}

static int report(void) {
  fprintf(stderr, "cudaway-llama: %s\n", cudaway_llama_error());
  return Failed;
}

static void describe(FILE* output, const cudaway_llama_backend* backend) {
  fprintf(output, "%-7s %-9s %s%s\n", backend->name, backend->usable ? "usable" : "rejected",
          backend->usable ? backend->devices : backend->reason,
          backend->through_cudaway ? ", through CUDAway" : "");
}

static int list(void) {
  const int32_t count = cudaway_llama_backend_count();
  if (count < 0)
    return report();
  for (int32_t index = 0; index < count; ++index)
    describe(stdout, cudaway_llama_backend_at(index));
  return cudaway_llama_backend_at(0)->usable ? 0 : Failed;
}

static int32_t kindOf(const char* name) {
  const char* const names[] = {"auto", "cpu", "cuda", "hip", "metal", "vulkan", "opencl"};
  int32_t kind = CUDAWAY_LLAMA_OPENCL;
  while (kind >= 0 && strcmp(name, names[kind]) != 0)
    --kind;
  return kind;
}

static int generate(const char* path, const char* prompt, long tokens, int32_t kind) {
  cudaway_llama_model* model = cudaway_llama_open(path, kind, 0);
  if (model == NULL)
    return report();
  if (*cudaway_llama_fallback_of(model) != '\0')
    fprintf(stderr, "Passed over:\n%s\n", cudaway_llama_fallback_of(model));
  describe(stderr, cudaway_llama_backend_of(model));

  int32_t result = cudaway_llama_start(model, prompt, 0, 0) < 0 ? -1 : 1;
  for (; result == 1 && tokens > 0; --tokens) {
    const char* bytes = NULL;
    size_t count = 0;
    result = cudaway_llama_next(model, &bytes, &count);
    fwrite(bytes, 1, count, stdout);
    fflush(stdout);
  }
  putchar('\n');
  cudaway_llama_close(model);
  return result < 0 ? report() : 0;
}

int main(int count, char** words) {
  const char* action = count > 1 ? words[1] : "";
  if (strcmp(action, "--help") == 0)
    return usage(stdout, 0);
  if (strcmp(action, "list") == 0 && count == 2)
    return list();
  if (strcmp(action, "probe") == 0 && count == 4)
    cudaway_llama_probe(words[2], words[3][0] == '1');
  if (strcmp(action, "generate") != 0 || count < 4 || count > 6)
    return usage(stderr, WrongCall);
  char* end = NULL;
  const long tokens = strtol(count > 4 ? words[4] : "64", &end, 10);
  const int32_t kind = kindOf(count > 5 ? words[5] : "auto");
  if (tokens <= 0 || *end != '\0' || kind < 0)
    return usage(stderr, WrongCall);
  return generate(words[2], words[3], tokens, kind);
}
