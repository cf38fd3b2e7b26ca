#include "system/launch.h"

#include "support/error.h"
#include "system/installation.h"

#include <cstdlib>
#include <sstream>

namespace cudaway::system {
namespace {

/// Triton links its launchers with libcuda.so.1, and asks ldconfig for it unless it is told where.
/// conda's has no ptxas of its own, and that of its environment lies beside Python.
void prepareForTriton(const std::filesystem::path& program, const std::filesystem::path& parts) {
  if (std::getenv("TRITON_LIBCUDA_PATH") == nullptr)
    setVariable("TRITON_LIBCUDA_PATH", parts);
  std::error_code ignored;
  const char* searched = std::getenv("PATH");
  if (program.has_parent_path() && searched != nullptr &&
      exists(program.parent_path() / "ptxas", ignored))
    setVariable("PATH", fmt::format("{}:{}", searched, absolute(program.parent_path()).string()));
}

} // namespace

/// Keeps the user's own audit libraries, and replaces the launcher of an outer `cudaway run`.
std::error_code becomeLaunched(CommandLine command) {
  const std::filesystem::path launcher = installedPart("libcudaway-launcher.so");
  std::string list = launcher;
  if (!std::filesystem::exists(launcher))
    fail(Status::FileNotFound, "{} is missing; install CUDAway again", list);
  if (list.find(':') != std::string::npos)
    fail(Status::InvalidValue, "the loader cannot take a path with a colon; move CUDAway from {}",
         list);

  const char* inherited = std::getenv("LD_AUDIT");
  std::istringstream others(inherited != nullptr ? inherited : "");
  for (std::string other; std::getline(others, other, ':');)
    if (!other.empty() && std::filesystem::path(other).filename() != launcher.filename())
      list += ":" + other;
  setVariable("LD_AUDIT", list);
  prepareForTriton(command.front(), launcher.parent_path());
  return become(std::move(command));
}

} // namespace cudaway::system
