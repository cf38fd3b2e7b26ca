// Python packages that are installed in a build without PTX.
#include "abi/known_packages.h"
#include "cli/doctor/steps.h"
#include "inspect/walk.h"
#include "support/error.h"
#include "system/mapped_file.h"

#include <cstdlib>

namespace cudaway::cli::doctor {
namespace {

using std::filesystem::path;

/// Those of each Python on the PATH, in its order, and then the user's own.
std::vector<path> prefixesOfPython(const Report& report) {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return std::string_view(value != nullptr ? value : "");
  };
  std::vector<path> prefixes;
  const char separator = path::preferred_separator == '/' ? ':' : ';';
  for (const path& folder : inspect::foldersIn(variable("PATH"), separator))
    prefixes.insert(prefixes.end(), {folder, folder / ".."});
  prefixes.push_back(path(variable("HOME")) / ".local");
  if (report.isCopy())
    for (path& prefix : prefixes)
      prefix = report.root / prefix.relative_path();
  return prefixes;
}

std::vector<path> foldersOfPackages(const Report& report) {
  std::vector<path> folders;
  std::error_code ignored;
  for (const path& prefix : prefixesOfPython(report)) {
    folders.push_back(prefix / "Lib/site-packages");
    for (const path& child : std::filesystem::directory_iterator(prefix / "lib", ignored))
      if (child.filename().string().starts_with("python3"))
        folders.insert(folders.end(), {child / "site-packages", child / "dist-packages"});
  }
  return folders;
}

/// The copy that Python would import, or an empty path.
path installedFileOf(const abi::KnownPackage& package, std::span<const path> folders) {
  std::error_code ignored;
  for (const path& folder : folders)
    for (const std::string_view file : package.files)
      if (std::filesystem::exists(folder / file, ignored))
        return (folder / file).lexically_normal();
  return {};
}

/// A file that cannot be read is not known to.
bool holdsOnlyMachineCode(const path& library) try {
  const system::MappedFile file(library);
  const auto modules = inspect::readBinary(file.bytes()).value_or(inspect::Binary{}).cudaModules;
  const auto hasPtx = [](const inspect::CudaModule& module) {
    return module.ptx(UINT32_MAX).has_value();
  };
  return !modules.empty() && std::ranges::none_of(modules, hasPtx);
} catch (const Error&) {
  return false;
}

} // namespace

void examinePackages(Report& report) {
  const std::vector<path> folders = foldersOfPackages(report);
  for (const abi::KnownPackage& package : abi::knownPackages)
    if (const path file = installedFileOf(package, folders);
        !file.empty() && holdsOnlyMachineCode(file))
      report.findings.push_back(
          {Severity::Warning, "package-without-ptx",
           fmt::format("{} cannot run here: {}", file.string(), package.fault),
           fmt::format("`{}`", package.installation)});
}

} // namespace cudaway::cli::doctor
