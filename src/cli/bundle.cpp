#include "cli/commands.h"
#include "support/error.h"
#include "system/installation.h"
#include "system/program.h"

namespace cudaway::cli {
namespace {

/// The builder is in Python, so that it also runs where CUDAway does not, as on macOS.
int bundle(const Arguments& arguments) {
  system::CommandLine command{"python3",
                              system::installedPart("llama/bundle/cudaway-bundle").string()};
  command.insert(command.end(), arguments.operands.begin(), arguments.operands.end());
  fail(Status::FileNotFound, "bundles need Python 3.11 or later, and python3 does not start: {}",
       system::become(command).message());
}

} // namespace

Command bundleCommand() {
  return {.name = "bundle",
          .operands = "list|build|workflow|verify|unpack",
          .summary = "Build llama.cpp's libraries for every platform and GPU",
          .run = bundle,
          .parsing = Parsing::Raw};
}

} // namespace cudaway::cli
