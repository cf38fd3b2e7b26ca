#include "cc/build.h"

#include "cc/cccl.h"
#include "cc/flags.h"
#include "cc/toolchain.h"
#include "ptx/image.h"
#include "support/error.h"
#include "support/log.h"
#include "system/files.h"
#include "system/program.h"
#include "system/temporary_folder.h"

#include <algorithm>
#include <cstdlib>
#include <cxxabi.h>
#include <memory>

namespace cudaway::cc {
namespace {

namespace fs = std::filesystem;

std::string demangle(const std::string& name) {
  const std::unique_ptr<char, decltype(&std::free)> plain(
      name.starts_with("_Z") ? abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr)
                             : nullptr,
      std::free);
  return plain ? plain.get() : name;
}

/// Clang leaves it to NVIDIA's assembler to find what is declared and never defined.
bool definesAllThatItUses(const Input& source, const std::string& ptx) {
  const Words provided = {"vprintf", "malloc", "free", "__assertfail"};
  bool complete = true;
  for (const std::string& line : split(ptx, "\n")) {
    if (!line.starts_with(".extern") || line.starts_with(".extern .shared"))
      continue;
    // The name comes last, but for the size of an array.
    const Words words = split(line, " \t();");
    const std::string name = split(words.back(), "[").front();
    if (std::ranges::find(provided, name) != provided.end())
      continue;
    report("{}: device code uses '{}', which this file does not define", source.text,
           demangle(name));
    complete = false;
  }
  return complete;
}

class Build {
public:
  explicit Build(const Job& job) : job_(job), toolchain_(job) {}

  bool run() {
    Words linkerInputs;
    for (const Input& input : job_.inputs) {
      const bool isSource = input.language != Language::None;
      if (!input.text.starts_with('-'))
        check(input.text);
      linkerInputs.push_back(isSource ? outputFor(input) : input.text);
      if (isSource && !compile(input, linkerInputs.back()))
        return false;
    }
    const auto output = [&](const char* usual) {
      return job_.output.empty() ? usual : job_.output;
    };
    switch (job_.goal) {
    case Goal::DeviceLink: // Device code is linked when the program runs.
      return call(Toolchain::emptyObject(output("a_dlink.o")));
    case Goal::Archive:
      return archive(linkerInputs, output("a.a"));
    case Goal::Link:
      return call(toolchain_.link(linkerInputs, output("a.out")));
    default:
      return true;
    }
  }

private:
  void check(const std::string& file) const {
    std::error_code ignored;
    if (!fs::exists(file, ignored))
      fail(Status::FileNotFound, "cannot find {}", file);
    if (fs::equivalent(file, job_.output, ignored))
      fail(Status::InvalidValue, "the output would overwrite the input {}", file);
  }

  [[nodiscard]] bool archive(const Words& objects, const std::string& output) const {
    Words command = {"ar", "qcs", output};
    std::ranges::copy_if(objects, std::back_inserter(command),
                         [](const std::string& word) { return !word.starts_with('-'); });
    if (!job_.isDryRun)
      fs::remove(output);
    return call(command);
  }

  /// A folder for each, since two sources may have one name.
  std::string scratchFile(const Input& source, const char* extension) {
    const fs::path folder = scratch_.path() / std::to_string(scratchFiles_++);
    fs::create_directory(folder);
    return folder / fs::path(source.text).filename().replace_extension(extension);
  }

  std::string outputFor(const Input& source) {
    if (job_.goal > Goal::Compile)
      return scratchFile(source, ".o");
    if (!job_.output.empty())
      return job_.output;
    if (job_.goal <= Goal::Preprocess)
      return "-";
    return fs::path(source.text)
        .filename()
        .replace_extension(job_.goal == Goal::Ptx     ? ".ptx"
                           : job_.goal == Goal::Image ? job_.imageExtension
                                                      : ".o");
  }

  bool compile(const Input& source, const std::string& output) {
    if (job_.goal <= Goal::Preprocess)
      return call(toolchain_.preprocess(source, output));
    if (job_.goal == Goal::Ptx)
      return compileDevice(source, *sourcesOf(job_.codes).begin(), output);
    const std::string image = job_.goal == Goal::Image ? output : scratchFile(source, ".fatbin");
    if (source.language == Language::Cuda && !makeImage(source, image))
      return false;
    return job_.goal == Goal::Image || call(toolchain_.compileHost(source, image, output));
  }

  [[nodiscard]] bool compileDevice(const Input& source, const Architecture& architecture,
                                   const std::string& ptx) const {
    if (call(toolchain_.compileDevice(source, architecture, ptx)))
      return true;
    if (!job_.isRunTime)
      adviseOnCccl(system::readFile(source.text, UINT32_MAX));
    return false;
  }

  /// With several architectures, a file's name has its own, as nvcc's do.
  fs::path ptxFileFor(const Input& source, const Architecture& architecture) {
    const bool isAlone = sourcesOf(job_.codes).size() == 1;
    const std::string extension = isAlone ? ".ptx" : ".compute_" + architecture.name() + ".ptx";
    const fs::path file = scratchFile(source, extension.c_str());
    if (job_.keptFolder)
      fs::create_directories(*job_.keptFolder);
    return job_.keptFolder ? *job_.keptFolder / file.filename() : file;
  }

  bool makeImage(const Input& source, const std::string& image) {
    std::map<Architecture, std::string> texts;
    for (const Architecture& architecture : sourcesOf(job_.codes)) {
      const fs::path ptx = ptxFileFor(source, architecture);
      if (job_.verbose)
        fmt::print(stderr, "#$ # {} for -arch compute_{}\n", source.text, architecture.name());
      if (!compileDevice(source, architecture, ptx))
        return false;
      if (job_.isDryRun)
        continue;
      texts[architecture] = system::readFile(ptx, UINT32_MAX);
      if (!job_.isRelocatable && !definesAllThatItUses(source, texts[architecture]))
        return false;
    }
    if (job_.isDryRun)
      return true;
    std::map<std::uint32_t, std::string_view> entries;
    for (const auto& [capability, architecture] : choicesAmong(job_.codes))
      entries[capability] = texts.at(architecture);
    system::replaceFile(image, ptx::packImage(entries));
    return true;
  }

  /// The lines have nvcc's form, and CMake takes the link's from the last.
  [[nodiscard]] bool call(const Words& command) const {
    if (job_.verbose || job_.isDryRun) {
      std::string line = "#$ " + command.front();
      for (const std::string& word : std::span(command).subspan(1))
        line += fmt::format(" \"{}\"", word);
      fmt::print(stderr, "{}\n", line);
    }
    return job_.isDryRun || system::runToEnd(command);
  }

  const Job& job_;
  Toolchain toolchain_;
  system::TemporaryFolder scratch_;
  unsigned scratchFiles_ = 0;
};

} // namespace

bool build(const Job& job) {
  return Build(job).run();
}

} // namespace cudaway::cc
