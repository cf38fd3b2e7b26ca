#include "api/cudnn/backend/descriptor.h"

#include <bit>

namespace cudaway::api::cudnn {
namespace {

using enum AttributeRow::Trait;

Size defaultOf(const AttributeRow& row) {
  return row.type == CUDNN_TYPE_DOUBLE ? std::bit_cast<Size>(row.initial)
                                       : static_cast<Size>(row.initial);
}

} // namespace

Descriptor::Descriptor(int kind) : row_(findKind(kind)) {
  expectSupport(row_ != nullptr, "{} is not a kind of descriptor", kind);
}

void Descriptor::set(int name, Value value) {
  const AttributeRow& row = row_->attribute(name);
  const bool holdsParts = row.type == CUDNN_TYPE_BACKEND_DESCRIPTOR;
  expect((holdsParts ? value.numbers.empty() : value.parts.empty()) &&
             value.numbers.size() % numbersPerElement(row.type) == 0,
         "{} has elements of the wrong type", row.label);
  expect(row.is(List) || value.numbers.size() + value.parts.size() == 1, "{} takes one element",
         row.label);
  for (const Part& part : value.parts) {
    expect(part->kind() == row.partKind.value_or(part->kind()), "{} does not take a {}", row.label,
           part->row().label);
    // A program may finalize a kernel cache after it has made its first plan.
    expect(part->isFinalized || row.is(Transient), "{} takes a finalized descriptor", row.label);
  }
  values_[name] = std::move(value);
}

bool Descriptor::has(AttributeName name) const {
  return !integers(name).empty() || !parts(name).empty();
}

Value Descriptor::value(AttributeName name) const {
  const AttributeRow& row = row_->attribute(name);
  if (has(name))
    return values_.at(name);
  return row.is(List) || row.partKind ? Value{} : Value{{defaultOf(row)}};
}

Size Descriptor::integer(AttributeName name) const {
  return has(name) ? integers(name).front() : defaultOf(row_->attribute(name));
}

double Descriptor::real(AttributeName name) const {
  return std::bit_cast<double>(integer(name));
}

std::span<const Size> Descriptor::integers(AttributeName name) const {
  const auto entry = values_.find(name);
  return entry == values_.end() ? std::span<const Size>() : entry->second.numbers;
}

std::span<const Part> Descriptor::parts(AttributeName name) const {
  const auto entry = values_.find(name);
  return entry == values_.end() ? std::span<const Part>() : entry->second.parts;
}

const Descriptor& Descriptor::part(AttributeName name) const {
  expect(has(name), "{} is not set", row_->attribute(name).label);
  return *parts(name).front();
}

void Descriptor::expectHonoured() const {
  for (const AttributeRow& row : row_->attributes)
    if (row.is(Refused) && has(row.name))
      expectSupport(!row.is(List) && !row.partKind && integer(row.name) == defaultOf(row),
                    "{} is not supported", row.label);
}

} // namespace cudaway::api::cudnn
