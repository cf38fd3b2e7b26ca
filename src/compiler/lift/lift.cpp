#include "compiler/lift/lift.h"

#include "compiler/lift/flush_mode.h"
#include "compiler/lift/program.h"
#include "support/error.h"

namespace cudaway::compiler {
namespace {

std::uint32_t mostThreads(const ptx::Function& kernel) {
  std::uint64_t most = abi::maxThreadsPerBlock;
  for (const std::vector<std::uint32_t>* bound : {&kernel.maxThreads, &kernel.requiredThreads}) {
    std::uint64_t threads = 1;
    for (const std::uint64_t size : *bound)
      threads = std::min(most, threads * size);
    if (!bound->empty() && threads != 0)
      most = threads;
  }
  return most;
}

} // namespace

ThreadProgram lift(llvm::LLVMContext& context, const ptx::Module& module, std::string_view kernel,
                   bool hasFlushMode) {
  ThreadProgram result{.module = std::make_unique<llvm::Module>(kernel, context)};
  result.module->setDataLayout(threadDataLayout);
  Program program(module, result);
  const ptx::Function* source = program.findFunction(kernel);
  if (source == nullptr || !source->isKernel || !source->isDefined)
    fail(Status::NotFound, "the module has no kernel named '{}'", kernel);
  if (const auto& sides = source->requiredCluster;
      llvm::any_of(sides, [](std::uint32_t side) { return side > 1; }))
    fail(Status::NotSupported,
         "line {}: `.reqnctapercluster {}, {}, {}`: clusters of several blocks are not supported",
         source->line, sides[0], sides[1], sides[2]);
  result.parameterBytes = ptx::layOutParameters(source->signature).bytes;
  result.maxThreads = mostThreads(*source);
  result.hasLaunchBounds = !source->maxThreads.empty() || !source->requiredThreads.empty();
  result.minBlocks = source->minBlocks;
  result.needsFlushMode = hasFlushMode && suitsFlushMode(module);
  result.kernel = program.reach(*source);
  program.complete();
  if (result.needsFlushMode)
    for (llvm::Function& function : *result.module)
      if (!function.isDeclaration())
        assumeFlushMode(function);
  return result;
}

} // namespace cudaway::compiler
