#include "compiler/lift/special_registers.h"

#include "abi/grid_id.h"
#include "abi/warp_slots.h"
#include "support/error.h"

#include <map>

namespace cudaway::compiler {
namespace {

using Reader = Term (*)(Routine&);

template <Intrinsic intrinsic>
Term whole(Routine& routine) {
  return invoke(routine.builder(), intrinsic);
}

template <Intrinsic intrinsic, unsigned index>
Term half(Routine& routine) {
  return whole<intrinsic>(routine).part(index, 32);
}

template <std::uint32_t value>
Term fixed(Routine& routine) {
  return integer(routine.builder(), value);
}

/// `pattern`, shifted up to the thread's lane.
template <std::uint32_t pattern, bool isInverted = false>
Term laneMask(Routine& routine) {
  const Term mask = fixed<pattern>(routine) << whole<Intrinsic::Lane>(routine);
  return isInverted ? ~mask : mask;
}

Term totalSharedBytes(Routine& routine) {
  return routine.program().staticSharedBytes(routine.builder()) +
         whole<Intrinsic::DynamicSharedBytes>(routine);
}

Term gridId(Routine& routine) {
  return routine.program().gridId(routine.builder()) & ~abi::explicitClusterFlag;
}

Term isExplicitCluster(Routine& routine) {
  return (routine.program().gridId(routine.builder()) & abi::explicitClusterFlag) != 0;
}

/// Cooperative groups keep 288 bytes at the second offset, for tiles of several warps.
constexpr std::uint32_t reservedSharedBytes = 320;
constexpr std::uint32_t secondReservedOffset = 32;

/// Only a kernel that asks for the reserved shared memory has any.
template <std::uint32_t offset>
Term reservedShared(Routine& routine) {
  static const ptx::Variable reserved{.name = "%reserved_smem",
                                      .space = ptx::Space::Shared,
                                      .alignment = 16,
                                      .bytes = reservedSharedBytes};
  return routine.program().placeOf(routine.builder(), reserved).address() + offset;
}

Term warpId(Routine& routine) {
  return whole<Intrinsic::FirstWarpSlot>(routine) + whole<Intrinsic::Warp>(routine);
}

/// The manual lets this bound, and that of %smid, exceed the real counts.
constexpr std::uint32_t warpIdBound = 64;

bool isNumbered(llvm::StringRef name, llvm::StringRef stem, unsigned count) {
  unsigned number = 0;
  return name.consume_front(stem) && !name.getAsInteger(10, number) && number < count;
}

std::optional<Term> readScalar(Routine& routine, std::string_view name) {
  static const std::map<std::string_view, Reader> readers{
      {"WARP_SZ", fixed<abi::warpSize>},
      {"%laneid", whole<Intrinsic::Lane>},
      {"%warpid", warpId},
      {"%nwarpid", fixed<warpIdBound>},
      {"%smid", whole<Intrinsic::Multiprocessor>},
      {"%nsmid", fixed<abi::multiprocessorIdBound>},
      {"%gridid", gridId},
      {"%lanemask_eq", laneMask<1>},
      {"%lanemask_ge", laneMask<~0U>},
      {"%lanemask_gt", laneMask<~1U>},
      {"%lanemask_lt", laneMask<~0U, true>},
      {"%lanemask_le", laneMask<~1U, true>},
      {"%clock", half<Intrinsic::Clock, 0>},
      {"%clock_hi", half<Intrinsic::Clock, 1>},
      {"%clock64", whole<Intrinsic::Clock>},
      {"%globaltimer", whole<Intrinsic::Nanoseconds>},
      {"%globaltimer_lo", half<Intrinsic::Nanoseconds, 0>},
      {"%globaltimer_hi", half<Intrinsic::Nanoseconds, 1>},
      {"%dynamic_smem_size", whole<Intrinsic::DynamicSharedBytes>},
      {"%total_smem_size", totalSharedBytes},
      {"%aggr_smem_size", totalSharedBytes},
      {"%reserved_smem_offset_begin", reservedShared<0>},
      {"%reserved_smem_offset_0", reservedShared<0>},
      {"%reserved_smem_offset_1", reservedShared<secondReservedOffset>},
      {"%reserved_smem_offset_end", reservedShared<reservedSharedBytes>},
      {"%reserved_smem_offset_cap", fixed<reservedSharedBytes>},
      {"%is_explicit_cluster", isExplicitCluster},
      {"%cluster_ctarank", fixed<0>},
      {"%cluster_nctarank", fixed<1>},
      // No graph is launched from the device.
      {"%current_graph_exec", fixed<0>},
      // Cooperative groups find their workspace here.
      {"%envreg1", half<Intrinsic::GridWorkspace, 1>},
      {"%envreg2", half<Intrinsic::GridWorkspace, 0>},
  };
  if (const auto reader = readers.find(name); reader != readers.end())
    return reader->second(routine);
  // The manual gives these no meaning.
  if (isNumbered(name, "%envreg", 32) || isNumbered(name, "%pm", 8) ||
      (name.ends_with("_64") && isNumbered(llvm::StringRef(name).drop_back(3), "%pm", 8)))
    return fixed<0>(routine);
  return std::nullopt;
}

template <Intrinsic intrinsic>
Term along(Term axis) {
  return invoke(axis.builder(), intrinsic, axis);
}

template <std::uint32_t value>
Term alongAny(Term axis) {
  return axis.like(value);
}

/// A cluster is one block.
constexpr std::pair<std::string_view, Term (*)(Term axis)> vectors[] = {
    {"%tid", along<Intrinsic::ThreadIndex>},
    {"%ntid", along<Intrinsic::BlockSize>},
    {"%ctaid", along<Intrinsic::BlockIndex>},
    {"%nctaid", along<Intrinsic::GridSize>},
    {"%clusterid", along<Intrinsic::BlockIndex>},
    {"%nclusterid", along<Intrinsic::GridSize>},
    {"%cluster_ctaid", alongAny<0>},
    {"%cluster_nctaid", alongAny<1>},
};

const auto* findVector(std::string_view name) {
  return llvm::find_if(vectors, [&](const auto& row) { return row.first == name; });
}

} // namespace

bool isSpecialVector(const ptx::Operand& operand) {
  return operand.selector.empty() && findVector(operand.name) != std::end(vectors);
}

std::optional<Term> readSpecialRegister(Routine& routine, const ptx::Operand& operand) {
  const auto* vector = findVector(operand.name);
  if (vector == std::end(vectors)) {
    const std::optional<Term> value = readScalar(routine, operand.name);
    return operand.selector.empty() ? value : std::nullopt;
  }
  if (operand.selector == "w")
    return fixed<0>(routine);
  const std::size_t axis = std::string_view("xyz").find(operand.selector);
  if (operand.selector.size() != 1 || axis == std::string_view::npos)
    fail(Status::InvalidPtx, "{} needs .x, .y or .z", operand.name);
  return vector->second(integer(routine.builder(), axis));
}

} // namespace cudaway::compiler
