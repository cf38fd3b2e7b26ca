#pragma once

#include "compiler/cpu/widen/warp.h"

#include <functional>

namespace cudaway::compiler::cpu {

/// How a routine finds an integer or address for one lane, whether or not its regular form holds.
/// That is far less code than its vector, and none of it can be moved to where it always runs.
class LaneFormula {
public:
  LaneFormula(Warp& warp, llvm::Value* value);

  /// Formulas of one name differ only in their arguments.
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const Parts& arguments() const { return arguments_; }

  /// `parameters` start with the routine's copies of `arguments`.
  llvm::Value* evaluate(Builder& routine, const Parts& parameters, llvm::Value* lane) const {
    return whole_(routine, parameters, lane);
  }

private:
  using Term = std::function<llvm::Value*(Builder&, const Parts& parameters, llvm::Value* lane)>;

  Term termOf(llvm::Value* value);
  Term ofOperation(llvm::Instruction& operation);
  Term ofVector(llvm::Value* value);
  Term ofForm(llvm::Value* value, llvm::Value* less);
  Term lookUp(llvm::Value* table, llvm::Type* type);
  [[nodiscard]] llvm::IntegerType* integerOf(const llvm::Value* value) const;

  Warp& warp_;
  std::string name_;
  Parts arguments_;
  Term whole_;
};

} // namespace cudaway::compiler::cpu
