// What the lifter needs to know of PTX's types.
#pragma once

#include "ptx/tree.h"

#include <llvm/IR/IRBuilder.h>

namespace cudaway::compiler {

using ptx::bitsOf;
using ptx::Type;

/// The type of each part of a packed type, or else the type itself.
inline Type elementOf(Type type) {
  switch (type) {
  case Type::F16x2:
    return Type::F16;
  case Type::BF16x2:
    return Type::BF16;
  case Type::F32x2:
    return Type::F32;
  case Type::U8x4:
    return Type::U8;
  case Type::S8x4:
    return Type::S8;
  case Type::U16x2:
    return Type::U16;
  case Type::S16x2:
    return Type::S16;
  default:
    return type;
  }
}

inline bool isSigned(Type type) {
  return llvm::is_contained({Type::S8, Type::S16, Type::S32, Type::S64}, elementOf(type));
}

inline bool isReal(Type type) {
  return llvm::is_contained({Type::F16, Type::BF16, Type::F32, Type::F64}, elementOf(type));
}

/// `bits` is 1, or a power of two from 8 to 128.
inline Type untypedOf(unsigned bits) {
  return bits == 1 ? Type::Pred : *ptx::typeNamed("b" + std::to_string(bits));
}

/// f32 and f64 are held as floats, and all else as integers.
inline llvm::Type* heldAs(llvm::IRBuilderBase& builder, Type type) {
  if (type == Type::F32)
    return builder.getFloatTy();
  return type == Type::F64 ? builder.getDoubleTy() : builder.getIntNTy(bitsOf(type));
}

} // namespace cudaway::compiler
