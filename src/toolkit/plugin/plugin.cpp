// The passes that `cudaway cc` adds to Clang, for what Clang leaves to NVIDIA's own tools.
#include "toolkit/plugin/passes.h"

#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>

namespace cudaway::toolkit {
namespace {

struct CompleteCuda : llvm::PassInfoMixin<CompleteCuda> {
  static llvm::PreservedAnalyses run(llvm::Module& module,
                                     llvm::ModuleAnalysisManager& /*unused*/) {
    joinRenamedVariables(module);
    lowerManagedVariables(module);
    registerRelocatableCode(module);
    return llvm::PreservedAnalyses::none();
  }

  static bool isRequired() { return true; }
};

void addPasses(llvm::PassBuilder& builder) {
  builder.registerPipelineStartEPCallback(
      [](llvm::ModulePassManager& passes, llvm::OptimizationLevel) {
        passes.addPass(CompleteCuda());
      });
}

} // namespace
} // namespace cudaway::toolkit

extern "C" [[gnu::visibility("default")]] llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "cudaway", "1", cudaway::toolkit::addPasses};
}
