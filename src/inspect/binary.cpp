#include "inspect/binary.h"

#include "inspect/bytes.h"
#include "inspect/formats.h"
#include "ptx/image.h"
#include "ptx/linker.h"

#include <algorithm>

namespace cudaway::inspect {
namespace {

constexpr std::string_view elfMagic = "\177ELF";
constexpr std::string_view peMagic = "MZ";
constexpr std::string_view fatMagic = "\x50\xED\x55\xBA";
constexpr std::string_view wrapperMagic = "\xB1\x43\x62\x46";

constexpr std::uint64_t pointerBytes = 8;
// A wrapper has its magic, a version and a pointer to its image.
constexpr std::uint64_t versionOffset = 4;
constexpr std::uint64_t imageOffset = 8;
constexpr std::uint32_t linkedVersion = 2;

std::string_view imageAt(const Layout& layout, std::uint64_t address) {
  const std::string_view image = layout.from(address);
  return image.starts_with(fatMagic) || image.starts_with(elfMagic) ? image : upToZero(image);
}

/// Of the images that await the device linker. PE cuts a section's name to eight letters.
bool isRelocatable(const Layout& layout, std::uint64_t address) {
  return std::ranges::any_of(layout.sections, [&](const Layout::Section& section) {
    return section.name.starts_with("__nv_rel") && address - section.address < section.bytes.size();
  });
}

} // namespace

std::optional<std::string> CudaModule::ptx(std::uint32_t capability) const {
  if (std::optional<std::string> own = ptx::extractPtx(image, capability))
    return own;
  std::vector<std::string> parts;
  for (const std::string_view object : objects)
    if (std::optional<std::string> part = ptx::extractPtx(object, capability))
      parts.push_back(std::move(*part));
  return parts.empty() ? std::nullopt : std::optional(ptx::linkModules(parts));
}

Layout::Section Layout::section(std::string_view name) const {
  const auto found = std::ranges::find(sections, name, &Section::name);
  return found == sections.end() ? Section{} : *found;
}

std::string_view Layout::from(std::uint64_t address) const {
  for (const Section& section : sections)
    if (address - section.address < section.bytes.size())
      return section.bytes.substr(address - section.address);
  fail(Status::InvalidImage, "it is damaged: it points to {:#x}, where it has nothing", address);
}

std::uint64_t Layout::pointerAt(std::uint64_t address) const {
  const auto found = relocations.find(address);
  return found == relocations.end() ? readAt<std::uint64_t>(from(address)) : found->second;
}

bool Layout::isStub(std::uint64_t address) const {
  const Section stubs = section(".missing");
  return address - stubs.address < stubs.bytes.size();
}

std::vector<CudaModule> registeredModules(const Layout& layout, std::string_view wrapperSection) {
  const Layout::Section wrappers = layout.section(wrapperSection);
  std::vector<CudaModule> modules;
  std::vector<CudaModule> linked;
  std::vector<std::string_view> objects;
  for (std::uint64_t offset = 0; offset < wrappers.bytes.size(); offset += pointerBytes) {
    if (!wrappers.bytes.substr(offset).starts_with(wrapperMagic))
      continue;
    const std::uint64_t image = layout.pointerAt(wrappers.address + offset + imageOffset);
    if (isRelocatable(layout, image))
      objects.push_back(imageAt(layout, image));
    else if (readAt<std::uint32_t>(wrappers.bytes, offset + versionOffset) == linkedVersion)
      linked.push_back({.image = imageAt(layout, image)});
    else
      modules.push_back({.image = imageAt(layout, image)});
  }
  // A linked module learns of its objects only as the program starts, so all count as one module.
  // That of `cudaway cc` is not among the wrappers.
  constexpr std::string_view noImage("\x50\xED\x55\xBA\1\0\x10\0\0\0\0\0\0\0\0\0", 16);
  if (!objects.empty())
    linked = {{linked.empty() ? noImage : linked.front().image, std::move(objects)}};
  modules.insert(modules.end(), linked.begin(), linked.end());
  return modules;
}

bool startsLikeBinary(std::string_view start) {
  return start.starts_with(elfMagic) || start.starts_with(peMagic) || start.starts_with(fatMagic) ||
         startsLikeAmdBundle(start);
}

std::optional<Binary> readBinary(std::string_view bytes) {
  if (bytes.starts_with(elfMagic))
    return readElf(bytes);
  if (bytes.starts_with(peMagic))
    return readPe(bytes);
  if (bytes.starts_with(fatMagic))
    return Binary{.cudaModules = {{.image = bytes}}};
  if (startsLikeAmdBundle(bytes))
    return Binary{.amdTargets = targetsOfBundles(bytes)};
  return std::nullopt;
}

} // namespace cudaway::inspect
