#include "ptx/tree.h"

#include "support/error.h"

#include <algorithm>
#include <array>
#include <limits>

namespace cudaway::ptx {
namespace {

struct TypeFacts {
  Type type;
  std::string_view name;
  unsigned bits;
};

constexpr auto types = std::to_array<TypeFacts>({
    {Type::Pred, "pred", 1},
    {Type::B8, "b8", 8},
    {Type::B16, "b16", 16},
    {Type::B32, "b32", 32},
    {Type::B64, "b64", 64},
    {Type::B128, "b128", 128},
    {Type::U8, "u8", 8},
    {Type::U16, "u16", 16},
    {Type::U32, "u32", 32},
    {Type::U64, "u64", 64},
    {Type::S8, "s8", 8},
    {Type::S16, "s16", 16},
    {Type::S32, "s32", 32},
    {Type::S64, "s64", 64},
    {Type::F16, "f16", 16},
    {Type::F16x2, "f16x2", 32},
    {Type::BF16, "bf16", 16},
    {Type::BF16x2, "bf16x2", 32},
    {Type::TF32, "tf32", 32},
    {Type::F32, "f32", 32},
    {Type::F32x2, "f32x2", 64},
    {Type::F64, "f64", 64},
    {Type::U8x4, "u8x4", 32},
    {Type::S8x4, "s8x4", 32},
    {Type::U16x2, "u16x2", 32},
    {Type::S16x2, "s16x2", 32},
    {Type::TexRef, "texref", 64},
    {Type::SamplerRef, "samplerref", 64},
    {Type::SurfRef, "surfref", 64},
});

static_assert(std::ranges::all_of(types,
                                  [](const TypeFacts& facts) {
                                    return &facts == &types[static_cast<std::size_t>(facts.type)];
                                  }),
              "the rows are in the order of Type");

} // namespace

std::optional<Type> typeNamed(std::string_view name) {
  for (const TypeFacts& facts : types)
    if (facts.name == name)
      return facts.type;
  return std::nullopt;
}

std::string_view nameOf(Type type) {
  return types.at(static_cast<std::size_t>(type)).name;
}

unsigned bitsOf(Type type) {
  return types.at(static_cast<std::size_t>(type)).bits;
}

ParameterLayout layOutParameters(const Signature& signature) {
  ParameterLayout layout;
  for (const Variable& parameter : signature.parameters) {
    const std::uint64_t alignment = parameter.alignment;
    const std::uint64_t offset = (layout.bytes + alignment - 1) / alignment * alignment;
    if (offset + parameter.bytes > std::numeric_limits<std::int32_t>::max())
      fail(Status::InvalidPtx, "line {}: the parameters are too large", parameter.line);
    layout.offsets.push_back(offset);
    layout.bytes = offset + parameter.bytes;
  }
  return layout;
}

} // namespace cudaway::ptx
