#include "compiler/cpu/analysis/shape.h"

#include <algorithm>

namespace cudaway::compiler::cpu {

Shape Shape::uniform(const llvm::KnownBits& known) {
  return {.isRegular = true, .known = known};
}

std::int64_t Shape::leastDelta() const {
  return std::ranges::min(deltas);
}

std::int64_t Shape::greatestDelta() const {
  return std::ranges::max(deltas);
}

bool Shape::cannotWrap(bool isSigned) const {
  if (isSigned)
    return known.getSignedMinValue().getSExtValue() + leastDelta() >= llvm::minIntN(width()) &&
           known.getSignedMaxValue().getSExtValue() + greatestDelta() <= llvm::maxIntN(width());
  return static_cast<std::int64_t>(known.getMinValue().getZExtValue()) + leastDelta() >= 0 &&
         known.getMaxValue().getZExtValue() + greatestDelta() <= llvm::maxUIntN(width());
}

void Shape::setDeltas(const LaneNumbers& numbers) {
  LaneNumbers result{};
  for (unsigned lane = 0; lane < laneCount; ++lane) {
    const auto first = static_cast<std::uint64_t>(numbers[lane - lane % groupSize]);
    result[lane] = llvm::SignExtend64(numbers[lane] - first, std::min(width(), 64U));
  }
  deltas = result;
}

Shape Shape::inGroupsOf(unsigned size) const {
  if (!isRegular || size >= groupSize)
    return *this;
  Shape result = *this;
  result.groupSize = size;
  result.setDeltas(deltas);
  for (unsigned lane = 0; lane < laneCount; lane += size) {
    const llvm::APInt delta(width(), deltas[lane], true, true);
    result.known = result.known.intersectWith(
        llvm::KnownBits::add(known, llvm::KnownBits::makeConstant(delta)));
  }
  return result;
}

bool Shape::operator==(const Shape& other) const {
  if (!isRegular || !other.isRegular)
    return isRegular == other.isRegular;
  return groupSize == other.groupSize && deltas == other.deltas && known == other.known &&
         origin == other.origin;
}

Shape join(const Shape& left, const Shape& right) {
  if (!left.isRegular || !right.isRegular || left.origin != right.origin)
    return Shape::varying();
  for (unsigned size = std::min(left.groupSize, right.groupSize); size >= smallestGroup;
       size /= 2) {
    Shape result = left.inGroupsOf(size);
    const Shape other = right.inGroupsOf(size);
    if (result.deltas == other.deltas) {
      result.known = result.known.intersectWith(other.known);
      return result;
    }
  }
  return Shape::varying();
}

} // namespace cudaway::compiler::cpu
