#include "ptx/cubin.h"

#include "support/error.h"

#include <algorithm>
#include <cstdint>
#include <cstring>

namespace cudaway::ptx {
namespace {

/// With 64-bit fields, the least byte first.
constexpr std::string_view cubinStart = "\177ELF\2\1";
constexpr std::uint16_t cudaMachine = 190;
constexpr std::uint32_t withoutBytes = 8;

struct FileHeader {
  char identity[16];
  std::uint16_t type, machine;
  std::uint32_t version;
  std::uint64_t entry, segmentsAt, sectionsAt;
  std::uint32_t flags;
  std::uint16_t ownBytes, segmentBytes, segments, sectionBytes, sections, namesSection;
};

struct SectionHeader {
  std::uint32_t nameAt, type;
  std::uint64_t flags, address, at, bytes, unread[3];
};

std::string_view slice(std::string_view file, std::uint64_t at, std::uint64_t bytes) {
  if (at > file.size() || bytes > file.size() - at)
    fail(Status::InvalidImage, "the cubin is cut short or damaged");
  return file.substr(at, bytes);
}

template <class Header>
Header headerAt(std::string_view file, std::uint64_t at) {
  Header header;
  std::memcpy(&header, &slice(file, at, sizeof header).front(), sizeof header);
  return header;
}

std::optional<FileHeader> cubinHeaderOf(std::string_view file) {
  if (!file.starts_with(cubinStart) || file.size() < sizeof(FileHeader))
    return std::nullopt;
  const auto header = headerAt<FileHeader>(file, 0);
  return header.machine == cudaMachine ? std::optional(header) : std::nullopt;
}

SectionHeader sectionOf(std::string_view file, const FileHeader& header, unsigned index) {
  return headerAt<SectionHeader>(file, header.sectionsAt + index * sizeof(SectionHeader));
}

} // namespace

std::string_view cubinAt(const char* start) {
  // The comparison stops at a NUL, so it reads no further than a short text goes.
  const bool hasHeader = std::strncmp(start, cubinStart.data(), cubinStart.size()) == 0;
  const auto header = hasHeader ? cubinHeaderOf({start, sizeof(FileHeader)}) : std::nullopt;
  if (!header)
    return {start, elfMagic.size()};
  const std::string_view most(start, std::uint64_t{1} << 32);
  std::uint64_t end = sizeof(FileHeader);
  for (unsigned index = 0; index < header->sections; ++index) {
    end = std::max(end, header->sectionsAt + (index + 1) * sizeof(SectionHeader));
    if (const SectionHeader section = sectionOf(most, *header, index); section.type != withoutBytes)
      end = std::max(end, section.at + section.bytes);
  }
  return slice(most, 0, end);
}

std::optional<std::string> ptxOfCubin(std::string_view cubin) {
  const std::optional<FileHeader> header = cubinHeaderOf(cubin);
  if (!header || header->sections == 0)
    return std::nullopt;
  const SectionHeader table = sectionOf(cubin, *header, header->namesSection);
  const std::string_view names = slice(cubin, table.at, table.bytes);
  for (unsigned index = 0; index < header->sections; ++index) {
    const SectionHeader section = sectionOf(cubin, *header, index);
    const std::string_view name = names.substr(std::min<std::size_t>(section.nameAt, names.size()));
    if (name.substr(0, name.find('\0')) != ".nv_debug_ptx_txt")
      continue;
    std::string text(slice(cubin, section.at, section.bytes));
    std::ranges::replace(text, '\0', '\n');
    return text;
  }
  return std::nullopt;
}

} // namespace cudaway::ptx
