// A private copy lives in a namespace of the loader, with a C library of its own: see dlmopen(3).
#include "support/error.h"
#include "system/library.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>
#include <vector>

namespace cudaway::system {
namespace {

/// The program's environment behind `settings`, since the first entry with a name counts.
char** environmentWith(std::span<const char* const> settings) {
  auto& entries = *new std::vector<char*>;
  for (const char* setting : settings)
    entries.push_back(strdup(setting));
  for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry)
    entries.push_back(strdup(*entry));
  entries.push_back(nullptr);
  return entries.data();
}

/// At exit, the loader takes the number of destructors from the library's dynamic section.
void forgetDestructors(void* handle) {
  link_map* object = nullptr;
  if (dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void*>(&object)) != 0)
    fail(Status::FileNotFound, "{}", dlerror());
  const auto pageBytes = static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE));
  for (ElfW(Dyn)* entry = object->l_ld; entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag != DT_FINI_ARRAYSZ)
      continue;
    auto* size = reinterpret_cast<std::byte*>(&entry->d_un);
    if (mprotect(size - reinterpret_cast<std::uintptr_t>(size) % pageBytes, pageBytes,
                 PROT_READ | PROT_WRITE) != 0)
      fail(Status::FileNotFound, "{} cannot be kept whole while the process exits", object->l_name);
    entry->d_un.d_val = 0;
  }
}

} // namespace

Library Library::openPrivateCopy(const std::string& name, std::span<const char* const> settings,
                                 const std::string& standIn) {
  Library standard(dlmopen(LM_ID_NEWLM, LIBC_SO, RTLD_NOW));
  Lmid_t space = 0;
  if (standard.handle_ == nullptr || dlinfo(standard.handle_.get(), RTLD_DI_LMID, &space) != 0)
    fail(Status::FileNotFound, "{}", dlerror());
  *static_cast<char***>(standard.find("environ")) = environmentWith(settings);

  const auto load = [&](const std::string& file) {
    Library loaded(dlmopen(space, file.c_str(), RTLD_NOW));
    if (loaded.handle_ == nullptr)
      fail(Status::FileNotFound, "{}", dlerror());
    return loaded;
  };
  // A library that needs it keeps it loaded.
  const Library first = standIn.empty() ? Library(nullptr) : load(standIn);
  Library library = load(name);
  forgetDestructors(library.handle_.get());
  standard.keepLoaded();
  library.keepLoaded();
  return library;
}

} // namespace cudaway::system
