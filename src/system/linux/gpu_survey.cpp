#include "system/gpu_survey.h"

#include "system/linux/amd_sysfs.h"
#include "system/linux/kernel_files.h"

#include <array>
#include <cstdlib>
#include <fstream>
#include <grp.h>
#include <sstream>
#include <sys/stat.h>
#include <unistd.h>

namespace cudaway::system {
namespace {

using std::filesystem::path;

/// Another machine numbers its groups in its own way.
std::string groupName(const path& root, gid_t id) {
  std::ifstream list(root / "etc/group");
  // A line is "name:password:id:members".
  for (std::string line; std::getline(list, line);)
    if (line.find(':' + std::to_string(id) + ':') != std::string::npos)
      return line.substr(0, line.find(':'));
  group entry{};
  group* found = nullptr;
  std::array<char, 16384> text;
  if (root == "/" || !list.is_open())
    getgrgid_r(id, &entry, text.data(), text.size(), &found);
  return found != nullptr ? found->gr_name : std::to_string(id);
}

DeviceNode inspectNode(const path& root, const std::string& name) {
  DeviceNode node{.path = "/" + name};
  struct stat file{};
  if (stat((root / name).c_str(), &file) != 0)
    return node;
  const auto allows = [&](mode_t bits) { return (file.st_mode & bits) == bits; };
  const bool isRoot = geteuid() == 0;
  const bool admitsAll = allows(S_IROTH | S_IWOTH);
  // Root may open any file of a copy, which says nothing of the original.
  const bool isUsable = isRoot && root != "/"
                            ? admitsAll || (file.st_uid == 0 && allows(S_IRUSR | S_IWUSR))
                            : eaccess((root / name).c_str(), R_OK | W_OK) == 0;
  node.state = isUsable ? DeviceNode::State::Usable : DeviceNode::State::Denied;
  node.group = groupName(root, file.st_gid);
  node.groupId = file.st_gid;
  node.admitsGroup = allows(S_IRGRP | S_IWGRP);
  node.isOpenedAsRoot = isUsable && isRoot && !admitsAll;
  return node;
}

} // namespace

GpuSurvey surveyAmdGpus(const path& root) {
  GpuSurvey survey{.nodes = {inspectNode(root, "dev/kfd")},
                   .cards = static_cast<std::uint32_t>(amdPciDevices(root).size())};
  for (const path& node : gpuNodes(root)) {
    if (std::string processor = processorOfNode(node); !processor.empty())
      survey.processors.push_back(std::move(processor));
    if (const auto minor = readNumber(node / "properties", "drm_render_minor"))
      survey.nodes.push_back(inspectNode(root, "dev/dri/renderD" + std::to_string(*minor)));
  }
  std::error_code ignored;
  survey.isWsl = survey.processors.empty() && exists(root / "dev/dxg", ignored);
  survey.isContainer =
      exists(root / ".dockerenv", ignored) || exists(root / "run/.containerenv", ignored);
  return survey;
}

std::vector<path> nvidiaDriverPaths() {
  const char* searched = std::getenv("LD_LIBRARY_PATH");
  std::istringstream folders(std::string(searched == nullptr ? "" : searched) +
                             ":/usr/lib/wsl/lib:/usr/local/nvidia/lib64:/usr/lib/x86_64-linux-gnu"
                             ":/usr/lib64:/usr/lib:/run/opengl-driver/lib");
  std::vector<path> paths;
  for (std::string folder; std::getline(folders, folder, ':');)
    if (!folder.empty())
      paths.push_back(path(folder) / "libcuda.so.1");
  return paths;
}

std::vector<std::string> hipLibraryNames() {
  const char* chosen = std::getenv("ROCM_PATH");
  const path rocm = chosen != nullptr && *chosen != '\0' ? chosen : "/opt/rocm";
  std::vector<std::string> names;
  for (const char* name : {"libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5"}) {
    std::error_code missing;
    const path installed = rocm / "lib" / name;
    names.push_back(std::filesystem::exists(installed, missing) ? installed.string() : name);
  }
  return names;
}

} // namespace cudaway::system
