#include "host.h"

#include <array>
#include <cstdio>
#include <stdexcept>
#include <system_error>
#include <windows.h>

namespace cudaway::bundle {
namespace {

using Clock = std::chrono::steady_clock;

std::string lastError() {
  const DWORD cause = GetLastError();
  if (cause == ERROR_MOD_NOT_FOUND)
    return "it or a DLL that it needs is missing, such as the GPU driver's";
  return std::system_category().message(static_cast<int>(cause));
}

/// Appends what the pipe holds now.
void drain(HANDLE input, std::string& text) {
  std::array<char, 4096> bytes{};
  for (DWORD count = 0; PeekNamedPipe(input, nullptr, 0, nullptr, &count, nullptr) && count > 0 &&
                        ReadFile(input, bytes.data(), bytes.size(), &count, nullptr);)
    text.append(bytes.data(), count);
}

std::string describeStatus(DWORD status) {
  constexpr DWORD firstException = 0x80000000;
  if (status < firstException)
    return status == 0 ? "" : "ended with status " + std::to_string(status);
  std::array<char, 40> text{};
  std::snprintf(text.data(), text.size(), "crashed (exception 0x%lX)", status);
  return text.data();
}

} // namespace

std::optional<std::string> variable(const char* name) {
  const wchar_t* value = _wgetenv(pathOf(name).c_str());
  return value == nullptr || *value == L'\0' ? std::nullopt : std::optional(textOf(value));
}

void setVariable(const char* name, const char* value) {
  _putenv_s(name, value);
}

Path ownFolder() {
  HMODULE module = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS |
                         GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                     reinterpret_cast<const wchar_t*>(&ownFolder), &module);
  std::wstring file(1 << 15, L'\0');
  file.resize(GetModuleFileNameW(module, file.data(), static_cast<DWORD>(file.size())));
  return Path(file).parent_path();
}

void* openLibrary(const Path& file) {
  HMODULE library = LoadLibraryExW(file.c_str(), nullptr,
                                   LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_SYSTEM32);
  if (library == nullptr) {
    const std::string cause = lastError();
    throw std::runtime_error(textOf(file.filename()) + " does not load: " + cause);
  }
  return library;
}

void closeLibrary(void* library) {
  FreeLibrary(static_cast<HMODULE>(library));
}

void* findSymbol(void* library, const char* name) {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(library), name));
}

/// ggml may read a path in the local code page, and Windows knows an open DLL by its name.
std::string nameOfOpenLibrary(const Path& file) {
  return textOf(file.filename());
}

Ending runChild(const Path& program, const std::vector<std::string>& words,
                std::chrono::seconds patience) {
  std::wstring line = L'"' + program.wstring() + L'"';
  for (const std::string& word : words)
    line += L' ' + pathOf(word).wstring();
  HANDLE input = nullptr;
  STARTUPINFOW start{};
  if (!CreatePipe(&input, &start.hStdOutput, nullptr, 0))
    throw std::runtime_error("cannot make a pipe: " + lastError());
  SetHandleInformation(start.hStdOutput, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  start.cb = sizeof start;
  start.dwFlags = STARTF_USESTDHANDLES;
  start.hStdError = start.hStdOutput;
  PROCESS_INFORMATION child{};
  const bool hasStarted = CreateProcessW(program.c_str(), line.data(), nullptr, nullptr, TRUE,
                                         CREATE_NO_WINDOW, nullptr, nullptr, &start, &child);
  const std::string cause = hasStarted ? "" : lastError();
  CloseHandle(start.hStdOutput);
  if (!hasStarted) {
    CloseHandle(input);
    throw std::runtime_error("cannot start " + textOf(program) + ": " + cause);
  }

  Ending ending;
  bool hasEnded = false;
  for (const auto deadline = Clock::now() + patience; !hasEnded && Clock::now() < deadline;) {
    hasEnded = WaitForSingleObject(child.hProcess, 10) == WAIT_OBJECT_0;
    drain(input, ending.output);
  }
  if (DWORD status = 0; hasEnded && GetExitCodeProcess(child.hProcess, &status)) {
    ending.fault = describeStatus(status);
  } else {
    TerminateProcess(child.hProcess, 1);
    ending.fault = "gave no answer in " + std::to_string(patience.count()) + " s";
  }
  for (HANDLE handle : {input, child.hThread, child.hProcess})
    CloseHandle(handle);
  return ending;
}

void crashQuietly() {
  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
}

} // namespace cudaway::bundle
