#include "compiler/amd/amd.h"

#include "abi/spilled_shared.h"
#include "compiler/amd/intrinsics.h"
#include "compiler/amd/llvm_faults.h"
#include "compiler/amd/reserved_memory.h"
#include "compiler/amd/spilled_shared.h"
#include "compiler/amd/waits/barriers.h"
#include "compiler/amd/waits/partings.h"
#include "compiler/amd/waits/resumable.h"
#include "compiler/amd/warp_slots.h"
#include "compiler/amd/wave.h"
#include "compiler/gpu/entry.h"
#include "compiler/gpu/pointers.h"
#include "compiler/gpu/traps.h"
#include "compiler/ir/llvm_options.h"
#include "compiler/ir/passes.h"
#include "compiler/ir/reducible.h"
#include "compiler/link/link.h"
#include "support/error.h"
#include "support/log.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/Object/ObjectFile.h>

namespace cudaway::compiler::amd {
namespace {

constexpr gpu::Convention convention{llvm::CallingConv::AMDGPU_KERNEL, ConstantSpace,
                                     llvm::Attribute::ByRef};
/// The one version that HIP 5, 6 and 7 all load.
constexpr std::uint32_t codeObjectVersion = 400;
/// HIP 5 has no limit to raise, so the code object itself asks for the stack.
constexpr std::uint32_t stackBytes = 16 << 10;
/// Of the scratch memory that the oldest processors give a lane, with room for spills.
constexpr std::uint32_t mostLocalBytes = 120 << 10;

void placeLocalMemory(ThreadProgram& program) {
  const std::uint32_t bytes = program.info.localBytes + (program.info.usesStack ? stackBytes : 0);
  if (bytes > mostLocalBytes)
    fail(Status::LaunchOutOfResources,
         "a thread needs {} bytes of local memory, and an AMD GPU has {}; keep its large arrays in "
         "global memory",
         bytes, mostLocalBytes);
  Builder builder = gpu::atStart(*program.kernel);
  gpu::allocateLocalWindow(builder, program, builder.getInt32(bytes));
  gpu::replace(*program.module, Intrinsic::LocalBytes, [&](Builder& at, Values) {
    return at.CreateBinaryIntrinsic(
        llvm::Intrinsic::umin, gpu::launchField(at, program, offsetof(abi::GpuLaunch, localBytes)),
        at.getInt32(bytes));
  });
}

/// The program's shared memory follows the `reserved` bytes.
void placeSharedMemory(ThreadProgram& program, const abi::Target& target, std::uint32_t reserved) {
  const std::uint32_t bytes = program.info.sharedBytes += reserved;
  if (const std::uint32_t most = familyOf(target).sharedBytes; bytes > most)
    fail(Status::LaunchOutOfResources,
         "the kernel needs {} bytes of shared memory, and {} has {}; build it with smaller tiles, "
         "or run it with --device cpu",
         bytes, target.processor, most);
  program.kernel->addFnAttr("amdgpu-lds-size", std::to_string(bytes));
  Builder builder(program.module->getContext());
  gpu::placeWindow(
      program, SharedSpace,
      builder.CreateIntToPtr(builder.getInt32(reserved), builder.getPtrTy(SharedSpace)));
}

/// Code for any shape is made for the usual one, and says so where that matters.
Rows rowsOf(const std::optional<abi::Dimensions>& block) {
  return block && block->x % abi::warpSize != 0 ? Rows::Any : Rows::WholeWarps;
}

void resolveWaits(ThreadProgram& program, const abi::AmdFamily& family, Rows rows) {
  gpu::watchForTraps(program);
  makeReducible(*program.kernel);
  const Partings partings = findPartings(*program.kernel, family, rows);
  program.info.needsWholeRows = partings.needsWholeRows;
  gpu::lowerTraps(program);
  if (partings.empty())
    return;
  trace("compile", "{} takes the resumable form, for {} loops that spin and {} divergent waits",
        program.kernel->getName().str(), partings.spinningLoops.size(), partings.waits.size());
  makeResumable(*program.kernel, partings, family);
}

/// No atomic is marked as being on device memory, so LLVM picks the instruction only where it also
/// works on host memory, and compare-and-swap elsewhere. NVIDIA's own flushes subnormals, but
/// not in shared memory.
void describeAtomics(const ThreadProgram& program) {
  llvm::Function& kernel = *program.kernel;
  gpu::renameScopes(kernel, "workgroup", "agent");
  if (program.info.spillsShared)
    return;
  for (llvm::Instruction& instruction : llvm::instructions(kernel))
    if (llvm::isa<llvm::AtomicRMWInst>(instruction) && instruction.getType()->isFloatTy())
      instruction.setMetadata("amdgpu.ignore.denormal.mode",
                              llvm::MDNode::get(kernel.getContext(), {}));
}

void describeKernel(ThreadProgram& program) {
  program.module->addModuleFlag(llvm::Module::Error, "amdhsa_code_object_version",
                                codeObjectVersion);
  program.kernel->setVisibility(llvm::Function::ProtectedVisibility);
  program.kernel->addFnAttr("amdgpu-flat-work-group-size", fmt::format("1,{}", program.maxThreads));
  program.kernel->addFnAttr("uniform-work-group-size", "true");
  if (program.needsFlushMode)
    assumeFlushMode(*program.kernel);
}

/// LLVM's scheduler takes time that grows with the square of the stretch that it reorders.
void limitScheduling(llvm::Function& kernel) {
  constexpr unsigned longestStretch = 1000;
  for (llvm::BasicBlock& block : kernel) {
    unsigned count = 0;
    for (llvm::Instruction& instruction : llvm::make_range(block.getFirstNonPHIIt(), block.end()))
      if (++count % longestStretch == 0) {
        Builder builder(&instruction);
        builder.CreateIntrinsic(llvm::Intrinsic::amdgcn_sched_barrier, {builder.getInt32(0)});
      }
  }
}

/// LLVM leaves out, without a word, a kernel that asks for a feature which the processor lacks.
void checkForDescriptor(llvm::StringRef code, llvm::StringRef kernel) {
  const auto object = llvm::cantFail(llvm::object::ObjectFile::createObjectFile({code, kernel}));
  const std::string descriptor = (kernel + ".kd").str();
  for (const llvm::object::SymbolRef& symbol : object->symbols())
    if (llvm::expectedToOptional(symbol.getName()) == descriptor)
      return;
  fail(Status::Unknown, "internal error: LLVM left the kernel out of the code object");
}

} // namespace

std::string lower(ThreadProgram& program, const abi::CompileRequest& request) {
  llvm::Module& module = *program.module;
  const abi::AmdFamily& family = familyOf(request.target);
  const auto machine = createMachine("amdgcn-amd-amdhsa", request.target);
  retarget(module, *machine);
  // What LLVM put in shared memory would lie on its dynamic part.
  const LlvmOptions options(LlvmOptions::Setting{"disable-promote-alloca-to-lds", true});
  gpu::makeEntry(program, convention);
  describeKernel(program);
  gpu::recoverPointers(program);
  placeLocalMemory(program);
  if (request.options.runs(abi::Pass::ThreadOptimiser))
    runPasses(module, gpu::threadPasses, machine.get());
  if (request.block == abi::spillingBlock)
    spillSharedMemory(program);
  const bool reserves = simplifyBarriers(*program.kernel) || program.info.usesWarpSlots;
  placeSharedMemory(program, request.target, reserves ? reservedBytes : 0);
  resolveWaits(program, family, rowsOf(request.block));
  if (program.info.usesWarpSlots)
    holdWarpSlots(program);
  checkStage(module, "resolving waits");
  lowerIntrinsics(program, family);
  describeAtomics(program);
  if (request.options.runs(abi::Pass::WarpOptimiser))
    runPasses(module, gpu::finalPasses, machine.get());
  runPasses(module, "globaldce,amdgpu-attributor", machine.get());
  limitScheduling(*program.kernel);
  checkStage(module, "lowering for AMD");
  const std::string kernel = program.kernel->getName().str();
  const auto separation = keepValuesInTheirBranches();
  std::string code = generateCode(module, *machine, request.output);
  if (request.output != abi::OutputKind::Binary)
    return code;
  checkForDescriptor(code, kernel);
  return linkSharedObject(code, {"--no-undefined"});
}

} // namespace cudaway::compiler::amd
