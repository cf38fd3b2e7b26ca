#include "cc/flags.h"

#include "support/error.h"

#include <algorithm>

namespace cudaway::cc {
namespace {

using Value = const std::string&;

/// Lets a word be a template's argument.
template <std::size_t Size>
struct Word {
  char text[Size];
  constexpr Word(const char (&word)[Size]) { std::ranges::copy(word, text); }
};

/// Gives Clang `Prefix` with the flag's value joined to it.
template <Words Job::* List, Word Prefix>
void pass(Job& job, Value value) {
  (job.*List).push_back(Prefix.text + value);
}

template <Word Prefix>
void link(Job& job, Value value) {
  job.inputs.push_back({Prefix.text + value});
}

template <Goal Stage>
void stopAt(Job& job, Value) {
  job.goal = std::min(job.goal, Stage);
}

/// For what tunes NVIDIA's machine code, or allows what Clang always allows.
void noEffect(Job&, Value) {}

bool isTrue(Value value) {
  if (value != "true" && value != "false")
    fail(Status::InvalidValue, "'{}' is neither true nor false", value);
  return value == "true";
}

void addCodeRequest(Job& job, Value request) {
  const Words parts = split(request, "=,\"[] ");
  const auto key = std::ranges::find(parts, "arch");
  if (parts.end() - key < 2)
    fail(Status::InvalidValue, "'{}' has no arch=compute_NN", request);
  Words targets(parts.begin(), key);
  targets.insert(targets.end(), key + 2, parts.end());
  std::erase(targets, "code");
  const Codes codes = codesFor(key[1], targets);
  job.codes.insert(job.codes.end(), codes.begin(), codes.end());
}

void addTargets(Job& job, Value list) {
  for (const std::string& target : split(list, ",\"[] "))
    job.targets.push_back(target);
}

bool startsDefinition(std::string_view text) {
  const std::string_view name = text.substr(0, text.find_first_of("=,"));
  const auto isWordLetter = [](char letter) {
    return std::isalnum(letter & 0xFF) || letter == '_';
  };
  return !name.empty() && std::isdigit(name[0] & 0xFF) == 0 &&
         std::ranges::all_of(name, isWordLetter);
}

/// A comma starts another macro, unless it follows a backslash or is in quotes. Where nvcc would
/// then fail, as in brackets or before a number, it stays in the value.
void defineMacros(Job& job, Value list) {
  job.sharedFlags.emplace_back("-D");
  bool isQuoted = false;
  int depth = 0;
  for (std::string_view rest = list; !rest.empty(); rest.remove_prefix(1)) {
    const char letter = rest.front();
    isQuoted = isQuoted != (letter == '"');
    depth += (letter == '(' || letter == '{') - (letter == ')' || letter == '}');
    if (letter == ',' && !isQuoted && depth == 0 && startsDefinition(rest.substr(1))) {
      job.sharedFlags.emplace_back("-D");
      continue;
    }
    rest.remove_prefix(rest.starts_with("\\,") ? 1 : 0);
    job.sharedFlags.back() += rest.front();
  }
}

void addHostList(Job& job, Value list) {
  // The commas in -Wl,-rpath,DIR are its own.
  for (const std::string& part : list.starts_with("-Wl,") ? Words{list} : split(list, ","))
    addHostFlags(job, part);
}

void setLanguage(Job& job, Value name) {
  if (name == "hip") {
    job.isHip = true;
    return;
  }
  if (name != "cu" && name != "c++" && name != "c")
    fail(Status::InvalidValue, "'{}' is not cu, hip, c++ or c", name);
  job.language = name == "cu" ? Language::Cuda : name == "c" ? Language::C : Language::Cpp;
}

void setDefaultStream(Job& job, Value kind) {
  if (kind == "per-thread") {
    job.sharedFlags.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
    job.cudaFlags.emplace_back("-Xclang=-fgpu-default-stream=per-thread");
  } else if (kind != "legacy" && kind != "null") {
    fail(Status::InvalidValue, "'{}' is neither legacy nor per-thread", kind);
  }
}

/// Gives the device side `Off` or `On`, by a value of false or true.
template <Word Off, Word On>
void choose(Job& job, Value value) {
  const std::string flag = isTrue(value) ? On.text : Off.text;
  // LLVM takes each of its options once, so the last one must replace the others.
  std::erase_if(job.deviceFlags, [](Value other) { return other == On.text || other == Off.text; });
  job.deviceFlags.push_back(flag);
}

constexpr auto setFlushing =
    choose<"-fno-gpu-flush-denormals-to-zero", "-fgpu-flush-denormals-to-zero">;
constexpr auto setPreciseDivision =
    choose<"-mllvm=-nvptx-prec-divf32=0", "-mllvm=-nvptx-prec-divf32=2">;
constexpr auto setPreciseRoots =
    choose<"-mllvm=-nvptx-prec-sqrtf32=0", "-mllvm=-nvptx-prec-sqrtf32=1">;

void useFastMath(Job& job, Value) {
  setFlushing(job, "true");
  setPreciseDivision(job, "false");
  setPreciseRoots(job, "false");
  job.cudaFlags.emplace_back("-D__USE_FAST_MATH__");
}

template <bool Job::* Setting>
void turnOn(Job& job, Value) {
  job.*Setting = true;
}

template <bool IsRelocatable>
void compileAs(Job& job, Value) {
  job.isRelocatable = IsRelocatable;
  stopAt<Goal::Compile>(job, "");
}

template <Word Flag>
void listDependencies(Job& job, Value) {
  job.dependencyFlags.emplace_back(Flag.text);
  stopAt<Goal::Dependencies>(job, "");
}

void addWarningsAsErrors(Job& job, Value kind) {
  // Clang refuses the other kinds of slip, such as a call across execution spaces, in any case.
  if (kind == "all-warnings")
    job.hostFlags.emplace_back("-Werror");
  else if (kind == "reorder" || kind == "deprecated-declarations")
    job.hostFlags.push_back("-Werror=" + kind);
}

constexpr Flag table[] = {
    {"h", "help", "", stopAt<Goal::Help>},
    {"V", "version", "", stopAt<Goal::Version>},
    {"home", "cuda-home", "", stopAt<Goal::Home>},
    {"M", "generate-dependencies", "", listDependencies<"-M">},
    {"MM", "generate-nonsystem-dependencies", "", listDependencies<"-MM">},
    {"E", "preprocess", "", stopAt<Goal::Preprocess>},
    {"ptx", "ptx", "", stopAt<Goal::Ptx>},
    {"c", "compile", "", stopAt<Goal::Compile>},
    {"fatbin", "fatbin", "", stopAt<Goal::Image>},
    {"cubin", "cubin", "",
     [](Job& job, Value value) {
       stopAt<Goal::Image>(job, value);
       job.imageExtension = ".cubin";
     }},
    {"dc", "device-c", "", compileAs<true>},
    {"dw", "device-w", "", compileAs<false>},
    {"dlink", "device-link", "", stopAt<Goal::DeviceLink>},
    {"lib", "lib", "", stopAt<Goal::Archive>},
    {"link", "link", "", stopAt<Goal::Link>},
    {"o", "output-file", "FILE", [](Job& job, Value file) { job.output = file; }},
    {"v", "verbose", "", turnOn<&Job::verbose>},
    {"dryrun", "dryrun", "", turnOn<&Job::isDryRun>},
    {"keep", "keep", "", [](Job& job, Value) { job.keptFolder = job.keptFolder.value_or("."); }},
    {"keep-dir", "keep-dir", "DIR", [](Job& job, Value folder) { job.keptFolder = folder; }},
    {"optf", "options-file", "FILE,...", nullptr},
    {"forward-unknown-opts", "forward-unknown-opts", "", turnOn<&Job::forwardsUnknown>},
    {"forward-unknown-to-host-compiler", "forward-unknown-to-host-compiler", "",
     turnOn<&Job::forwardsUnknown>},
    {"forward-unknown-to-host-linker", "forward-unknown-to-host-linker", "",
     turnOn<&Job::forwardsUnknown>},
    {"x", "x", "cu|hip|c++|c", setLanguage},
    {"rtc", "run-time-compilation", "", turnOn<&Job::isRunTime>},
    {"std", "std", "c++NN", [](Job& job, Value name) { job.standard = name; }},

    {"I", "include-path", "DIR,...", pass<&Job::sharedFlags, "-I">},
    {"isystem", "system-include", "DIR,...", pass<&Job::sharedFlags, "-isystem">},
    {"include", "pre-include", "FILE,...", pass<&Job::sharedFlags, "--include=">},
    {"D", "define-macro", "NAME[=VALUE]", defineMacros},
    {"U", "undefine-macro", "NAME,...", pass<&Job::sharedFlags, "-U">},
    {"MD", "generate-dependencies-with-compile", "", pass<&Job::dependencyFlags, "-MD">},
    {"MMD", "generate-nonsystem-dependencies-with-compile", "",
     pass<&Job::dependencyFlags, "-MMD">},
    {"MP", "generate-dependency-targets", "", pass<&Job::dependencyFlags, "-MP">},
    {"MF", "dependency-output", "FILE", pass<&Job::dependencyFlags, "-MF">},
    {"MT", "dependency-target-name", "NAME", pass<&Job::dependencyFlags, "-MT">},

    {"O", "optimize", "LEVEL", pass<&Job::hostFlags, "-O">},
    {"g", "debug", "", pass<&Job::hostFlags, "-g">},
    {"w", "disable-warnings", "", pass<&Job::hostFlags, "-w">},
    {"Werror", "Werror", "KIND,...", addWarningsAsErrors},
    {"Xcompiler", "compiler-options", "FLAGS", addHostList},
    {"Xclang", "clang-option", "FLAG", pass<&Job::sharedFlags, "">},

    {"arch", "gpu-architecture", "sm_NN", [](Job& job, Value name) { job.architecture = name; }},
    {"code", "gpu-code", "sm_NN", addTargets},
    {"gencode", "generate-code", "arch=compute_NN,code=C", addCodeRequest},
    {"default-stream", "default-stream", "legacy|per-thread", setDefaultStream},
    {"use_fast_math", "use_fast_math", "", useFastMath},
    {"fmad", "fmad", "true|false", choose<"-ffp-contract=off", "-ffp-contract=fast-honor-pragmas">},
    {"ftz", "ftz", "true|false", setFlushing},
    {"prec-div", "prec-div", "true|false", setPreciseDivision},
    {"prec-sqrt", "prec-sqrt", "true|false", setPreciseRoots},
    {"lineinfo", "generate-line-info", "", pass<&Job::deviceFlags, "-gline-directives-only">},
    {"G", "device-debug", "", pass<&Job::deviceFlags, "-gline-directives-only">},
    {"rdc", "relocatable-device-code", "true|false",
     [](Job& job, Value value) { job.isRelocatable = isTrue(value); }},

    {"shared", "shared", "",
     [](Job& job, Value) {
       job.hostFlags.emplace_back("-fPIC");
       job.inputs.push_back({"-shared"});
     }},
    {"l", "library", "NAME,...", link<"-l">},
    {"L", "library-path", "DIR,...", link<"-L">},
    {"Xlinker", "linker-options", "FLAG,...", link<"-Wl,">},

    {"m64", "m64", "", noEffect},
    {"m", "machine", "64", noEffect},
    {"offload-arch", "offload-arch", "GPU", noEffect},
    {"cudadevrt", "cudadevrt", "KIND", noEffect},
    {"dlto", "dlink-time-opt", "", noEffect},
    {"dopt", "dopt", "on", noEffect},
    {"restrict", "restrict", "", noEffect},
    {"res-usage", "resource-usage", "", noEffect},
    {"split-compile", "split-compile", "N", noEffect},
    {"extra-device-vectorization", "extra-device-vectorization", "", noEffect},
    {"allow-unsupported-compiler", "allow-unsupported-compiler", "", noEffect},
    {"static-global-template-stub", "static-global-template-stub", "true|false", noEffect},
    {"compress-mode", "compress-mode", "MODE", noEffect},
    {"diag-suppress", "diag-suppress", "N", noEffect},
    {"diag-warn", "diag-warn", "N", noEffect},
    {"err-no", "display-error-number", "", noEffect},
    {"Xcudafe", "cudafe-options", "FLAGS", noEffect},
    {"Xfatbin", "fatbin-options", "FLAGS", noEffect},
    {"Xnvlink", "nvlink-options", "FLAGS", noEffect},
    {"cudart", "cudart", "KIND", noEffect},
    {"ccbin", "compiler-bindir", "PATH", noEffect},
    {"t", "threads", "N", noEffect},
    {"Xptxas", "ptxas-options", "FLAGS", noEffect},
    {"maxrregcount", "maxrregcount", "N", noEffect},
    {"extended-lambda", "extended-lambda", "", noEffect},
    {"expt-extended-lambda", "expt-extended-lambda", "", noEffect},
    {"expt-relaxed-constexpr", "expt-relaxed-constexpr", "", noEffect},
    {"Wno-deprecated-gpu-targets", "Wno-deprecated-gpu-targets", "", noEffect},
};

} // namespace

std::span<const Flag> flags() {
  return table;
}

void addHostFlags(Job& job, const std::string& list) {
  for (const std::string& flag : split(list, " \"")) {
    if (flag.starts_with("-Wl,")) {
      job.inputs.push_back({flag});
      continue;
    }
    // Both sides must see the same source.
    const bool isShared = flag.starts_with("-D") || flag.starts_with("-U") ||
                          flag.starts_with("-I") || flag.starts_with("-fopenmp") ||
                          flag == "-pthread" || flag.ends_with("signed-char");
    (isShared ? job.sharedFlags : job.hostFlags).push_back(flag);
  }
}

Words split(std::string_view text, std::string_view separators) {
  Words parts;
  for (std::size_t at = text.find_first_not_of(separators); at != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(separators, at);
    parts.emplace_back(text.substr(at, end - at));
    at = text.find_first_not_of(separators, end);
  }
  return parts;
}

} // namespace cudaway::cc
