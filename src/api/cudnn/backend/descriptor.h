// A descriptor of the graph API: a kind, and values for some of that kind's attributes.
#pragma once

#include "api/cudnn/backend/attributes.h"
#include "api/cudnn/handle.h"

#include <exception>
#include <map>
#include <vector>

namespace cudaway::api::cudnn {

class Descriptor;
struct Plan;

/// A copy of a finalized descriptor, so the program may destroy or reuse its own.
using Part = std::shared_ptr<const Descriptor>;

struct Value {
  /// Integers, addresses, the bits of a double, or numerators and denominators in turn.
  std::vector<Size> numbers = {};
  std::vector<Part> parts = {};
};

class Descriptor {
public:
  explicit Descriptor(int kind);

  [[nodiscard]] DescriptorKind kind() const { return row_->kind; }
  [[nodiscard]] const KindRow& row() const { return *row_; }

  /// Checks the count, and the kind of each part.
  void set(int name, Value value);

  /// Whether the attribute was set, and to more than an empty list.
  [[nodiscard]] bool has(AttributeName name) const;
  /// Its default, if it was not set.
  [[nodiscard]] Value value(AttributeName name) const;
  [[nodiscard]] Size integer(AttributeName name) const;
  [[nodiscard]] double real(AttributeName name) const;
  [[nodiscard]] std::span<const Size> integers(AttributeName name) const;
  [[nodiscard]] std::span<const Part> parts(AttributeName name) const;
  /// Refuses if it was not set.
  [[nodiscard]] const Descriptor& part(AttributeName name) const;

  /// Refuses if this descriptor has a value that we would not honour.
  void expectHonoured() const;

  bool isFinalized = false;
  /// Of a finalized graph and all that is made from it. Without a plan, `refusal` says why.
  std::shared_ptr<const Plan> plan;
  std::exception_ptr refusal;

private:
  const KindRow* row_;
  std::map<int, Value> values_;
};

/// How many of a value's numbers make an element.
constexpr int numbersPerElement(int type) {
  return type == CUDNN_TYPE_FRACTION ? 2 : 1;
}

/// Checks the attributes against each other, and works out those that the library sets.
void finalize(Descriptor& descriptor);

/// Only this library reads what it writes.
std::string jsonOf(const Descriptor& descriptor);
/// Sets the attributes that `text` holds.
void readJson(Descriptor& descriptor, std::string_view text);

} // namespace cudaway::api::cudnn
