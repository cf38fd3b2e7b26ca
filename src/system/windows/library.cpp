#include "system/library.h"

#include "support/error.h"
#include "system/files.h"
#include "system/scoped_variable.h"
#include "system/windows/win32.h"

#include <atomic>
#include <chrono>
#include <list>

namespace cudaway::system {
namespace {

namespace fs = std::filesystem;

/// What a library in a named folder needs is looked for there first. No failure opens a dialog.
HMODULE load(const fs::path& name, DWORD& cause) {
  DWORD errorMode = 0;
  SetThreadErrorMode(SEM_FAILCRITICALERRORS, &errorMode);
  HMODULE module = name.has_parent_path()
                       ? LoadLibraryExW(fs::absolute(name).make_preferred().c_str(), nullptr,
                                        LOAD_WITH_ALTERED_SEARCH_PATH)
                       : LoadLibraryW(name.c_str());
  cause = GetLastError();
  SetThreadErrorMode(errorMode, nullptr);
  return module;
}

/// Windows loads code from files only, and keeps those while they are loaded. So they gather in a
/// folder, from which each process removes what earlier ones left.
fs::path prepareCodeFolder() {
  fs::path folder = fs::temp_directory_path() / "cudaway-code";
  fs::create_directory(folder);
  const auto stale = fs::file_time_type::clock::now() - std::chrono::minutes(1);
  std::error_code inUse;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder))
    if (entry.last_write_time(inUse) < stale)
      DeleteFileW(entry.path().c_str());
  return folder;
}

} // namespace

Library Library::open(const std::string& name) {
  const fs::path path(name);
  DWORD cause = 0;
  if (HMODULE module = load(path, cause))
    return Library(module);
  if (cause != ERROR_MOD_NOT_FOUND)
    fail(Status::FileNotFound, "{}: {}", name, describeError(cause));
  const bool exists = SearchPathW(nullptr, path.c_str(), nullptr, 0, nullptr, nullptr) != 0;
  fail(Status::FileNotFound, "{}: {}", name,
       exists ? "a DLL that it needs is missing" : "No such DLL");
}

/// Windows tells libraries apart by their paths, and ends all other threads before it unloads any.
Library Library::openPrivateCopy(const std::string& name, std::span<const char* const> settings,
                                 const std::string& /*standIn*/) {
  constexpr std::uint64_t mostBytes = std::uint64_t{1} << 30;
  constexpr DWORD mostLetters = 32768;
  std::wstring path(mostLetters, L'\0');
  path.resize(
      SearchPathW(nullptr, fs::path(name).c_str(), nullptr, mostLetters, path.data(), nullptr));
  if (path.empty())
    fail(Status::FileNotFound, "{}: No such DLL", name);
  std::list<std::string> names;
  std::list<ScopedVariable> variables;
  for (const std::string_view setting : settings) {
    const std::size_t sign = setting.find('=');
    variables.emplace_back(names.emplace_back(setting.substr(0, sign)).c_str(),
                           std::string(setting.substr(sign + 1)));
  }
  Library library = fromBytes(readFile(path, mostBytes));
  library.keepLoaded();
  return library;
}

Library Library::fromBytes(std::string_view bytes) {
  static const auto& folder = *new fs::path(prepareCodeFolder());
  static std::atomic<std::uint64_t> serial = 0;
  const fs::path file = folder / fmt::format("{}-{}.dll", GetCurrentProcessId(), ++serial);
  replaceFile(file, bytes);
  DWORD cause = 0;
  if (HMODULE module = load(file, cause))
    return Library(module);
  fail(Status::InvalidImage, "cannot load compiled code: {}", describeError(cause));
}

void* Library::find(const char* symbol) const {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle_.get()), symbol));
}

void Library::Closer::operator()(void* handle) const {
  if (unloads)
    FreeLibrary(static_cast<HMODULE>(handle));
}

} // namespace cudaway::system
