#include "system/linux/amd_sysfs.h"

#include "system/linux/kernel_files.h"

#include <algorithm>
#include <sstream>

namespace cudaway::system {
namespace {

using std::filesystem::path;

/// Node 10 comes after node 9.
std::vector<path> entriesOf(const path& folder, bool (*counts)(const path&)) {
  std::error_code missing;
  std::vector<path> entries;
  std::copy_if(std::filesystem::directory_iterator(folder, missing), {},
               std::back_inserter(entries), counts);
  std::ranges::sort(entries, {},
                    [](const path& entry) { return std::pair(entry.native().size(), entry); });
  return entries;
}

} // namespace

std::vector<path> amdPciDevices(const path& root) {
  return entriesOf(root / "sys/bus/pci/devices", [](const path& device) {
    const std::string kind = readField(device / "class").value_or("");
    const bool isDisplayOrAccelerator = kind.starts_with("0x03") || kind.starts_with("0x12");
    return isDisplayOrAccelerator && readField(device / "vendor") == "0x1002";
  });
}

std::vector<path> gpuNodes(const path& root) {
  // The CPU is a node too.
  return entriesOf(root / "sys/class/kfd/kfd/topology/nodes", [](const path& node) {
    return readNumber(node / "properties", "simd_count") > 0U || !processorOfNode(node).empty();
  });
}

std::string processorOfNode(const path& node) {
  // 90010 is gfx90a.
  const auto version = readNumber(node / "properties", "gfx_target_version").value_or(0);
  if (version == 0)
    return "";
  std::ostringstream name;
  name << "gfx" << version / 10000 << std::hex << version / 100 % 100 << version % 100;
  return name.str();
}

} // namespace cudaway::system
