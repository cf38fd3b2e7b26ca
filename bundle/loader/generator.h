// Continues a text. llama.h's structs change from month to month, and this hides them from .NET.
#pragma once

#include "host.h"

#include <llama.h>
#include <memory>

namespace cudaway::bundle {

class Generator {
public:
  /// With no `devices`, it runs on the CPU.
  Generator(const std::string& path, std::vector<ggml_backend_dev_t> devices,
            std::uint32_t contextTokens);

  void start(std::string_view prompt, float temperature, std::uint32_t seed);
  /// Null where the model ends the text.
  const std::string* next();

private:
  template <class Type>
  using Owner = std::unique_ptr<Type, void (*)(Type*)>;

  void decodePending();

  std::vector<ggml_backend_dev_t> devices_;
  Owner<llama_model> model_;
  Owner<llama_context> context_;
  Owner<llama_sampler> sampler_;
  const llama_vocab* vocabulary_ = nullptr;
  /// What the model has yet to read. It is empty once the text has ended.
  std::vector<llama_token> pending_;
  std::size_t tokensRead_ = 0;
  std::string piece_;
};

} // namespace cudaway::bundle
