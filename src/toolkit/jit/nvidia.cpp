#include "toolkit/jit/nvidia.h"

#include "inspect/walk.h"
#include "support/error.h"
#include "system/installation.h"
#include "system/library_search.h"

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <vector>

namespace cudaway::toolkit {
namespace {

namespace fs = std::filesystem;

bool isAllowed() {
  const char* value = std::getenv("CUDAWAY_NVRTC");
  const std::string_view choice = value != nullptr && *value != '\0' ? value : "auto";
  if (choice != "auto" && choice != "own")
    fail(Status::InvalidValue, "CUDAWAY_NVRTC is '{}', which is neither auto nor own", choice);
  return choice == "auto" && system::isLaunched();
}

/// The file that the loader would have taken, or no path if that is ours.
fs::path findFile() {
  const std::vector<fs::path> usual = inspect::systemLibraryFolders();
  std::vector<fs::path> folders = system::searchedLibraryFolders();
  std::error_code ignored;
  // Each library's list ends with the system's folders, which must not hide the next one's own.
  std::erase_if(folders, [&](const fs::path& folder) {
    return folder.string().starts_with("/lib") ||
           (folder.string().starts_with("/usr/lib") && std::ranges::count(usual, folder) != 0);
  });
  folders.insert(folders.end(), usual.begin(), usual.end());

  const std::string name = fmt::format("libnvrtc.so.{}", CUDAWAY_MAJOR_VERSION);
  for (const fs::path& folder : folders) {
    const fs::path file = fs::canonical(folder / name, ignored);
    if (!file.empty())
      return exists(file.parent_path() / "libcudaway-launcher.so") ? fs::path() : file;
  }
  return {};
}

} // namespace

NvidiaCompiler::NvidiaCompiler(const fs::path& file) : library_(system::Library::open(file)) {
  // It opens this part by name, and the program's RPATH no longer leads there.
  int major = 0;
  int minor = 0;
  NVIDIAS(*this, nvrtcVersion, &major, &minor);
  const fs::path part =
      file.parent_path() / fmt::format("libnvrtc-builtins.so.{}.{}", major, minor);
  if (exists(part))
    system::Library::open(part).keepLoaded();
}

const NvidiaCompiler* NvidiaCompiler::find() {
  // Never destroyed, since other threads may compile during exit.
  static const NvidiaCompiler* const found = []() -> const NvidiaCompiler* {
    const fs::path file = isAllowed() ? findFile() : fs::path();
    return file.empty() ? nullptr : new NvidiaCompiler(file);
  }();
  return found;
}

/// The launcher takes the requests for machine code and LTO-IR out of `options`.
nvrtcResult NvidiaCompiler::compile(Program& program, Options options) const {
  std::vector<const char*> names;
  std::vector<const char*> texts;
  for (const auto& [name, text] : program.headers) {
    names.push_back(name.c_str());
    texts.push_back(text.c_str());
  }
  nvrtcProgram handle = nullptr;
  if (const nvrtcResult result =
          NVIDIAS(*this, nvrtcCreateProgram, &handle, program.source.c_str(), program.name.c_str(),
                  static_cast<int>(names.size()), texts.data(), names.data()))
    return result;
  const auto destroy = [&](nvrtcProgram it) { NVIDIAS(*this, nvrtcDestroyProgram, &it); };
  const std::unique_ptr<_nvrtcProgram, decltype(destroy)> owner(handle, destroy);
  const auto textOf = [&](const char* getSize, const char* get) {
    std::size_t bytes = 0;
    call(nvrtcGetPTXSize, getSize, handle, &bytes);
    std::vector<char> text(bytes + 1);
    call(nvrtcGetPTX, get, handle, text.data());
    return std::string(text.data());
  };

  for (const auto& [expression, symbol] : program.symbols)
    NVIDIAS(*this, nvrtcAddNameExpression, handle, expression.c_str());
  const nvrtcResult result =
      NVIDIAS(*this, nvrtcCompileProgram, handle, static_cast<int>(options.size()), options.data());
  program.log = textOf("nvrtcGetProgramLogSize", "nvrtcGetProgramLog");
  if (result != NVRTC_SUCCESS)
    return result;
  program.ptx = textOf("nvrtcGetPTXSize", "nvrtcGetPTX");
  for (auto& [expression, symbol] : program.symbols) {
    const char* lowered = "";
    NVIDIAS(*this, nvrtcGetLoweredName, handle, expression.c_str(), &lowered);
    symbol = lowered;
  }
  return result;
}

} // namespace cudaway::toolkit
