#include "system/bare.h"

#include <climits>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace cudaway::system::bare {

std::string_view mapFile(const char* path) {
  const int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0)
    return {};
  struct stat status = {};
  void* bytes = MAP_FAILED;
  if (fstat(file, &status) == 0)
    bytes = mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
  close(file);
  if (bytes == MAP_FAILED)
    return {};
  return {static_cast<const char*>(bytes), std::size_t(status.st_size)};
}

void unmapFile(std::string_view bytes) {
  if (!bytes.empty())
    munmap(const_cast<char*>(bytes.data()), bytes.size());
}

bool isReadable(const char* path) {
  return access(path, R_OK) == 0;
}

bool resolve(const char* path, Path& resolved) {
  static_assert(sizeof resolved >= PATH_MAX);
  return realpath(path, resolved.data()) != nullptr;
}

const char* startedPath() {
  return reinterpret_cast<const char*>(getauxval(AT_EXECFN));
}

const char* pathOfLibraryAt(const void* address) {
  Dl_info library = {};
  return dladdr(address, &library) != 0 ? library.dli_fname : "";
}

bool protect(std::uintptr_t address, std::size_t size, Access access) {
  const std::uintptr_t skipped = address % sysconf(_SC_PAGESIZE);
  const int flags = PROT_READ | (access.write ? PROT_WRITE : 0) | (access.execute ? PROT_EXEC : 0);
  return mprotect(reinterpret_cast<void*>(address - skipped), size + skipped, flags) == 0;
}

void* loadIntoProgram(const char* path) {
  void* library = dlmopen(LM_ID_BASE, path, RTLD_NOW | RTLD_NODELETE);
  if (library == nullptr)
    report("%s", dlerror());
  return library;
}

void* findSymbol(void* library, const char* name) {
  return dlsym(library, name);
}

void report(const char* format, ...) {
  std::array<char, 8192> text;
  va_list values;
  va_start(values, format);
  std::vsnprintf(text.data(), text.size(), format, values);
  va_end(values);
  dprintf(STDERR_FILENO, "cudaway: %s\n", text.data());
}

void restart(const char* const* words, const char* const* variables) {
  execve(startedPath(), const_cast<char* const*>(words), const_cast<char* const*>(variables));
}

void exitNow(int status) {
  _exit(status);
}

} // namespace cudaway::system::bare
