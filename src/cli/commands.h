// The subcommands. Each is defined in the file of its name.
#pragma once

#include "cli/command.h"

namespace cudaway::cli {

Command runCommand();
Command ccCommand();
Command compileCommand();
Command precompileCommand();
Command cacheCommand();
Command checkCommand();
Command doctorCommand();
Command selftestCommand();
Command bundleCommand();

/// In the order of --help.
inline std::vector<Command> allCommands() {
  std::vector commands{runCommand(),   compileCommand(), precompileCommand(), cacheCommand(),
                       checkCommand(), doctorCommand(),  selftestCommand()};
#ifndef _WIN32
  commands.insert(commands.begin() + 1, ccCommand());
  commands.push_back(bundleCommand());
#endif
  return commands;
}

} // namespace cudaway::cli
