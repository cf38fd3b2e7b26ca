#include "abi/wire.h"

#include "support/error.h"

#include <concepts>
#include <cstring>
#include <tuple>
#include <type_traits>

namespace cudaway::abi {
namespace {

template <class Value, class Record>
concept Is = std::same_as<std::remove_const_t<Value>, Record>;

// The bindings stop compiling when a record gains a field, so that none is forgotten.
auto fieldsOf(Is<Target> auto& record) {
  auto& [architecture, processor, features] = record;
  return std::tie(architecture, processor, features);
}

auto fieldsOf(Is<Dimensions> auto& record) {
  auto& [x, y, z] = record;
  return std::tie(x, y, z);
}

auto fieldsOf(Is<SourcePiece> auto& record) {
  auto& [line, text] = record;
  return std::tie(line, text);
}

auto fieldsOf(Is<CompileOptions> auto& record) {
  auto& [disabledPasses] = record;
  return std::tie(disabledPasses);
}

auto fieldsOf(Is<CompileRequest> auto& record) {
  auto& [kernel, source, target, block, output, options] = record;
  return std::tie(kernel, source, target, block, output, options);
}

auto fieldsOf(Is<KernelInfo> auto& record) {
  auto& [sharedBytes, localBytes, usesStack, usesPrintBuffer, usesHeap, usesWarpSlots,
         needsWholeRows, spillsShared, gridIdOffset, variables] = record;
  return std::tie(sharedBytes, localBytes, usesStack, usesPrintBuffer, usesHeap, usesWarpSlots,
                  needsWholeRows, spillsShared, gridIdOffset, variables);
}

auto fieldsOf(Is<CompileResult> auto& record) {
  auto& [info, code] = record;
  return std::tie(info, code);
}

auto fieldsOf(Is<CompileAnswer> auto& record) {
  auto& [status, message, isLast, result] = record;
  return std::tie(status, message, isLast, result);
}

/// Every number takes 64 bits. A string, list or optional value starts with its length.
struct Writer {
  std::string bytes;

  void put(const std::string& text) {
    put(text.size());
    bytes += text;
  }
  template <class Element>
  void put(const std::vector<Element>& list) {
    put(list.size());
    for (const Element& element : list)
      put(element);
  }
  template <class Value>
  void put(const std::optional<Value>& value) {
    put(value.has_value());
    if (value)
      put(*value);
  }
  template <class Value>
  void put(const Value& value) {
    if constexpr (std::is_scalar_v<Value>) {
      const auto number = static_cast<std::uint64_t>(value);
      bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
    } else {
      std::apply([&](const auto&... fields) { (put(fields), ...); }, fieldsOf(value));
    }
  }
};

[[noreturn]] void failMalformed() {
  fail(Status::Unknown, "a message to or from the compiler is malformed; are all parts of CUDAway "
                        "from one build?");
}

struct Reader {
  std::string_view bytes;

  std::string_view take(std::uint64_t count) {
    if (count > bytes.size())
      failMalformed();
    return std::exchange(bytes, bytes.substr(count)).substr(0, count);
  }
  std::uint64_t number() {
    std::uint64_t value = 0;
    std::memcpy(&value, take(sizeof value).data(), sizeof value);
    return value;
  }

  void get(std::string& text) { text = take(number()); }
  template <class Element>
  void get(std::vector<Element>& list) {
    for (std::uint64_t left = number(); left > 0; --left)
      get(list.emplace_back());
  }
  template <class Value>
  void get(std::optional<Value>& value) {
    if (number() != 0)
      get(value.emplace());
  }
  template <class Value>
  void get(Value& value) {
    if constexpr (std::is_scalar_v<Value>)
      value = static_cast<Value>(number());
    else
      std::apply([&](auto&... fields) { (get(fields), ...); }, fieldsOf(value));
  }
};

} // namespace

template <class Message>
std::string encode(const Message& message) {
  Writer writer;
  writer.put(message);
  return std::move(writer.bytes);
}

template <class Message>
Message decode(std::string_view bytes) {
  Reader reader{bytes};
  Message message;
  reader.get(message);
  if (!reader.bytes.empty())
    failMalformed();
  return message;
}

template std::string encode(const CompileRequest&);
template std::string encode(const CompileAnswer&);
template std::string encode(const KernelInfo&);
template CompileRequest decode(std::string_view);
template CompileAnswer decode(std::string_view);
template KernelInfo decode(std::string_view);

} // namespace cudaway::abi
