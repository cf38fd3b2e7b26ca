#include "toolkit/jit/clang.h"

#include "cc/flags.h"
#include "support/error.h"
#include "system/files.h"
#include "system/installation.h"
#include "system/program.h"
#include "system/temporary_folder.h"
#include "toolkit/jit/options.h"

#include <iomanip>
#include <sstream>

namespace cudaway::toolkit {
namespace {

namespace fs = std::filesystem;

std::string lineDirective(const std::string& file) {
  return (std::ostringstream() << "#line 1 " << std::quoted(file) << '\n').str();
}

/// The variable that holds the address of name expression number `index`.
std::string holderOf(std::size_t index) {
  return fmt::format("cudaway_name_{}_", index);
}

/// Takes the line `... holder = symbol;` or `... holder = generic(symbol);` out of the PTX.
std::string takeSymbol(std::string& ptx, const std::string& holder) {
  const std::size_t place = ptx.find(holder + " = ");
  if (place == std::string::npos)
    return {};
  const std::size_t end = ptx.find(';', place);
  const std::size_t last = ptx.find_last_not_of(')', end - 1);
  const std::size_t first = ptx.find_last_of(" (", last) + 1;
  std::string symbol = ptx.substr(first, last + 1 - first);
  const std::size_t start = ptx.rfind('\n', place);
  ptx.erase(start, end + 1 - start);
  return symbol;
}

/// The flags by which Clang finds the program's own headers.
cc::Words writeHeaders(const fs::path& scratch, const Program& program, Headers headers) {
  // It lies deep, since a header's name may start with "..".
  const fs::path folder = scratch / "h/e/a/d/e/r/s";
  fs::create_directories(folder);
  // The host's headers come first: some programs pass imitations of them, which NVRTC lacks.
  cc::Words flags = {(headers == Headers::OfHost ? "-Xclang=-idirafter" : "-Xclang=-I") +
                     folder.string()};
  for (const auto& [name, text] : program.headers) {
    const bool isAbsolute = name.starts_with('/');
    const fs::path file = (folder / (isAbsolute ? "." + name : name)).lexically_normal();
    if (*file.lexically_relative(scratch).begin() == "..")
      fail(Status::InvalidValue, "the name of the header '{}' has too many '..'", name);
    fs::create_directories(file.parent_path());
    system::replaceFile(file, lineDirective(name) + text);
    if (isAbsolute)
      flags.push_back(fmt::format("-Xclang=-Wp,-remap-file,{};{}", name, file.string()));
  }
  return flags;
}

cc::Words flagsFor(const Program& program, const Request& request, Headers headers,
                   const fs::path& scratch) {
  cc::Words flags = writeHeaders(scratch, program, headers);
  if (headers == Headers::OfNvrtc)
    flags.emplace_back("-rtc");
  if (request.searchesSourceFolder)
    flags.push_back("-Xclang=-iquote" + fs::absolute(program.name).parent_path().string());
  flags.insert(flags.end(), request.flags.begin(), request.flags.end());
  flags.insert(flags.end(), {"-ptx", scratch / "program.cu", "-o", scratch / "program.ptx"});
  return flags;
}

std::string sourceOf(const Program& program, const Request& request, Headers headers) {
  std::string text = request.includes + lineDirective(program.name) + program.source + "\n\n";
  if (request.defaultsToDevice && headers == Headers::OfNvrtc)
    text = fmt::format("{0} push(__device__, apply_to = variable(is_global))\n{1}{0} pop\n",
                       "#pragma clang attribute", text);
  if (request.defaultsToDevice)
    text = fmt::format("{0} begin\n{1}{0} end\n", "#pragma clang force_cuda_host_device", text);
  for (std::size_t index = 0; const auto& [expression, symbol] : program.symbols)
    text += fmt::format("{}__device__ const void* {} = (const void*){};\n",
                        lineDirective("name expression"), holderOf(index++), expression);
  return lineDirective("options") + request.macros + text;
}

/// Programs read this one message, so it has NVRTC's form.
std::string withMissingHeaderAsNvrtcSaysIt(const std::string& log) {
  const std::size_t end = log.find("' file not found");
  if (end == std::string::npos)
    return log;
  const std::size_t start = log.rfind('\n', end) + 1;
  const std::size_t name = log.rfind('\'', end - 1) + 1;
  const std::vector<std::string> place = cc::split(log.substr(start, name - start), ":");
  return fmt::format("{}{}({}): catastrophic error: cannot open source file \"{}\"{}",
                     log.substr(0, start), place.at(0), place.at(1), log.substr(name, end - name),
                     log.substr(log.find('\n', end)));
}

} // namespace

nvrtcResult compileWithClang(Program& program, Options options, Headers headers) {
  const system::TemporaryFolder scratch;
  const Request request(options);
  // The program's loader settings are not for the compiler, and nvcc's flags not for NVRTC.
  const char* const script = "unset LD_AUDIT LD_PRELOAD LD_LIBRARY_PATH CPATH CPLUS_INCLUDE_PATH"
                             R"( NVCC_PREPEND_FLAGS NVCC_APPEND_FLAGS; exec "$@" 2>"$0")";
  cc::Words command = {
      "/bin/sh", "-c", script, scratch.path() / "log", system::installedPart("../../bin/cudaway"),
      "cc"};
  try {
    const cc::Words flags = flagsFor(program, request, headers, scratch.path());
    cc::readJob(flags);
    command.insert(command.end(), flags.begin(), flags.end());
  } catch (const Error& error) {
    program.log = error.what();
    return NVRTC_ERROR_INVALID_OPTION;
  }

  system::replaceFile(scratch.path() / "program.cu", sourceOf(program, request, headers));
  const bool hasCompiled = system::runToEnd(command);
  program.log =
      withMissingHeaderAsNvrtcSaysIt(system::readFile(scratch.path() / "log", UINT32_MAX));
  if (!hasCompiled)
    return NVRTC_ERROR_COMPILATION;
  program.ptx = system::readFile(scratch.path() / "program.ptx", UINT32_MAX);
  for (std::size_t index = 0; auto& [expression, symbol] : program.symbols)
    symbol = takeSymbol(program.ptx, holderOf(index++));
  return NVRTC_SUCCESS;
}

} // namespace cudaway::toolkit
