#include "compiler/ir/llvm_options.h"

#include "support/error.h"

namespace cudaway::compiler {

LlvmOptions::LlvmOptions(llvm::ArrayRef<Setting> settings) {
  for (const Setting setting : settings)
    set(setting);
}

LlvmOptions::~LlvmOptions() {
  for (llvm::cl::Option* option : changed_)
    option->reset();
}

void LlvmOptions::set(Setting setting) {
  llvm::cl::Option* option = llvm::cl::getRegisteredOptions().lookup(setting.name);
  if (option == nullptr || option->addOccurrence(0, setting.name, setting.value ? "true" : "false"))
    fail(Status::NotSupported, "this LLVM has no switch -{}", setting.name);
  changed_.push_back(option);
}

} // namespace cudaway::compiler
