#include "system/processor.h"

#include "system/linux/control_groups.h"
#include "system/linux/kernel_files.h"

#include <algorithm>
#include <array>
#include <sched.h>
#include <sstream>
#include <unistd.h>

namespace cudaway::system {
namespace {

std::optional<std::uint32_t> quotaOf(const std::filesystem::path& group) {
  // Version 2 has both numbers in one file. No limit is "max" there, and -1 in version 1.
  std::istringstream numbers(readField(group / "cpu.max")
                                 .value_or(readField(group / "cpu.cfs_quota_us").value_or("") +
                                           ' ' +
                                           readField(group / "cpu.cfs_period_us").value_or("")));
  std::int64_t quota = 0;
  std::int64_t period = 0;
  if (!(numbers >> quota >> period) || quota <= 0 || period <= 0)
    return std::nullopt;
  return static_cast<std::uint32_t>((quota + period - 1) / period);
}

} // namespace

Processor describeProcessor() {
  const char* const description = "/proc/cpuinfo";
  // The present clock rate changes from one moment to the next, so the top rate comes first.
  auto kilohertz = readNumber("/sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq");
  if (!kilohertz)
    kilohertz = readNumber(description, "cpu MHz").value_or(1000) * 1000;
  return {.name = readField(description, "model name").value_or("x86-64 processor"),
          .clockKilohertz = static_cast<std::uint32_t>(*kilohertz),
          .cacheBytes = static_cast<std::uint32_t>(
              std::max({sysconf(_SC_LEVEL3_CACHE_SIZE), sysconf(_SC_LEVEL2_CACHE_SIZE), 0L}))};
}

std::optional<std::uint32_t> coreQuota(const std::filesystem::path& root) {
  std::optional<std::uint32_t> least;
  for (const auto& group : controlGroups("cpu", root))
    if (const auto quota = quotaOf(group))
      least = std::min(*quota, least.value_or(*quota));
  return least;
}

std::uint32_t usableCores() {
  std::array<cpu_set_t, 8> mask{}; // Linux supports 8,192 cores, and a set holds 1,024.
  if (sched_getaffinity(0, sizeof mask, mask.data()) != 0)
    return 1;
  const auto cores = static_cast<std::uint32_t>(CPU_COUNT_S(sizeof mask, mask.data()));
  return std::min(cores, coreQuota().value_or(cores));
}

} // namespace cudaway::system
