#include "compiler/cpu/cpu.h"

#include "abi/windows_target.h"
#include "compiler/cpu/entry.h"
#include "compiler/cpu/frame.h"
#include "compiler/cpu/host_system.h"
#include "compiler/cpu/masks.h"
#include "compiler/cpu/prepare/held_stores.h"
#include "compiler/cpu/prepare/prepare.h"
#include "compiler/cpu/prepare/reductions.h"
#include "compiler/cpu/widen/lane_calls.h"
#include "compiler/cpu/widen/widen.h"
#include "compiler/ir/intrinsics.h"
#include "compiler/ir/passes.h"
#include "compiler/ir/reducible.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Target/TargetMachine.h>

namespace cudaway::compiler::cpu {
namespace {

/// PTX arrives optimised, so these only tidy up after the lifter and exploit the block's shape.
/// None may copy control flow, as jump threading does: that would part lanes which can stay
/// together.
constexpr const char* threadPasses =
    "function(early-cse,sccp,instcombine<no-verify-fixpoint>,simplifycfg<no-keep-loops>,"
    "loop-simplify,loop-mssa(licm<no-allowspeculation>),early-cse<memssa>,"
    "instcombine<no-verify-fixpoint>,adce,simplifycfg)";

/// Before values are chosen for the frame.
constexpr const char* tidyPasses = "function(instsimplify,adce,simplifycfg)";

constexpr const char* warpPasses =
    "always-inline,globaldce,function(early-cse,instcombine<no-verify-fixpoint>,simplifycfg,"
    "loop-simplify,loop-mssa(licm),early-cse<memssa>,instcombine<no-verify-fixpoint>,adce,"
    "simplifycfg)";

void prepare(ThreadProgram& program, std::optional<abi::Dimensions> block) {
  llvm::Function& kernel = *program.kernel;
  specialise(program, block);
  runPasses(*program.module, threadPasses);
  separateReductions(kernel);
  offerHeldStores(kernel);
  layOutLocalMemory(kernel);
  scalarise(kernel);
  lowerAddresses(kernel);
  runPasses(*program.module, "function(instsimplify,early-cse,adce)");
  makeReducible(kernel);
  separateInductions(kernel);
  yieldInSpinLoops(kernel);
  isolateWaits(kernel);
  runPasses(*program.module, "function(dce,lcssa)");
  checkStage(*program.module, "preparing for the CPU");
}

void vectorise(ThreadProgram& program, const abi::CompileRequest& request) {
  llvm::Module& module = *program.module;
  EntryDescription entry{.name = program.kernel->getName().str(),
                         .block = request.block,
                         .traps = !callsOf(module, Intrinsic::Trap).empty(),
                         .countsVotes = !callsOf(module, Intrinsic::BarrierCount).empty(),
                         .flushes = program.needsFlushMode};
  const Plan plan(*program.kernel);
  entry.scheduling = plan.scheduling();
  llvm::Function& warp = widen(plan, VectorUnit(request.target), request.block);
  std::exchange(program.kernel, nullptr)->eraseFromParent();
  checkStage(module, "widening");
  runPasses(module, tidyPasses);
  entry.frameBytes = makeResumable(warp, warp.getArg(FrameParameter));
  addEntry(warp, entry);
  defineLaneBuiltins(module);
  checkStage(module, "adding the entry");
}

void describeFunctions(const ThreadProgram& program, const HostSystem& host) {
  for (llvm::Function& function : *program.module) {
    if (function.isDeclaration())
      continue;
    if (program.needsFlushMode)
      assumeFlushMode(function);
    function.addFnAttr("min-legal-vector-width", "512");
    function.addFnAttr("prefer-vector-width", "512");
    function.addFnAttr("probe-stack", host.stackProbe);
    function.setDoesNotThrow();
    function.setUWTableKind(llvm::UWTableKind::Default);
  }
}

abi::Target tuned(abi::Target target) {
  if (VectorUnit(target).isAvx2())
    target.features += target.features.empty() ? "+fast-gather" : ",+fast-gather";
  return target;
}

/// LLVM's instruction scheduler is quadratic in a block's memory accesses, and would take minutes
/// over an unrolled product of tiles. The processor reorders such code well enough itself.
std::string generateInBoundedTime(llvm::Module& module, llvm::TargetMachine& machine,
                                  abi::OutputKind kind) {
  constexpr std::size_t mostInstructions = 3000;
  const bool isHuge = llvm::any_of(module, [](const llvm::Function& function) {
    return llvm::any_of(
        function, [](const llvm::BasicBlock& block) { return block.size() > mostInstructions; });
  });
  llvm::cl::Option* option = llvm::cl::getRegisteredOptions().lookup("enable-misched");
  if (!isHuge || option == nullptr)
    return generateCode(module, machine, kind);
  option->addOccurrence(0, option->ArgStr, "false");
  std::string code = generateCode(module, machine, kind);
  option->reset();
  return code;
}

} // namespace

/// Before F16C, halves are converted by code that may compute with subnormals.
bool hasFlushMode(const abi::Target& target) {
  return VectorUnit(target).bits > 128;
}

std::string lower(ThreadProgram& program, const abi::CompileRequest& request) {
  llvm::Module& module = *program.module;
  const HostSystem& host = abi::isForWindows(request.target) ? windowsSystem : linuxSystem;
  const auto machine = createMachine(host.triple, tuned(abi::withoutSystem(request.target)));
  machine->Options.EnableIPRA = true; // See `Builder::callRoutine`.
  prepare(program, request.block);
  vectorise(program, request);
  host.prepare(module);
  retarget(module, *machine);
  describeFunctions(program, host);
  runPasses(module, warpPasses, machine.get());
  if (!VectorUnit(request.target).isAvx512()) {
    spreadMasks(module);
    runPasses(module, "function(dce)");
  }
  checkStage(module, "optimising the warp");
  std::string code = generateInBoundedTime(module, *machine, request.output);
  return request.output == abi::OutputKind::Binary ? host.link(code) : code;
}

} // namespace cudaway::compiler::cpu
