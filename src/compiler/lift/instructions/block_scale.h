// The kinds of mma that cut each row of A and each column of B into blocks, each with a scale.
#pragma once

#include "compiler/lift/instructions/fragment.h"

namespace cudaway::compiler {

class BlockScales {
public:
  /// A's scales and their selectors are the operands from `first` on, and B's follow.
  BlockScales(Operation& op, Shape shape, std::string_view kind, std::size_t first);

  /// As `Product::compute`.
  [[nodiscard]] Terms multiply(const Product& product, llvm::ArrayRef<Term> ofA,
                               llvm::ArrayRef<Term> ofB, llvm::ArrayRef<Term> ofC) const;

private:
  /// Each lane has a word of scales. The selectors say which lanes and bytes count.
  struct Source {
    Source(Operation& op, std::size_t index);

    Term word;
    Terms selectors;
  };

  /// The doubles for each block of one line, from the word of `lane`.
  [[nodiscard]] Terms scalesAt(const Source& source, Term lane) const;

  Operation& op_;
  bool arePowers_;
  unsigned blocks_;
  Source ofA_;
  Source ofB_;
};

} // namespace cudaway::compiler
