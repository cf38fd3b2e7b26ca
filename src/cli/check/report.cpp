// From what a file holds to what that means for the user.
#include "cli/check/report.h"

#include "abi/amd_gpus.h"
#include "abi/known_packages.h"
#include "cli/check/libraries.h"
#include "inspect/walk.h"

namespace cudaway::cli::check {
namespace {

using enum Severity;
using inspect::Format;
using inspect::StaticRuntime;

/// --json has them all.
constexpr std::size_t mostListed = 12;

template <class Range>
std::string shortList(const Range& items) {
  std::vector<std::string> shown(items.begin(), items.end());
  if (shown.size() > mostListed) {
    shown.resize(mostListed);
    shown.push_back(fmt::format("and {} more", items.size() - mostListed));
  }
  return listed(shown);
}

std::string runtimeOf(const inspect::Binary& binary, const std::vector<LibraryUse>& libraries) {
  if (binary.staticRuntime != StaticRuntime::None)
    return "static";
  for (const LibraryUse& library : libraries)
    if (library.isLinked && library.name.starts_with("libcudart."))
      return "shared";
  return "none";
}

void judgeRuntime(const inspect::Binary& binary, Findings& findings) {
  const char* const cure = "build it again with nvcc's flag `-cudart shared`";
  if (binary.staticRuntime == StaticRuntime::TooOld)
    findings.push_back({Error, "runtime-too-old", "its static runtime is older than CUDA 11",
                        "build it again with a newer toolkit, or with `cudaway cc`"});
  else if (binary.staticRuntime == StaticRuntime::Stripped && binary.format == Format::Pe)
    findings.push_back(
        {Error, "runtime-stripped", "on Windows, a static runtime cannot be replaced", cure});
  else if (binary.staticRuntime == StaticRuntime::Stripped)
    findings.push_back({Error, "runtime-stripped",
                        "its static runtime cannot be replaced, since its symbols are stripped",
                        fmt::format("{}, or do not strip it", cure)});
}

void judgeLibrary(const LibraryUse& library, Findings& findings) {
  const std::set<std::string>& missing = library.missingFunctions;
  if (!library.isLinked && !library.isReplaced)
    findings.push_back(
        {Note,
         "library-optional",
         fmt::format("it may open {}, for which CUDAway has no replacement", library.name),
         {}});
  else if (!library.isReplaced)
    findings.push_back({Error, "library-missing",
                        fmt::format("it needs {} ({}), for which CUDAway has no replacement",
                                    library.name, counted(missing.size(), "function")),
                        library.name.starts_with("libcudart.")
                            ? "build it again with CUDA 11, 12 or 13"
                            : "build it without that library"});
  else if (!missing.empty())
    findings.push_back(
        {Warning,
         "function-missing",
         fmt::format("it fails if it calls {} of {} that CUDAway lacks: {}",
                     counted(missing.size(), "function"), library.name, shortList(missing)),
         {}});
}

void judgeKernels(const KernelSurvey& survey, Findings& findings) {
  const bool anyRuns = survey.kernels > survey.failingKernels;
  const Severity severity = anyRuns ? Warning : Error;
  if (survey.modulesWithoutPtx != 0)
    findings.push_back(
        {severity, "no-ptx",
         fmt::format("it has NVIDIA machine code and no PTX for {} of {}", survey.modulesWithoutPtx,
                     counted(survey.modulesWithoutPtx + survey.modulesWithPtx, "module")),
         "build it again with nvcc's flag `-gencode arch=compute_75,code=compute_75`, or with "
         "`cudaway cc`"});
  if (survey.isUnchecked)
    findings.push_back({Warning, "kernels-unchecked",
                        "this installation has no compiler, so its kernels were not checked, and "
                        "run only if they are among those shipped",
                        "`cudaway precompile -o` on Linux adds them"});
  std::map<std::string, std::vector<std::string>> formsByReason;
  for (const auto& [form, refusal] : survey.refusals)
    formsByReason[refusal.reason].push_back(
        fmt::format("`{}` in {}", form, counted(refusal.kernels, "kernel")));
  for (const auto& [reason, forms] : formsByReason)
    findings.push_back(
        {severity, "instruction-missing", fmt::format("{}: {}", reason, shortList(forms)), {}});
  if (!survey.faults.empty())
    findings.push_back({severity, "bad-kernel", shortList(survey.faults), {}});
}

/// HIP belongs to the machine with the GPU, and holds no code that could change the verdict.
void judgeLostLibraries(const std::vector<std::string>& lost, Findings& findings) {
  const auto isHip = [](const std::string& name) {
    return name.starts_with("libamdhip64.") || name.starts_with("libhsa-runtime64.") ||
           name.starts_with("libhiprtc.") || name.starts_with("libamd_comgr.");
  };
  if (!lost.empty())
    findings.push_back(
        {std::ranges::all_of(lost, isHip) ? Note : Warning, "library-not-found",
         "it links what cannot be found here, and so was not checked: " + listed(lost),
         "install that, or put its folder on LD_LIBRARY_PATH"});
}

FileReport examineFile(const inspect::File& file, KernelChecker& checker) {
  FileReport report{.name = file.name,
                    .format = file.binary.format,
                    .libraries = libraryUsesOf(file.binary),
                    .kernels = checker.survey(file.binary.cudaModules),
                    .amdTargets = file.binary.amdTargets};
  report.runtime = runtimeOf(file.binary, report.libraries);
  if (!file.damage.empty())
    report.findings.push_back({Error, "damaged", file.damage, {}});
  judgeRuntime(file.binary, report.findings);
  for (const LibraryUse& library : report.libraries)
    judgeLibrary(library, report.findings);
  judgeKernels(report.kernels, report.findings);
  judgeLostLibraries(file.lostLibraries, report.findings);
  return report;
}

bool usesCuda(const FileReport& file) {
  return file.runtime != "none" || !file.libraries.empty() ||
         file.kernels.modulesWithPtx + file.kernels.modulesWithoutPtx != 0;
}

bool holdsAmdCode(const FileReport& file) {
  return !file.amdTargets.empty() || file.format == Format::KernelFolder;
}

void judgeAmdCode(std::vector<FileReport>& files, const abi::Target& target) {
  const std::string& processor = target.processor;
  const bool anyServes = std::ranges::any_of(
      files, [&](const FileReport& file) { return inspect::serves(file.amdTargets, processor); });
  for (FileReport& file : files) {
    if (!holdsAmdCode(file) || inspect::serves(file.amdTargets, processor))
      continue;
    const std::string cure = fmt::format(
        "install a build for {}; `cudaway doctor` names one. HSA_OVERRIDE_GFX_VERSION is unsafe",
        processor);
    if (target.architecture != abi::Architecture::Amd)
      file.findings.push_back({Error, "no-amd-gpu", "it is built for ROCm, and so needs an AMD GPU",
                               "to ask about one, add `--target gfxNNNN`"});
    else if (file.name.ends_with("rocblas/library/"))
      file.findings.push_back(
          {Error, "no-code-for-gpu",
           fmt::format("it has no Tensile file for {}, so rocBLAS aborts", processor), cure});
    else
      file.findings.push_back({anyServes ? Warning : Error, "no-code-for-gpu",
                               "it has no code for " + processor, cure});
  }
}

/// Nobody builds a published package again, so one finding names the build to install.
void adviseOnPackages(std::vector<FileReport>& files) {
  const auto folderOf = [](const FileReport& file) {
    return std::filesystem::path(file.name).parent_path();
  };
  for (const FileReport& main : files) {
    const abi::KnownPackage* package = abi::packageWithKernelsIn(main.name);
    if (package == nullptr || main.kernels.modulesWithoutPtx == 0)
      continue;
    const bool isAdvised = main.kernels.modulesWithPtx == 0;
    for (FileReport& file : files)
      for (Finding& finding : file.findings)
        if (finding.id == "no-ptx" && folderOf(file) == folderOf(main))
          finding.cure = isAdvised && &file == &main
                             ? fmt::format("{}: `{}`", package->fault, package->installation)
                             : "";
  }
}

Verdict verdictOn(const std::vector<FileReport>& files) {
  constexpr Verdict bySeverity[] = {Verdict::Runs, Verdict::RunsInPart, Verdict::Fails};
  Verdict verdict = Verdict::NoGpuCode;
  for (const FileReport& file : files)
    verdict = std::max(verdict, bySeverity[static_cast<std::size_t>(worstOf(file.findings))]);
  return verdict;
}

} // namespace

Report examine(const std::string& path, const abi::Target& target, std::uint32_t capability) {
  const bool isUnknownGpu =
      target.architecture == abi::Architecture::Amd && abi::findAmdGpu(target.processor) == nullptr;
  KernelChecker checker(isUnknownGpu ? abi::Target{.processor = "x86-64-v2"} : target, capability);
  Report report{.path = path, .target = target.processor};
  inspect::forEachBinary(path, [&](const inspect::File& binary) {
    FileReport file = examineFile(binary, checker);
    if (isUnknownGpu && usesCuda(file))
      file.findings.push_back({Error, "gpu-unknown",
                               "CUDAway cannot compile for " + target.processor,
                               "run it with `--device cpu`"});
    if (usesCuda(file) || holdsAmdCode(file) || !file.findings.empty())
      report.files.push_back(std::move(file));
  });
  judgeAmdCode(report.files, target);
  adviseOnPackages(report.files);
  report.verdict = verdictOn(report.files);
  return report;
}

} // namespace cudaway::cli::check
