#include "compiler/cpu/cpu.h"

#include "abi/windows_target.h"
#include "compiler/cpu/entry.h"
#include "compiler/cpu/frame.h"
#include "compiler/cpu/host_system.h"
#include "compiler/cpu/masks.h"
#include "compiler/cpu/prepare/held_stores.h"
#include "compiler/cpu/prepare/prepare.h"
#include "compiler/cpu/prepare/reductions.h"
#include "compiler/cpu/sink.h"
#include "compiler/cpu/widen/lane_calls.h"
#include "compiler/cpu/widen/widen.h"
#include "compiler/ir/intrinsics.h"
#include "compiler/ir/llvm_options.h"
#include "compiler/ir/passes.h"
#include "compiler/ir/reducible.h"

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
    "loop-simplify,loop-mssa(licm),early-cse<memssa>,adce,simplifycfg)";

/// These passes take a tenth of the time and gain most warps nothing. Those that move code also
/// keep vectors alive for longer, and a few vectors fill all registers.
constexpr auto sparedPasses = std::to_array<LlvmOptions::Setting>({
    {"instcombine-code-sinking", false},
    {"disable-lsr", true},
    {"combiner-store-merging", false},
    {"disable-early-taildup", true},
    {"x86-machine-combiner", false},
    {"disable-machine-licm", true},
    {"disable-machine-cse", true},
    {"disable-machine-sink", true},
    {"disable-ssc", true},
    {"disable-postra-machine-licm", true},
    {"disable-postra-machine-sink", true},
});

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
  mergeLoads(kernel);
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
bool isTooLongToSchedule(const llvm::Function& function) {
  constexpr std::size_t mostInstructions = 3000;
  return llvm::any_of(
      function, [](const llvm::BasicBlock& block) { return block.size() > mostInstructions; });
}

std::string generate(llvm::Module& module, llvm::TargetMachine& machine,
                     const abi::CompileRequest& request) {
  LlvmOptions options(sparedPasses);
  const bool hasMaskRegisters = VectorUnit(request.target).isAvx512();
  if (!hasMaskRegisters)
    hideMasks(module);
  runPasses(module, warpPasses, &machine);
  if (!hasMaskRegisters) {
    spreadMasks(module);
    runPasses(module, "function(dce)");
  }
  for (llvm::Function& function : module)
    if (!function.isDeclaration())
      sinkIntoBranches(function);
  checkStage(module, "optimising the warp");
  if (llvm::any_of(module, isTooLongToSchedule))
    options.set({"enable-misched", false});
  return generateCode(module, machine, request.output);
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
  std::string code = generate(module, *machine, request);
  return request.output == abi::OutputKind::Binary ? host.link(code) : code;
}

} // namespace cudaway::compiler::cpu
