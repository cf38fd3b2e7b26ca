// The hooks that the dynamic loader calls in a library named by LD_AUDIT: see rtld-audit(7).
// They run under the loader's lock, in a namespace of their own, in every process of the program.
#include "launcher/compilers.h"
#include "launcher/library_names.h"
#include "launcher/redirect.h"
#include "launcher/static_runtime.h"
#include "system/bare.h"

#include <algorithm>
#include <cstdio>
#include <link.h>

namespace cudaway::launcher {
namespace bare = system::bare;
namespace {

struct Replacement {
  StaticRuntime runtime;
  const char* soname;
  Shim shim;
};

constinit Replacement replacements[] = {{StaticRuntime::Cuda11, "libcudart.so.11.0", {}},
                                        {StaticRuntime::Cuda12, "libcudart.so.12", {}},
                                        {StaticRuntime::Cuda13, "libcudart.so.13", {}}};

constinit bool hasNvidiasNvrtc = false;

/// Our libraries lie beside the launcher's own.
Path ourLibrary(const char* soname) {
  const std::string_view launcher = bare::pathOfLibraryAt(replacements);
  Path path;
  std::snprintf(path.data(), path.size(), "%.*s%s",
                int(launcher.size() - fileNameOf(launcher).size()), launcher.data(), soname);
  return path;
}

const char* nameOf(const link_map& object) {
  return object.l_name[0] != '\0' ? object.l_name : bare::startedPath();
}

/// The file that `object` was mapped from, or no bytes.
std::string_view mapFileOf(const link_map& object) {
  const auto isObjectsDynamicSegment = [&](const Elf64_Phdr& segment) {
    return segment.p_type == PT_DYNAMIC &&
           object.l_addr + segment.p_vaddr == reinterpret_cast<std::uintptr_t>(object.l_ld);
  };
  // The first is the loader itself after `ld.so PROGRAM`, and the second may be a script.
  for (const char* path :
       {object.l_name[0] != '\0' ? object.l_name : "/proc/self/exe", nameOf(object)}) {
    const std::string_view bytes = bare::mapFile(path);
    if (std::ranges::any_of(ElfFile(bytes).segments(), isObjectsDynamicSegment))
      return bytes;
    bare::unmapFile(bytes);
  }
  return {};
}

constexpr const char* strippedAdvice =
    "its symbols are stripped; rebuild it with `-cudart shared`, or do not strip it";

void reportObstacle(const link_map& object, const char* obstacle) {
  bare::report("cannot replace the CUDA runtime that is linked into %s: %s", nameOf(object),
               obstacle);
}

/// Many libraries never use their runtime, so a stripped one is reported when it opens the driver.
void reportIfStripped(const link_map& library) {
  const std::string_view bytes = mapFileOf(library);
  if (findStaticRuntime(ElfFile(bytes)) == StaticRuntime::Stripped)
    reportObstacle(library, strippedAdvice);
  bare::unmapFile(bytes);
}

/// A package that looks for a library asks for it many times, by several paths.
bool isNews(const Soname& missing) {
  static constinit std::array<Soname, 16> known{};
  static constinit std::size_t count = 0;
  const auto isSame = [&](const Soname& other) {
    return std::string_view(other.data()) == missing.data();
  };
  if (std::ranges::any_of(known, isSame))
    return false;
  known[count++ % known.size()] = missing;
  return true;
}

const char* replaceLibrary(const char* name, const link_map& asker) {
  // The core opens NVIDIA's real driver for the NVIDIA device.
  std::optional<Soname> soname = nvidiaSoname(name);
  if (!soname || fileNameOf(asker.l_name).starts_with("libcudaway.so"))
    return name;
  if (std::string_view(soname->data()) == "libcuda.so.1")
    reportIfStripped(asker);
  // A package that opens its own NVRTC by path has sources that were written for just that one.
  if (isNvrtc(name) && (hasNvidiasNvrtc || (name[0] == '/' && bare::isReadable(name))))
    return name;
  // A toolkit's name without a version is a link to one with.
  static Path path;
  if (name[0] == '/' && std::string_view(name).ends_with(".so") && bare::resolve(name, path))
    soname = nvidiaSoname(path.data()).value_or(*soname);

  path = ourLibrary(soname->data());
  if (isNvrtc(name) && !bare::isReadable(path.data()))
    return name; // CUDA 11's, say, which needs no GPU either.
  if (!bare::isReadable(path.data()) && isNews(*soname))
    bare::report("%s needs NVIDIA's %s, for which CUDAway has no replacement", nameOf(asker),
                 soname->data());
  return path.data();
}

/// Returns why the object's CUDA calls cannot work, or null.
const char* replaceStaticRuntime(const LoadedObject& object) {
  const StaticRuntime runtime = findStaticRuntime(object.file);
  if (runtime == StaticRuntime::None)
    return nullptr;
  if (runtime == StaticRuntime::Stripped)
    return strippedAdvice;
  if (runtime == StaticRuntime::TooOld)
    return "it is older than CUDA 11; rebuild it with a newer toolkit or with `cudaway cc`";

  auto& [version, soname, shim] = *std::ranges::find(replacements, runtime, &Replacement::runtime);
  if (!shim.open(ourLibrary(soname)))
    return "CUDAway's own libcudart cannot be read; install CUDAway again";
  if (!redirectRuntime(object, shim))
    return "its code cannot be changed in memory; rebuild it with `-cudart shared`";
  return nullptr;
}

void prepare(const link_map& object) {
  const std::string_view bytes = mapFileOf(object);
  const LoadedObject loaded = {ElfFile(bytes), object.l_addr};
  restoreSonames(loaded);
  const char* obstacle = replaceStaticRuntime(loaded);
  bare::unmapFile(bytes);
  const bool isProgram = object.l_name[0] == '\0';
  if (obstacle == nullptr || (obstacle == strippedAdvice && !isProgram))
    return;
  reportObstacle(object, obstacle);
  constexpr int cannotRun = 126;
  if (isProgram)
    bare::exitNow(cannotRun);
}

/// Whether the loader is to tell us of each function that a program takes from `object`.
bool watches(const link_map& object) {
  const bool isOurs = std::string_view(object.l_name).starts_with(ourLibrary("").data());
  hasNvidiasNvrtc = hasNvidiasNvrtc || (isNvrtc(object.l_name) && !isOurs);
  return isNvidiaCompiler(object.l_name) && !isOurs;
}

/// The loader gives a library's constructors what main will get.
[[gnu::constructor]] void start(int count, const char* const* words, const char* const* variables) {
  adaptNvcc({words, std::size_t(count)}, variables);
}

} // namespace
} // namespace cudaway::launcher

#pragma GCC visibility push(default)

unsigned la_version(unsigned version) {
  return std::min<unsigned>(version, LAV_CURRENT);
}

/// The first search, for the name as it was asked for, comes before RPATH and every other rule.
char* la_objsearch(const char* name, std::uintptr_t* cookie, unsigned flag) {
  if (flag == LA_SER_ORIG)
    name = cudaway::launcher::replaceLibrary(name, *reinterpret_cast<const link_map*>(*cookie));
  return const_cast<char*>(name);
}

unsigned la_objopen(link_map* map, Lmid_t /*lmid*/, std::uintptr_t* /*cookie*/) {
  cudaway::launcher::prepare(*map);
  return cudaway::launcher::watches(*map) ? LA_FLG_BINDTO : 0;
}

std::uintptr_t la_symbind64(Elf64_Sym* symbol, unsigned /*index*/, std::uintptr_t* /*asker*/,
                            std::uintptr_t* owner, unsigned* /*flags*/, const char* name) {
  return reinterpret_cast<std::uintptr_t>(
      cudaway::launcher::adaptCompilerFunction(reinterpret_cast<const link_map*>(*owner)->l_name,
                                               name, reinterpret_cast<void*>(symbol->st_value)));
}

#pragma GCC visibility pop
