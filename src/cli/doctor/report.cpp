#include "cli/doctor/steps.h"

namespace cudaway::cli::doctor {
namespace {

using enum Severity;

void adviseOnSystem(Report& report) {
  if (report.isOn(Kind::Wsl2))
    report.findings.push_back(
        {Note,
         "wsl2",
         "WSL2 reaches the GPU through the Windows driver and /dev/dxg. It serves only the cards "
         "on AMD's list for WSL, and has no profiler, debugger or rocm-smi",
         {}});
  if (!report.isOn(Kind::Windows))
    return;
  report.findings.push_back(
      {Note, "use-wsl2",
       "use WSL2 for a Linux program, a static CUDA runtime, MIOpen, MIGraphX or RCCL. It costs a "
       "virtual machine's memory and slower access to Windows' files, serves only the cards on "
       "AMD's list for WSL, and has no profiler or debugger",
       "wsl --install"});
  if (const auto seconds = report.machine.watchdogSeconds; seconds && !report.gpus.empty())
    report.findings.push_back(
        {Note, "watchdog",
         fmt::format("Windows resets the GPU when a kernel runs for more than {} seconds",
                     *seconds),
         R"(as administrator, and then restart: `reg add HKLM\SYSTEM\CurrentControlSet\Control\)"
         R"(GraphicsDrivers /v TdrDelay /t REG_DWORD /d 60`)"});
}

} // namespace

Report examine(const std::filesystem::path& root) {
  Report report{.root = root, .machine = system::surveyMachine(root)};
  for (const system::AmdCard& card : report.machine.cards)
    report.gpus.push_back({card, {}, false});
  if (!report.isCopy())
    examineInstallation(report);
  startRuntimes(report);
  const bool isGpuReachable = examineGpus(report);
  const bool hasRuntime = judgeRuntimes(report, isGpuReachable);
  report.device = isGpuReachable && hasRuntime ? "amd" : "cpu";
  examineOverrides(report);
  examineComponents(report);
  examinePackages(report);
  adviseOnFrameworks(report);
  adviseOnSystem(report);
  return report;
}

} // namespace cudaway::cli::doctor
