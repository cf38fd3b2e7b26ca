#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/CommandLine.h>

namespace cudaway::compiler {

/// Sets those of LLVM's switches that have no other interface, for as long as it lives.
class LlvmOptions {
public:
  struct Setting {
    const char* name;
    bool value;
  };

  explicit LlvmOptions(llvm::ArrayRef<Setting> settings);
  LlvmOptions(const LlvmOptions&) = delete;
  LlvmOptions& operator=(const LlvmOptions&) = delete;
  ~LlvmOptions();

  void set(Setting setting);

private:
  llvm::SmallVector<llvm::cl::Option*> changed_;
};

} // namespace cudaway::compiler
