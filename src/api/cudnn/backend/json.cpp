// A descriptor as JSON. A plan is saved as its graph, and is planned again when it is read.
#include "api/cudnn/backend/descriptor.h"

#include <nlohmann/json.hpp>

namespace cudaway::api::cudnn {
namespace {

using enum AttributeRow::Trait;
using Tree = nlohmann::json;

constexpr const char* formatKey = "cudawayFormat";
constexpr int format = 1;

/// Plan, configuration, engine, graph, operation, tensor.
constexpr int deepestPart = 5;

bool isSaved(const AttributeRow& row) {
  return !row.is(Answer | Transient | Json);
}

Tree treeOf(const Descriptor& descriptor) {
  Tree tree = {{"kind", static_cast<int>(descriptor.kind())}};
  for (const AttributeRow& row : descriptor.row().attributes) {
    if (!isSaved(row))
      continue;
    for (const Size number : descriptor.integers(row.name))
      tree[row.label].push_back(number);
    for (const Part& part : descriptor.parts(row.name))
      tree[row.label].push_back(treeOf(*part));
  }
  return tree;
}

void readTree(Descriptor& descriptor, const Tree& tree, int depth) {
  expect(depth <= deepestPart && tree.at("kind").get<int>() == descriptor.kind(),
         "the JSON does not describe a {}", descriptor.row().label);
  for (const AttributeRow& row : descriptor.row().attributes) {
    if (!isSaved(row) || !tree.contains(row.label))
      continue;
    Value value;
    for (const Tree& element : tree.at(row.label)) {
      if (!element.is_object()) {
        value.numbers.push_back(element.get<Size>());
        continue;
      }
      const auto part = std::make_shared<Descriptor>(element.at("kind").get<int>());
      readTree(*part, element, depth + 1);
      finalize(*part);
      value.parts.push_back(part);
    }
    descriptor.set(row.name, std::move(value));
  }
}

} // namespace

std::string jsonOf(const Descriptor& descriptor) {
  Tree tree = treeOf(descriptor);
  tree[formatKey] = format;
  return tree.dump();
}

void readJson(Descriptor& descriptor, std::string_view text) {
  try {
    const Tree tree = Tree::parse(text.substr(0, text.find('\0')));
    if (!tree.contains(formatKey) || tree.at(formatKey) != format)
      refuse(CUDNN_STATUS_SERIALIZATION_VERSION_MISMATCH, "another library wrote this JSON");
    readTree(descriptor, tree, 0);
  } catch (const Tree::exception& error) {
    refuse(CUDNN_STATUS_BAD_PARAM, "the JSON is malformed: {}", error.what());
  }
}

} // namespace cudaway::api::cudnn
