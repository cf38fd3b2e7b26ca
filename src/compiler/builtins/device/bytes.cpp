#include "compiler/builtins/arithmetic.h"

namespace cudaway::builtins {
namespace {

unsigned byteOf(unsigned word, int index, unsigned isSigned) {
  const unsigned byte = word >> 8 * index & 0xFF;
  return isSigned != 0 ? static_cast<unsigned>(static_cast<signed char>(byte)) : byte;
}

} // namespace

unsigned cudaway_dp4a(unsigned a, unsigned b, unsigned c, unsigned isASigned, unsigned isBSigned) {
  const auto product = [&](int index) {
    return byteOf(a, index, isASigned) * byteOf(b, index, isBSigned);
  };
  return c + product(0) + product(1) + product(2) + product(3);
}

unsigned cudaway_pick_bytes(unsigned a, unsigned b, unsigned places) {
  const auto picked = [&](int index) {
    const unsigned place = places >> 8 * index;
    return (((place & 4) != 0 ? b : a) >> (place & 3) * 8 & 0xFF) << 8 * index;
  };
  return picked(0) | picked(1) | picked(2) | picked(3);
}

} // namespace cudaway::builtins
