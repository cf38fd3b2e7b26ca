#include "generator.h"

#include "libraries.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <thread>
#include <utility>

namespace cudaway::bundle {
namespace {

/// Many models are trained for far more, and would take gigabytes for it.
constexpr std::uint32_t usualContext = 4096;

/// A core's second thread gains nothing, and small machines seldom have one.
int threadsToUse() {
  const auto all = static_cast<int>(std::thread::hardware_concurrency());
  return std::max({1, std::min(all, 4), all / 2});
}

/// For llama's functions that fill a buffer, or else return minus the size that they need.
template <class Buffer, class Fill>
Buffer filled(Fill fill) {
  Buffer buffer(std::max(0, -fill(nullptr, 0)), {});
  if (!buffer.empty() && fill(buffer.data(), static_cast<std::int32_t>(buffer.size())) < 0)
    throw std::runtime_error("the text is too long");
  return buffer;
}

} // namespace

Generator::Generator(const std::string& path, std::vector<ggml_backend_dev_t> devices,
                     std::uint32_t contextTokens)
    : devices_(std::move(devices)), model_(nullptr, LOADED(llama_model_free)),
      context_(nullptr, LOADED(llama_free)), sampler_(nullptr, LOADED(llama_sampler_free)) {
  constexpr int allLayers = 9999;
  llama_model_params placement = LOADED(llama_model_default_params)();
  placement.n_gpu_layers = devices_.empty() ? 0 : allLayers;
  devices_.push_back(nullptr);
  placement.devices = devices_.data();
  takeLoggedErrors();
  model_.reset(LOADED(llama_model_load_from_file)(path.c_str(), placement));
  if (!model_)
    throw std::runtime_error("cannot load " + path + ": " + takeLoggedErrors());
  vocabulary_ = LOADED(llama_model_get_vocab)(model_.get());

  llama_context_params settings = LOADED(llama_context_default_params)();
  const std::uint32_t trained = LOADED(llama_model_n_ctx_train)(model_.get());
  settings.n_ctx = contextTokens != 0 ? contextTokens : std::min(trained, usualContext);
  settings.n_threads = settings.n_threads_batch = threadsToUse();
  context_.reset(LOADED(llama_init_from_model)(model_.get(), settings));
  if (!context_)
    throw std::runtime_error("cannot make a context of " + std::to_string(settings.n_ctx) +
                             " tokens: " + takeLoggedErrors());
}

void Generator::start(std::string_view prompt, float temperature, std::uint32_t seed) {
  if (!std::isfinite(temperature) || temperature < 0)
    throw std::runtime_error("the temperature must be 0 or more");
  auto tokens = filled<std::vector<llama_token>>([&](llama_token* buffer, std::int32_t room) {
    return LOADED(llama_tokenize)(vocabulary_, prompt.data(),
                                  static_cast<std::int32_t>(prompt.size()), buffer, room,
                                  /*add_special=*/true, /*parse_special=*/true);
  });
  if (tokens.empty())
    throw std::runtime_error("the prompt is empty, and this model has no token to begin with");
  pending_ = std::move(tokens);
  tokensRead_ = 0;
  LOADED(llama_memory_clear)(LOADED(llama_get_memory)(context_.get()), true);

  sampler_.reset(LOADED(llama_sampler_chain_init)(LOADED(llama_sampler_chain_default_params)()));
  const auto add = [&](llama_sampler* step) {
    LOADED(llama_sampler_chain_add)(sampler_.get(), step);
  };
  if (temperature == 0) {
    add(LOADED(llama_sampler_init_greedy)());
    return;
  }
  add(LOADED(llama_sampler_init_min_p)(0.05F, 1));
  add(LOADED(llama_sampler_init_temp)(temperature));
  add(LOADED(llama_sampler_init_dist)(seed));
}

void Generator::decodePending() {
  const std::size_t room = LOADED(llama_n_ctx)(context_.get());
  if (tokensRead_ + pending_.size() > room)
    throw std::runtime_error("the text does not fit the context of " + std::to_string(room) +
                             " tokens; open the model with a larger one");
  std::vector<llama_token> tokens = std::exchange(pending_, {});
  const std::size_t batch = LOADED(llama_n_batch)(context_.get());
  for (std::size_t first = 0; first < tokens.size(); first += batch) {
    const auto count = static_cast<std::int32_t>(std::min(batch, tokens.size() - first));
    if (LOADED(llama_decode)(context_.get(), LOADED(llama_batch_get_one)(&tokens[first], count)) !=
        0)
      throw std::runtime_error("the model failed: " + takeLoggedErrors());
  }
  tokensRead_ += tokens.size();
}

const std::string* Generator::next() {
  if (!sampler_)
    throw std::runtime_error("no text has been started");
  if (pending_.empty())
    return nullptr;
  decodePending();
  const llama_token token = LOADED(llama_sampler_sample)(sampler_.get(), context_.get(), -1);
  if (LOADED(llama_vocab_is_eog)(vocabulary_, token))
    return nullptr;
  pending_ = {token};
  piece_ = filled<std::string>([&](char* buffer, std::int32_t room) {
    return LOADED(llama_token_to_piece)(vocabulary_, token, buffer, room, 0, /*special=*/false);
  });
  return &piece_;
}

} // namespace cudaway::bundle
