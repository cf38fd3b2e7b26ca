#include "system/installation.h"

#include <dlfcn.h>
#include <link.h>
#include <span>

namespace cudaway::system {
namespace {

std::filesystem::path findOwnFolder() {
  Dl_info symbol{};
  link_map* object = nullptr;
  dladdr1(reinterpret_cast<void*>(&findOwnFolder), &symbol, reinterpret_cast<void**>(&object),
          RTLD_DL_LINKMAP);
  const bool isLibrary = object != nullptr && object->l_name[0] != '\0';
  std::error_code ignored;
  return std::filesystem::canonical(isLibrary ? object->l_name : "/proc/self/exe", ignored)
      .parent_path();
}

const std::filesystem::path& ownFolder() {
  // Never destroyed, since a program may launch a kernel from its own exit handlers.
  static const auto* const folder = new std::filesystem::path(findOwnFolder());
  return *folder;
}

/// The loader may know this library by a relative path, which a later chdir would break.
[[gnu::constructor]] void rememberOwnFolder() {
  ownFolder();
}

} // namespace

std::filesystem::path installedPart(const std::filesystem::path& name) {
  const std::filesystem::path& folder = ownFolder();
  std::error_code ignored;
  // From lib, from bin, from a test's folder in the build tree, and from a part's own folder.
  for (const std::filesystem::path& parts :
       {folder / "cudaway", folder.parent_path() / "lib/cudaway",
        folder.parent_path().parent_path() / "lib/cudaway",
        folder.parent_path().parent_path() / "cudaway"})
    if (std::filesystem::is_directory(parts, ignored))
      return parts / name;
  return folder.parent_path() / "lib/cudaway" / name;
}

std::filesystem::path libraryHolding(const void* address) {
  struct Search {
    std::uintptr_t address;
    const char* path;
  } search = {reinterpret_cast<std::uintptr_t>(address), ""};
  // Unlike dladdr, this does not wait for a library's constructor, which may be waiting for us.
  dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t, void* data) {
        Search& search = *static_cast<Search*>(data);
        for (const ElfW(Phdr) & segment : std::span(object->dlpi_phdr, object->dlpi_phnum))
          if (segment.p_type == PT_LOAD &&
              search.address - object->dlpi_addr - segment.p_vaddr < segment.p_memsz)
            search.path = object->dlpi_name;
        return 0;
      },
      &search);
  return search.path;
}

} // namespace cudaway::system
