#include "compiler/cpu/widen/run_loads.h"

#include "compiler/cpu/widen/run_sources.h"

#include <llvm/Analysis/VectorUtils.h>

namespace cudaway::compiler::cpu {
namespace {

using llvm::Value;

constexpr llvm::Align unaligned;

/// `pieces` joined into one vector of `element`, whose length is a power of two.
Value* joined(Builder& builder, Parts pieces, llvm::Type* element) {
  llvm::Type* type = pieces.front()->getType();
  pieces.resize(llvm::PowerOf2Ceil(pieces.size()), llvm::PoisonValue::get(type));
  if (type->isVectorTy())
    return builder.concatenate(pieces);
  Value* all = llvm::PoisonValue::get(llvm::FixedVectorType::get(type, pieces.size()));
  for (const auto& [index, piece] : llvm::enumerate(pieces))
    all = builder.CreateInsertElement(all, piece, index);
  const unsigned length =
      all->getType()->getPrimitiveSizeInBits() / element->getPrimitiveSizeInBits();
  return builder.CreateBitCast(all, llvm::FixedVectorType::get(element, length));
}

/// How runs are read: in pieces of one size, of which a run's last may overlap the one before.
struct Pieces {
  Pieces(const Access& access, llvm::ArrayRef<Run> runs)
      : size(llvm::bit_floor(std::ranges::min(runs, {}, &Run::length).length)) {
    constexpr unsigned wordsInHalf = 4;
    if (!access.warp.unit.isAvx2() || access.elementBytes != 4 || size < wordsInHalf)
      return;
    unsigned halves = 0;
    for (const Run& run : runs)
      halves += llvm::divideCeil(run.length, wordsInHalf);
    if (halves == 16 || halves == 32) {
      size = wordsInHalf;
      forFourLanes = halves / 8;
    }
  }

  /// AVX2 shuffles cheaply only within the halves of a register, so where four lanes take several
  /// pieces, all of them go to the half that these lanes have.
  [[nodiscard]] unsigned placeOf(unsigned piece) const {
    const unsigned index = piece % (2 * forFourLanes);
    return piece - index + index % forFourLanes * 2 + index / forFourLanes;
  }

  unsigned size;
  unsigned forFourLanes = 1;
};

/// The holes of a run are shorter than a page, so they are mapped if its lanes' elements are.
Parts loadInPieces(Access& access, llvm::ArrayRef<Run> runs, const Parts& starts) {
  Builder& builder = access.builder;
  const Pieces layout(access, runs);
  const unsigned size = layout.size;
  const unsigned bits = access.elementBytes * 8;
  llvm::Type* element = size * bits <= 64 ? builder.getIntNTy(bits) : access.element;
  llvm::Type* type = builder.getIntNTy(size * bits);
  if (size * bits > 64)
    type = llvm::FixedVectorType::get(element, size);

  Parts loaded;
  llvm::SmallVector<llvm::SmallVector<int, laneCount>, 4> places(access.components);
  for (const auto& [run, start] : llvm::zip_equal(runs, starts)) {
    const auto startOf = [&](unsigned piece) { return std::min(piece * size, run.length - size); };
    for (const unsigned place : run.places)
      for (const auto& [component, list] : llvm::enumerate(places)) {
        const unsigned piece = (place + component) / size;
        list.push_back(static_cast<int>(layout.placeOf(loaded.size() + piece) * size + place +
                                        component - startOf(piece)));
      }
    for (unsigned piece = 0; piece * size < run.length; ++piece)
      loaded.push_back(builder.CreateAlignedLoad(
          type, builder.CreateConstGEP1_64(element, start, startOf(piece)), unaligned));
  }
  Parts pieces(loaded.size());
  for (const auto& [index, piece] : llvm::enumerate(loaded))
    pieces[layout.placeOf(index)] = piece;
  Value* elements = joined(builder, pieces, element);
  Parts parts;
  for (const auto& list : places)
    parts.push_back(builder.CreateBitOrPointerCast(builder.CreateShuffleVector(elements, list),
                                                   laneVector(access.element)));
  return parts;
}

/// Joins what `load` gives for each run and component.
Parts loadEach(Access& access, unsigned runs,
               llvm::function_ref<Value*(unsigned run, unsigned component)> load) {
  Parts parts;
  for (unsigned component = 0; component < access.components; ++component) {
    Parts pieces;
    for (unsigned run = 0; run < runs; ++run)
      pieces.push_back(load(run, component));
    parts.push_back(access.builder.concatenate(pieces));
  }
  return parts;
}

unsigned lanesOfRegister(const Access& access) {
  return std::min(access.warp.unit.bits, 256U) / 8 / access.elementBytes;
}

Parts broadcast(Access& access, const Parts& starts) {
  Builder& builder = access.builder;
  return loadEach(access, starts.size(), [&](unsigned run, unsigned component) {
    Value* place = builder.CreateConstGEP1_64(access.element, starts[run], component);
    return builder.CreateVectorSplat(laneCount / starts.size(),
                                     builder.CreateAlignedLoad(access.element, place, unaligned));
  });
}

/// For runs that are shorter than a register. Unless each broadcast is fenced off, LLVM takes
/// every element through a scalar register.
Value* blendBroadcasts(Access& access, const Parts& starts) {
  Builder& builder = access.builder;
  const unsigned lanesOfRun = laneCount / starts.size();
  const unsigned lanes = lanesOfRegister(access);
  llvm::Type* bits = builder.getIntNTy(access.elementBytes * 8);
  llvm::Type* type = llvm::FixedVectorType::get(bits, lanes);
  llvm::Type* reals =
      llvm::FixedVectorType::get(builder.getFloatTy(), lanes * access.elementBytes / 4);
  Parts registers;
  for (const auto& [index, start] : llvm::enumerate(starts)) {
    Value* next =
        builder.CreateVectorSplat(lanes, builder.CreateAlignedLoad(bits, start, unaligned));
    next = builder.CreateBitCast(
        builder.CreateArithmeticFence(builder.CreateBitCast(next, reals), reals), type);
    const unsigned filled = index * lanesOfRun % lanes;
    auto places = llvm::createSequentialMask(0, lanes, 0);
    for (int& place : llvm::drop_begin(places, filled))
      place += static_cast<int>(lanes);
    registers.push_back(
        filled == 0 ? next : builder.CreateShuffleVector(registers.pop_back_val(), next, places));
  }
  return builder.CreateBitOrPointerCast(builder.concatenate(registers), laneVector(access.element));
}

Parts loadUnmasked(Access& access, llvm::ArrayRef<Run> runs, const Parts& starts) {
  if (!llvm::all_of(runs, std::mem_fn(&Run::isBroadcast)))
    return loadInPieces(access, runs, starts);
  if (laneCount / runs.size() >= std::min(8U, lanesOfRegister(access)))
    return broadcast(access, starts);
  return access.components == 1 ? Parts{blendBroadcasts(access, starts)}
                                : loadInPieces(access, runs, starts);
}

Parts loadMasked(Access& access, llvm::ArrayRef<Run> runs) {
  Builder& builder = access.builder;
  Parts elements;
  for (const Run& run : runs) {
    auto* type = llvm::FixedVectorType::get(access.element, llvm::PowerOf2Ceil(run.length));
    elements.push_back(builder.CreateMaskedLoad(
        type, access.pointerOfLane(run.startLane), unaligned,
        access.elementConditions(run, type->getNumElements()), llvm::Constant::getNullValue(type)));
  }
  return loadEach(access, runs.size(), [&](unsigned run, unsigned component) {
    auto places = runs[run].places;
    for (int& place : places)
      place += static_cast<int>(component);
    return builder.CreateShuffleVector(elements[run], places);
  });
}

} // namespace

Parts loadRuns(Access& access, llvm::ArrayRef<Run> runs, llvm::function_ref<Parts()> fallback) {
  Builder& builder = access.builder;
  const bool areLong = runs.size() <= 4;
  if (access.warp.unit.isAvx512() && access.warp.unit.canMaskMemory(access.elementBytes) &&
      !access.isInWindow() && areLong && llvm::all_of(runs, std::mem_fn(&Run::isDistinct)))
    return builder.either(access.formHolds(), [&] { return loadMasked(access, runs); }, fallback);

  const RunSources sources = locateRuns(access, runs);
  return builder.either(
      builder.CreateAnd(sources.areReadable, access.formHolds()),
      [&] { return loadUnmasked(access, runs, sources.starts); }, fallback);
}

} // namespace cudaway::compiler::cpu
