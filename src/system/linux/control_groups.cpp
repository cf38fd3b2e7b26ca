#include "system/linux/control_groups.h"

#include "support/log.h"

#include <fstream>

namespace cudaway::system {

std::vector<std::filesystem::path> controlGroups(std::string_view controller,
                                                 const std::filesystem::path& root) {
  std::vector<std::filesystem::path> folders;
  std::ifstream stream(root / "proc/self/cgroup");
  // A line is "id:controllers:path". Version 2 has one tree, and names no controllers.
  for (std::string id, names, group; std::getline(stream, id, ':') &&
                                     std::getline(stream, names, ':') &&
                                     std::getline(stream, group);) {
    if (!names.empty() && !namesTopic(names, controller))
      continue;
    folders.push_back(root / "sys/fs/cgroup" / names);
    for (const auto& part : std::filesystem::path(group).relative_path())
      folders.push_back(folders.back() / part);
  }
  return folders;
}

} // namespace cudaway::system
