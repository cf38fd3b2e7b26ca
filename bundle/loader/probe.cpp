#include "probe.h"

#include "contents.h"
#include "libraries.h"

#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <ggml-alloc.h>
#include <sstream>
#include <stdexcept>

namespace cudaway::bundle {
namespace {

// Drivers print too, so the answer is a line that starts with one of these.
constexpr std::string_view works = "cudaway-llama works: ";
constexpr std::string_view fails = "cudaway-llama fails: ";

std::chrono::seconds patience() {
  const std::string text = variable("CUDAWAY_LLAMA_PROBE_SECONDS").value_or("120");
  unsigned seconds = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, seconds).ptr != end || seconds == 0)
    throw std::runtime_error("CUDAWAY_LLAMA_PROBE_SECONDS is '" + text + "', not a count");
  return std::chrono::seconds(seconds);
}

/// A back end may load and list a GPU, and still have no code for it. A product of this size goes
/// to its BLAS library. The process ends soon, so nothing is freed.
void multiplyMatrices(ggml_backend_dev_t device) {
  constexpr int size = 64;
  ggml_backend_t backend = LOADED(ggml_backend_dev_init)(device, nullptr);
  ggml_context* context = LOADED(ggml_init)({1 << 20, nullptr, /*no_alloc=*/true});
  ggml_tensor* factor = LOADED(ggml_new_tensor_2d)(context, GGML_TYPE_F32, size, size);
  ggml_tensor* product = LOADED(ggml_mul_mat)(context, factor, factor);
  ggml_cgraph* graph = LOADED(ggml_new_graph)(context);
  LOADED(ggml_build_forward_expand)(graph, product);
  if (backend == nullptr || LOADED(ggml_backend_alloc_ctx_tensors)(context, backend) == nullptr)
    throw std::runtime_error("its device does not start: " + takeLoggedErrors());

  std::vector<float> values(std::size_t{size} * size, 0.5F);
  const std::size_t bytes = values.size() * sizeof(float);
  LOADED(ggml_backend_tensor_set)(factor, values.data(), 0, bytes);
  if (LOADED(ggml_backend_graph_compute)(backend, graph) != GGML_STATUS_SUCCESS)
    throw std::runtime_error("its device cannot multiply matrices: " + takeLoggedErrors());
  LOADED(ggml_backend_tensor_get)(product, values.data(), 0, bytes);
  if (values != std::vector(values.size(), size * 0.25F))
    throw std::runtime_error("its device multiplies matrices wrongly");
}

std::string tryDevices(const std::string& name, bool throughCudaway) {
  // Left to itself, CUDAway would fall back to the CPU, where llama.cpp's own code is faster.
  if (throughCudaway && !variable("CUDAWAY_DEVICE"))
    setVariable("CUDAWAY_DEVICE", "amd");
  std::string names;
  for (ggml_backend_dev_t device : loadBackend(name, throughCudaway)) {
    multiplyMatrices(device);
    names +=
        (names.empty() ? "" : ", ") + std::string(LOADED(ggml_backend_dev_description)(device));
  }
  return names;
}

} // namespace

std::string probe(const std::string& name, bool throughCudaway) {
  const Ending ending = runChild(contents().wholeFile(CUDAWAY_LLAMA_PROGRAM),
                                 {"probe", name, throughCudaway ? "1" : "0"}, patience());
  constexpr std::size_t mostBytes = 600;
  std::string printed;
  std::istringstream lines(ending.output);
  for (std::string line; std::getline(lines, line);) {
    std::erase(line, '\r');
    if (line.starts_with(works) && ending.fault.empty())
      return line.substr(works.size());
    if (line.starts_with(fails))
      throw std::runtime_error(line.substr(fails.size()) + printed);
    if (!line.empty() && printed.size() < mostBytes)
      printed += (printed.empty() ? "; it printed: " : " | ") + line.substr(0, mostBytes);
  }
  throw std::runtime_error("it " + (ending.fault.empty() ? "ended" : ending.fault) +
                           " while it was probed" + printed);
}

void answerProbe(const std::string& name, bool throughCudaway) {
  crashQuietly();
  // Or ggml would start a debugger when it aborts.
  setVariable("GGML_NO_BACKTRACE", "1");
  std::string answer;
  try {
    answer = std::string(works) + tryDevices(name, throughCudaway);
  } catch (const std::exception& error) {
    answer = std::string(fails) + error.what();
  }
  std::printf("\n%s\n", answer.c_str());
  std::fflush(stdout);
  std::_Exit(0);
}

} // namespace cudaway::bundle
