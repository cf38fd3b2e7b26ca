// The steps of `examine`, in their order. Each adds its part to the report, and its findings.
#pragma once

#include "cli/doctor/report.h"

namespace cudaway::cli::doctor {

using Kind = system::MachineSurvey::Kind;

/// That CUDAway's own parts work.
void examineInstallation(Report& report);
/// Where only HIP knows the GPUs, this also lists them.
void startRuntimes(Report& report);
/// The GPUs and their device files. Returns whether a program can reach one.
bool examineGpus(Report& report);
/// Returns whether one may serve.
bool judgeRuntimes(Report& report, bool isGpuReachable);
void examineOverrides(Report& report);
void examineComponents(Report& report);
void examinePackages(Report& report);
void adviseOnFrameworks(Report& report);

/// The command that installs AMD's build of a Python `package` for this processor, if there is one.
std::string installationOfBuild(const std::string& processor, std::string_view package,
                                std::string_view extras = {});

} // namespace cudaway::cli::doctor
