#include "system/library_search.h"

#include "system/installation.h"

#include <algorithm>
#include <cstdlib>
#include <dlfcn.h>
#include <link.h>
#include <span>

namespace cudaway::system {
namespace {

namespace fs = std::filesystem;

/// The program's own name is empty.
std::vector<std::string> loadedObjects() {
  std::vector<std::string> names;
  dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t, void* list) {
        static_cast<std::vector<std::string>*>(list)->emplace_back(object->dlpi_name);
        return 0;
      },
      &names);
  return names;
}

void addFoldersOf(void* object, std::vector<fs::path>& folders) {
  Dl_serinfo size{};
  if (dlinfo(object, RTLD_DI_SERINFOSIZE, &size) != 0)
    return;
  std::vector<Dl_serinfo> list(size.dls_size / sizeof size + 1, size);
  if (dlinfo(object, RTLD_DI_SERINFO, list.data()) != 0)
    return;
  for (const Dl_serpath& entry : std::span(&list.front().dls_serpath[0], size.dls_cnt))
    if (std::ranges::find(folders, entry.dls_name) == folders.end())
      folders.emplace_back(entry.dls_name);
}

} // namespace

bool isLaunched() {
  const char* list = std::getenv("LD_AUDIT");
  return list != nullptr &&
         std::string_view(list).find("libcudaway-launcher.so") != std::string_view::npos;
}

std::vector<fs::path> searchedLibraryFolders() {
  const fs::path parts = installedPart("").parent_path();
  std::vector<fs::path> folders;
  for (const fs::path name : loadedObjects()) {
    std::error_code ignored;
    if (name.filename().string().starts_with("libcudaway") ||
        fs::equivalent(name.parent_path(), parts, ignored))
      continue;
    if (void* object = dlopen(name.empty() ? nullptr : name.c_str(), RTLD_LAZY | RTLD_NOLOAD)) {
      addFoldersOf(object, folders);
      dlclose(object);
    }
  }
  return folders;
}

} // namespace cudaway::system
