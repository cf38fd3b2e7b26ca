// PyTorch and ONNX Runtime on the cards that their usual ROCm builds leave out. docs/frameworks.md
// has the sources.
#include "abi/amd_gpus.h"
#include "abi/known_packages.h"
#include "cli/doctor/steps.h"

namespace cudaway::cli::doctor {
namespace {

constexpr std::string_view officiallyServed[] = {"gfx908",  "gfx90a",  "gfx942",  "gfx950",
                                                 "gfx1030", "gfx1100", "gfx1101", "gfx1150",
                                                 "gfx1151", "gfx1200", "gfx1201"};
constexpr std::string_view withoutBuild[] = {"gfx902", "gfx90c", "gfx1013"};

bool hasBuild(const std::string& processor) {
  return std::ranges::count(withoutBuild, processor) == 0;
}

std::string adviceOnPyTorch(const abi::AmdGpu& gpu) {
  if (!hasBuild(std::string(gpu.processor)))
    return fmt::format("AMD publishes no PyTorch for {}, and HSA_OVERRIDE_GFX_VERSION is unsafe",
                       gpu.processor);
  return fmt::format(
      "the usual ROCm wheels of PyTorch may have no code for {}, and HSA_OVERRIDE_GFX_VERSION is "
      "unsafe, as it runs another processor's. AMD's TheRock builds PyTorch for it{}",
      gpu.processor,
      gpu.family.name == "RDNA1"
          ? ", without hipBLASLt, Composable Kernel, rocWMMA or flash attention"
          : "");
}

} // namespace

std::string installationOfBuild(const std::string& processor, std::string_view package,
                                std::string_view extras) {
  if (!hasBuild(processor))
    return fmt::format("use the CPU, or build it with `-DGPU_TARGETS={}`", processor);
  return fmt::format("`pip install --index-url https://nightly.repo.amd.com/rocm/whl-next/ "
                     "\"{}[{}device-{}]\"`",
                     package, extras, processor);
}

/// Only for device 0, since nobody wants PyTorch on the integrated GPU beside a card.
void adviseOnFrameworks(Report& report) {
  const Gpu* first = report.firstGpu();
  const abi::AmdGpu* gpu = first == nullptr ? nullptr : abi::findAmdGpu(first->processor);
  if (gpu == nullptr || std::ranges::count(officiallyServed, gpu->processor) != 0)
    return;
  // We have run neither framework's CUDA build on Windows.
  const bool isWindows = report.isOn(Kind::Windows);
  const auto cureFor = [&](const abi::KnownPackage& package) {
    return fmt::format("`{}`, and start Python with `cudaway run`", package.installation);
  };
  const std::string fromAmd = installationOfBuild(first->processor, "torch");
  const bool isAdvised = std::ranges::any_of(report.findings, [](const Finding& finding) {
    return finding.cure.find(abi::pyTorch.installation) != std::string::npos;
  });
  report.findings.push_back(
      {Severity::Note, "pytorch", adviceOnPyTorch(*gpu),
       isWindows || isAdvised ? fromAmd : cureFor(abi::pyTorch) + "; or " + fromAmd});
  report.findings.push_back(
      {Severity::Note, "onnx-runtime",
       fmt::format("ONNX Runtime has had no ROCm provider since 1.23, and its MIGraphX provider is "
                   "for the cards on AMD's support list, which may leave out {}",
                   gpu->processor),
       isWindows ? "`pip install onnxruntime-directml`" : cureFor(abi::onnxRuntime)});
}

} // namespace cudaway::cli::doctor
