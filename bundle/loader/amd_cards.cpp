#include "amd_cards.h"

#include "contents.h"
#include "system/gpu_survey.h"

#include <stdexcept>

namespace cudaway::bundle {
namespace {

std::optional<system::GpuSurvey> survey() {
#ifdef CUDAWAY_SURVEYS_GPUS
  system::GpuSurvey found = system::surveyAmdGpus(variable("CUDAWAY_LLAMA_ROOT").value_or("/"));
  if (!found.isWsl)
    return found;
#endif
  return std::nullopt;
}

} // namespace

void requireAmdGpu() {
  const std::optional<system::GpuSurvey> gpus = survey();
  if (!gpus)
    return;
  if (gpus->processors.empty())
    throw std::runtime_error(
        gpus->cards == 0 ? "this machine has no AMD GPU"
                         : "the kernel's compute driver lists no AMD GPU; see cudaway doctor");
  const system::DeviceNode& driver = gpus->nodes.front();
  if (driver.state == system::DeviceNode::State::Denied)
    throw std::runtime_error("this user may not open " + driver.path + "; join the group " +
                             driver.group);
  if (driver.state == system::DeviceNode::State::Absent)
    throw std::runtime_error("there is no " + driver.path + "; see cudaway doctor");
}

void requireHipCode() {
  requireAmdGpu();
  const std::optional<system::GpuSurvey> gpus = survey();
  const auto& built = contents().hipTargets;
  // With an override, HIP takes the card for another.
  if (!gpus || !built || variable("HSA_OVERRIDE_GFX_VERSION"))
    return;
  std::string reasons;
  for (const std::string& processor : gpus->processors) {
    if (built->contains(processor) && contents().rocblasTargets.contains(processor))
      return;
    reasons += reasons.empty() ? "" : "; ";
    reasons += built->contains(processor) ? "the bundle's rocBLAS has no code for "
                                          : "the bundle was not built for ";
    reasons += processor;
  }
  throw std::runtime_error(reasons);
}

} // namespace cudaway::bundle
