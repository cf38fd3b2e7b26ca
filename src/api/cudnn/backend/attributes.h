// The tables that say which attributes each descriptor of the graph API has.
#pragma once

#include <host/dnn/backend.h>
#include <optional>
#include <span>

namespace cudaway::api::cudnn {

using DescriptorKind = cudnnBackendDescriptorType_t;
using AttributeName = cudnnBackendAttributeName_t;
using AttributeType = cudnnBackendAttributeType_t;

struct AttributeRow {
  enum Trait : unsigned {
    Optional = 0,
    Required = 1 << 0,
    List = 1 << 1,              ///< It has any number of elements, and not exactly one.
    Answer = 1 << 2,            ///< The library sets it.
    Refused = 1 << 3,           ///< We honour nothing but its default.
    Written = 1 << 4,           ///< A tensor that the operation writes. It reads the others.
    WrittenInTraining = 1 << 5, ///< A normalization's statistic, which inference reads.
    Transient = 1 << 6,         ///< It is left out of the JSON.
    Json = 1 << 7,              ///< It stands for all the descriptor's other attributes.
  };

  AttributeName name;
  const char* label;
  AttributeType type;
  unsigned traits;
  double initial = 0;
  std::optional<DescriptorKind> partKind = {};

  [[nodiscard]] constexpr bool is(unsigned anyOf) const { return (traits & anyOf) != 0; }
};

struct KindRow {
  DescriptorKind kind;
  const char* label;
  AttributeName first;
  AttributeName last;
  std::span<const AttributeRow> attributes = {};

  [[nodiscard]] constexpr bool owns(int name) const { return name >= first && name <= last; }
  /// Refuses an attribute that this kind lacks.
  [[nodiscard]] const AttributeRow& attribute(int name) const;
};

/// Null for a number that is no kind of descriptor.
const KindRow* findKind(int kind);

} // namespace cudaway::api::cudnn
