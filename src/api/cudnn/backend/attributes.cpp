#include "api/cudnn/backend/attributes.h"

#include "api/cudnn/handle.h"

#include <algorithm>
#include <array>
#include <cfloat>

namespace cudaway::api::cudnn {
namespace {

using enum AttributeRow::Trait;

#define KIND(...)
#define NUMBER(name, type, traits, initial)                                                        \
  {CUDNN_ATTR_##name, "CUDNN_ATTR_" #name, CUDNN_TYPE_##type, traits, initial},
#define PART(name, kind, traits)                                                                   \
  {CUDNN_ATTR_##name,                                                                              \
   "CUDNN_ATTR_" #name,                                                                            \
   CUDNN_TYPE_BACKEND_DESCRIPTOR,                                                                  \
   traits,                                                                                         \
   0,                                                                                              \
   CUDNN_BACKEND_##kind##_DESCRIPTOR},
constexpr AttributeRow attributeRows[] = {
#include "api/cudnn/backend/attributes.def"
};

/// A kind's attributes are neighbours in the table.
constexpr KindRow withAttributes(KindRow kind) {
  const auto isOwned = [&](const AttributeRow& row) { return kind.owns(row.name); };
  const AttributeRow* first = std::ranges::find_if(attributeRows, isOwned);
  kind.attributes = {first, std::find_if_not(first, std::end(attributeRows), isOwned)};
  return kind;
}

#define KIND(kind, first, last)                                                                    \
  withAttributes({CUDNN_BACKEND_##kind##_DESCRIPTOR, "CUDNN_BACKEND_" #kind "_DESCRIPTOR",         \
                  CUDNN_ATTR_##first, CUDNN_ATTR_##last}),
#define NUMBER(...)
#define PART(...)
constexpr KindRow kindRows[] = {
#include "api/cudnn/backend/attributes.def"
};

} // namespace

const AttributeRow& KindRow::attribute(int name) const {
  for (const AttributeRow& row : attributes)
    if (static_cast<int>(row.name) == name)
      return row;
  refuse(owns(name) ? CUDNN_STATUS_NOT_SUPPORTED : CUDNN_STATUS_BAD_PARAM,
         "attribute {} is not supported on a {}", name, label);
}

const KindRow* findKind(int kind) {
  for (const KindRow& row : kindRows)
    if (static_cast<int>(row.kind) == kind)
      return &row;
  return nullptr;
}

} // namespace cudaway::api::cudnn
