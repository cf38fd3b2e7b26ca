#include "launcher/compilers.h"

#include "launcher/elf_file.h"
#include "launcher/library_names.h"
#include "system/bare.h"

#include <algorithm>
#include <cstdio>

namespace cudaway::launcher {
namespace {

using Compile = int(void* program, int count, const char* const* options);

/// Each compiler's own function.
constinit Compile* compileWithNvrtc = nullptr;
constinit Compile* compileWithNvvm = nullptr;

/// From 12.9 on, NVRTC keeps a cache through the driver's private interface, which we lack. Older
/// ones refuse the option that turns it off. `options` has room for one more.
int compileWithoutCache(void* program, int count, const char** options) {
  constexpr int invalidOption = 5;
  options[count] = "-no-cache";
  const int result = compileWithNvrtc(program, count + 1, options);
  return result != invalidOption ? result : compileWithNvrtc(program, count, options);
}

template <Compile*& Original>
int compileToPtx(void* program, int count, const char* const* options) {
  if (count < 0 || (count > 0 && options == nullptr))
    return Original(program, count, options);
  auto** kept = static_cast<const char**>(__builtin_alloca((count + 1) * sizeof *options));
  char architecture[64];
  int keptCount = 0;
  for (const char* option : std::span(options, count)) {
    const std::string_view text = option != nullptr ? option : "";
    if (text.starts_with("-gen-lto"))
      continue;
    if (text == "-dlto" || text == "--dlink-time-opt")
      option = "-rdc=true"; // Which they imply.
    const std::size_t real = text.find("sm_");
    if (real != text.npos && (text.starts_with("-arch") || text.starts_with("--gpu-arch"))) {
      std::snprintf(architecture, sizeof architecture, "-arch=compute_%s", option + real + 3);
      option = architecture;
    }
    kept[keptCount++] = option;
  }
  return &Original == &compileWithNvrtc ? compileWithoutCache(program, keptCount, kept)
                                        : Original(program, keptCount, kept);
}

/// Where `name` is in the loaded library that has `known` at `address`. The loader cannot be asked,
/// since it is the caller.
void* neighbourOf(const char* path, std::string_view known, void* address, std::string_view name) {
  const std::string_view bytes = system::bare::mapFile(path);
  const SymbolTable table = ElfFile(bytes).symbolTable(".dynsym");
  std::ptrdiff_t distance = 0;
  int found = 0;
  for (const Elf64_Sym& symbol : table.symbols) {
    const int sign = (table.nameOf(symbol) == name) - (table.nameOf(symbol) == known);
    distance += sign * static_cast<std::ptrdiff_t>(symbol.st_value);
    found += sign * sign;
  }
  system::bare::unmapFile(bytes);
  return static_cast<char*>(address) + (found == 2 ? distance : 0);
}

} // namespace

bool isNvrtc(std::string_view path) {
  return fileNameOf(path).starts_with("libnvrtc.so");
}

bool isNvidiaCompiler(std::string_view path) {
  return isNvrtc(path) || fileNameOf(path).starts_with("libnvvm.so");
}

void* adaptCompilerFunction(const char* path, std::string_view name, void* address) {
  if (name == "nvrtcCompileProgram") {
    compileWithNvrtc = reinterpret_cast<Compile*>(address);
    return reinterpret_cast<void*>(compileToPtx<compileWithNvrtc>);
  }
  if (name == "nvvmCompileProgram") {
    compileWithNvvm = reinterpret_cast<Compile*>(address);
    return reinterpret_cast<void*>(compileToPtx<compileWithNvvm>);
  }
  if (name.starts_with("nvrtcGetCUBIN") || name.starts_with("nvrtcGetLTOIR"))
    return neighbourOf(path, name, address,
                       name.ends_with("Size") ? "nvrtcGetPTXSize" : "nvrtcGetPTX");
  return address;
}

void adaptNvcc(std::span<const char* const> words, const char* const* variables) {
  const auto asksForCubin = [](std::string_view word) {
    return word == "-cubin" || word == "--cubin";
  };
  // Where nvcc is a script, the first word is its interpreter.
  if (std::ranges::none_of(words, asksForCubin) || fileNameOf(words.front()) != "nvcc")
    return;
  auto** changed = static_cast<const char**>(__builtin_alloca((words.size() + 3) * sizeof(char*)));
  const char** end = std::ranges::replace_copy_if(words, changed, asksForCubin, "-fatbin").out;
  const auto namesOutput = [](std::string_view word) {
    return word == "-o" || word.starts_with("-o=") || word.starts_with("--output-file");
  };
  const auto source =
      std::ranges::find_if(words, [](std::string_view word) { return word.ends_with(".cu"); });
  system::bare::Path output;
  if (std::ranges::none_of(words, namesOutput)) {
    if (source == words.end())
      return;
    const std::string_view name = fileNameOf(*source);
    std::snprintf(output.data(), output.size(), "%.*sbin", int(name.size()), name.data());
    *end++ = "-o";
    *end++ = output.data();
  }
  *end = nullptr;
  system::bare::restart(changed, variables);
}

} // namespace cudaway::launcher
