#include "contents.h"

#include <fstream>
#include <nlohmann/json.hpp>
#include <stdexcept>

namespace cudaway::bundle {
namespace {

constexpr int newestFormat = 1;

void addManifest(Contents& contents, const Path& file) {
  const auto manifest = nlohmann::json::parse(std::ifstream(file));
  const std::string name = textOf(file.filename());
  if (manifest.at("format") > newestFormat)
    throw std::runtime_error(name + " is of a newer CUDAway than this loader");
  if (manifest.at("source") != CUDAWAY_LLAMA_SOURCE)
    throw std::runtime_error(name + " is of another llama.cpp source than the rest of " +
                             textOf(contents.folder) + "; unpack it into a folder of its own");
  for (const auto& [path, entry] : manifest.at("files").items())
    contents.sizes[path].insert(entry.at("size").get<std::uintmax_t>());
  if (manifest.at("backend") == "hip") {
    contents.hipTargets = manifest.at("gpu_targets").get<std::set<std::string>>();
    manifest.at("rocblas_targets").get_to(contents.rocblasTargets);
  }
  if (manifest.at("backend") == "cuda")
    manifest.at("cuda_major").get_to(contents.cudaMajor);
}

Contents readContents() {
  Contents contents;
  contents.folder = ownFolder();
  for (const auto& entry : std::filesystem::directory_iterator(contents.folder)) {
    const Path& file = entry.path();
    const std::string name = textOf(file.filename());
    try {
      if (name.ends_with(".manifest.json"))
        addManifest(contents, file);
    } catch (const nlohmann::json::exception& error) {
      throw std::runtime_error(name + " is damaged; unpack the bundle again: " + error.what());
    }
  }
  if (contents.sizes.empty())
    throw std::runtime_error(textOf(contents.folder) +
                             " has no *.manifest.json; keep a bundle's files together");
  return contents;
}

} // namespace

bool Contents::shouldHave(const std::string& name) const {
  return sizes.contains(name) || std::filesystem::exists(folder / pathOf(name));
}

Path Contents::wholeFile(const std::string& name) const {
  Path file = folder / pathOf(name);
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(file, error);
  if (error)
    throw std::runtime_error(name + " is missing from " + textOf(folder));
  if (const auto listed = sizes.find(name); listed != sizes.end() && !listed->second.contains(size))
    throw std::runtime_error(name + " is damaged: it has " + std::to_string(size) +
                             " bytes instead of " + std::to_string(*listed->second.begin()) +
                             "; unpack the bundle again");
  return file;
}

const Contents& contents() {
  static const Contents read = readContents();
  return read;
}

} // namespace cudaway::bundle
