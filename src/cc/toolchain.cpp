#include "cc/toolchain.h"

#include "cc/cccl.h"
#include "launcher/library_names.h"
#include "support/error.h"
#include "system/installation.h"

#include <fmt/format.h>

namespace cudaway::cc {
namespace {

constexpr const char* clang = "clang++-22";

Words join(std::initializer_list<Words> lists) {
  Words all;
  for (const Words& list : lists)
    all.insert(all.end(), list.begin(), list.end());
  return all;
}

std::string listOf(const Codes& codes) {
  std::set<unsigned> numbers;
  for (const Code& code : codes)
    numbers.insert(code.source.number * 10);
  return fmt::format("{}", fmt::join(numbers, ","));
}

/// nvcc's macros for the features that later architectures lack.
Words featureMacrosOf(const Architecture& architecture) {
  Words macros;
  if (!architecture.suffix.empty())
    macros.push_back(fmt::format("-D__CUDA_ARCH_FAMILY_SPECIFIC__={}0", architecture.number));
  if (architecture.suffix == "a")
    macros.push_back(fmt::format("-D__CUDA_ARCH_SPECIFIC__={}0", architecture.number));
  return macros;
}

/// The conditions of NV_IF_TARGET.
Words targetMacrosOf(const Architecture& architecture) {
  Words macros;
  for (const unsigned number :
       {35, 37, 50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90, 100, 101, 103, 110, 120}) {
    const bool isIt = architecture.number == number;
    macros.insert(
        macros.end(),
        {fmt::format("-DNV_PROVIDES_SM_{}={:d}", number, architecture.number >= number),
         fmt::format("-DNV_IS_EXACTLY_SM_{}={:d}", number, isIt),
         fmt::format("-DNV_HAS_FEATURE_SM_{}a={:d}", number, isIt && architecture.suffix == "a")});
  }
  return macros;
}

} // namespace

Toolchain::Toolchain(const Job& job)
    : job_(job), libraries_(system::installedPart("").parent_path()),
      headers_(libraries_.parent_path().parent_path() / "include/cudaway") {
  if (const auto folder = findCccl(libraries_.parent_path().parent_path());
      folder && !job.isRunTime)
    cccl_ = {"-isystem", *folder};
}

std::filesystem::path Toolchain::home() {
  return system::installedPart("toolkit");
}

std::string Toolchain::describeHome() {
  return fmt::format("#$ TOP={0}\n#$ INCLUDES=\"-I{0}/include\"\n#$ LIBRARIES=\"-L{1}\"\n",
                     home().string(), system::installedPart("static").string());
}

Words Toolchain::surroundings(const Architecture& architecture) const {
  if (!job_.isRunTime)
    return {"--include=" + (headers_ / "cuda_runtime.h").string()};
  // Programs for NVRTC are written for NVIDIA's front end, which reads a template when it is used,
  // and allows what Clang has as errors among its warnings.
  return join({{"-std=" + job_.standard, "-nostdinc", "-nobuiltininc", "-fgnuc-version=0",
                "-fdelayed-template-parsing", "-Wno-everything", "-D__CUDACC_RTC__",
                "-D__NV_BUILTIN_MOVE_FORWARD", "-D__NV_BUILTIN_INITIALIZER_LIST",
                "--include=" + (headers_ / "device/rtc/prelude.h").string()},
               targetMacrosOf(architecture)});
}

Words Toolchain::compiler(const Input& source, const char* side,
                          const Architecture& architecture) const {
  // Our folder comes first, since makefiles often add the toolkit's. NVRTC has no folder of its
  // own.
  const Words start = {clang, "-Qunused-arguments",
                       (job_.isRunTime ? "-idirafter" : "-I") + headers_.string()};
  if (source.language == Language::C)
    return join({start, job_.sharedFlags, {"-x", "c", source.text}});
  // nvcc leaves GNU's extensions on, and only warns of narrowing. It knows more functions to be
  // constexpr.
  const Words cpp = {"-std=" + (job_.standard.starts_with("c++") ? "gnu" + job_.standard.substr(1)
                                                                 : job_.standard),
                     "-Wno-error=c++11-narrowing", "-Wno-invalid-constexpr"};
  if (source.language == Language::Cpp)
    return join({start, cpp, job_.sharedFlags, cccl_, {"-x", "c++", source.text}});

  const Words cuda = {
      side, "-nocudainc", "-nocudalib",
      "--cuda-path=" + headers_.string(), // A folder with no toolkit, so that Clang finds none.
      // Clang has no name for a family.
      fmt::format("--cuda-gpu-arch=sm_{}{}", architecture.number,
                  architecture.suffix == "a" ? "a" : ""),
      architecture.number <= 90 && architecture.number != 88 ? "--cuda-feature=+ptx80"
                                                             : "--cuda-feature=+ptx90",
      "-Xclang=-target-sdk-version=12.8", // Without it, Clang launches as CUDA 8 did.
      "--no-offload-new-driver", "-fpass-plugin=" + (libraries_ / "libcudaway-clang.so").string(),
      "-D__CUDACC__", "-D__CUDACC_VER_MAJOR__=13", "-D__CUDACC_VER_MINOR__=0",
      "-D__CUDACC_VER_BUILD__=0",
      "-U__CUDA_ARCH_LIST__", // Clang lists only the one that it is given.
      "-D__CUDA_ARCH_LIST__=" + listOf(job_.codes)};
  // Both sides must give a file's static kernels and variables the same names, and no other's.
  // CCCL would take relocatable code for one that may launch kernels.
  const Words relocatable = {
      "-fgpu-rdc", "-D__CUDACC_RDC__", "-DCUB_DISABLE_CDP", "-DCCCL_DISABLE_CDP",
      "-cuid=" + std::filesystem::absolute(source.text).string() + job_.output};
  return join({start,
               cpp,
               cuda,
               surroundings(architecture),
               job_.isRelocatable ? relocatable : Words(),
               job_.isHip ? Words{"-D__HIPCC__"} : Words(),
               job_.cudaFlags,
               job_.sharedFlags,
               cccl_,
               {"-x", "cuda", source.text}});
}

Words Toolchain::hostCompiler(const Input& source) const {
  return compiler(source, "--cuda-host-only", *sourcesOf(job_.codes).begin());
}

Words Toolchain::preprocess(const Input& source, const std::string& output) const {
  return join({hostCompiler(source), job_.hostFlags, job_.dependencyFlags, {"-E", "-o", output}});
}

Words Toolchain::compileDevice(const Input& source, const Architecture& architecture,
                               const std::string& ptx) const {
  // The host side reads the device code too, and gives each warning.
  // Plain -ffp-contract=fast would also fuse inside the math library, and spoil its exact steps.
  return join(
      {compiler(source, "--cuda-device-only", architecture),
       featureMacrosOf(architecture),
       {"-O3", "-w", "-fno-verbose-asm", "-ffp-contract=fast-honor-pragmas",
        "-Xclang=-mlink-builtin-bitcode", "-Xclang=" + (libraries_ / "device-math.bc").string()},
       job_.deviceFlags,
       job_.goal < Goal::Compile ? job_.dependencyFlags : Words(),
       {"-S", "-o", ptx}});
}

Words Toolchain::compileHost(const Input& source, const std::string& image,
                             const std::string& object) const {
  const Words embedding = {"-Xclang=-fcuda-include-gpubinary", "-Xclang=" + image};
  // GCC, which nvcc calls, has warnings that Clang lacks.
  return join({hostCompiler(source),
               source.language == Language::Cuda ? embedding : Words(),
               {"-Wno-unknown-warning-option"},
               job_.hostFlags,
               job_.dependencyFlags,
               {"-c", "-o", object}});
}

Words Toolchain::linkerWordsFor(const std::string& input) const {
  if (input == "-lcudart_static" || input == "-lcudadevrt" || input == "-lculibos")
    return {};
  const auto soname =
      launcher::nvidiaSoname(input.starts_with("-l") ? "lib" + input.substr(2) + ".so" : input);
  if (!soname)
    return {input};
  const std::filesystem::path ours = libraries_ / soname->data();
  if (!std::filesystem::exists(ours))
    fail(Status::NotSupported, "{}: CUDAway has no replacement for {}", input, soname->data());
  return {ours};
}

Words Toolchain::link(const Words& inputs, const std::string& output) const {
  Words words = join({{clang, "-Qunused-arguments"}, job_.sharedFlags, job_.hostFlags});
  for (const std::string& input : inputs)
    words = join({words, linkerWordsFor(input)});
  // An RPATH, unlike a RUNPATH, wins over a toolkit's folder in LD_LIBRARY_PATH.
  return join({words,
               {"-L" + (libraries_ / "static").string()},
               linkerWordsFor("-lcudart"),
               {"-Wl,--disable-new-dtags,-rpath", "-Xlinker", libraries_, "-o", output}});
}

Words Toolchain::emptyObject(const std::string& object) {
  return {clang, "-x", "c", "-c", "/dev/null", "-o", object};
}

} // namespace cudaway::cc
