#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace cudaway::system {

/// The folders of this process's control group and its ancestors, all of whose limits apply.
std::vector<std::filesystem::path> controlGroups(std::string_view controller,
                                                 const std::filesystem::path& root = "/");

} // namespace cudaway::system
