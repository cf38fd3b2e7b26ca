#include "system/installation.h"

#include "system/windows/win32.h"

namespace cudaway::system {
namespace {

/// The program or DLL that holds this code. From then on it is never unloaded.
HMODULE pinOwnModule() {
  HMODULE module = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                     reinterpret_cast<const wchar_t*>(&pinOwnModule), &module);
  return module;
}

} // namespace

std::filesystem::path installedPart(const std::filesystem::path& name) {
  HMODULE module = pinOwnModule();
  const std::filesystem::path folder = std::filesystem::path(pathOfModule(module)).parent_path();
  // The DLLs stay together, wherever they are copied.
  if (module != GetModuleHandleW(nullptr))
    return folder / name;
  return folder.parent_path() / "lib" / "cudaway" / name;
}

std::filesystem::path libraryHolding(const void* address) {
  HMODULE module = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS |
                         GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                     static_cast<const wchar_t*>(address), &module);
  return module == nullptr ? std::filesystem::path() : std::filesystem::path(pathOfModule(module));
}

} // namespace cudaway::system

/// Programs keep pointers to our functions, and our threads run on, so none of our DLLs may go.
extern "C" BOOL WINAPI DllMain(HINSTANCE /*module*/, DWORD reason, void* /*reserved*/) {
  return reason != DLL_PROCESS_ATTACH || cudaway::system::pinOwnModule() != nullptr;
}
