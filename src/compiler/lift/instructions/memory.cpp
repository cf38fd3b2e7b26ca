// Loads, stores and copies.
#include "compiler/lift/instructions/access.h"
#include "compiler/lift/instructions/bulk.h"
#include "compiler/lift/instructions/mbarrier.h"
#include "compiler/lift/instructions/table.h"
#include "compiler/lift/parameters.h"

namespace cudaway::compiler {
namespace {

constexpr std::string_view storables = "b8 b16 b32 b64 b128 u8 u16 u32 u64 s8 s16 s32 s64 f32 f64";

/// What `ld` and `st` share. The address is a `place`, or else lies in a `parameter`'s cells.
struct Access {
  Access(Operation& op, std::size_t addressIndex, std::string_view orders)
      : length(takeVectorLength(op)), type(op.type(storables)), order(op.choose(orders)),
        scope(takeScope(op)) {
    isVolatile = op.has("mmio cv") || (!order.empty() && order != "weak");
    skipCacheHints(op, 2);
    const std::string_view parameters = op.choose(parameterSpaces);
    if (parameters.empty()) {
      space = takeSpace(op);
      place = op.readAddress(addressIndex, space);
      return;
    }
    const ptx::Operand& address = op.operand(addressIndex);
    Symbol* symbol = op.routine().names().findSymbol(address.name);
    if (address.kind == ptx::Operand::Kind::Address && symbol != nullptr &&
        symbol->variable->space == ptx::Space::Parameter && !symbol->place) {
      parameter = symbol;
      offset = static_cast<std::uint64_t>(address.offset);
    } else {
      place = op.readAddress(addressIndex, spaceOfParameters(op, parameters));
    }
  }

  [[nodiscard]] std::uint64_t bitOffsetOf(unsigned element) const {
    return offset * 8 + std::uint64_t{element} * bitsOf(type);
  }

  /// Whether it is an atomic access of 128 bits.
  [[nodiscard]] bool needsLock() const {
    return type == Type::B128 && !order.empty() && order != "weak" && place &&
           place->space() != LocalSpace;
  }

  unsigned length;
  Type type;
  std::string_view order;
  llvm::SyncScope::ID scope;
  bool isVolatile = false;
  AddressSpace space = GenericSpace;
  std::optional<Place> place;
  Symbol* parameter = nullptr;
  std::uint64_t offset = 0;
};

Terms loadElements(Place place, llvm::Type* element, unsigned length, bool isVolatile) {
  if (length == 1)
    return {place.load(element, isVolatile)};
  const Term vector = place.load(llvm::FixedVectorType::get(element, length), isVolatile);
  Terms elements;
  for (unsigned index = 0; index < length; ++index)
    elements.emplace_back(vector.builder(),
                          vector.builder().CreateExtractElement(vector.value(), index));
  return elements;
}

void storeElements(Place place, llvm::ArrayRef<Term> elements, bool isVolatile) {
  if (elements.size() == 1)
    return place.store(elements[0], isVolatile);
  llvm::IRBuilderBase& builder = elements[0].builder();
  llvm::Value* vector =
      llvm::PoisonValue::get(llvm::FixedVectorType::get(elements[0].type(), elements.size()));
  for (const auto [index, element] : llvm::enumerate(elements))
    vector = builder.CreateInsertElement(vector, element.value(), index);
  place.store({builder, vector}, isVolatile);
}

Term loadLocked(Routine& routine, Place place) {
  llvm::AllocaInst* found = routine.newCell(routine.builder().getInt128Ty());
  whileLocked(routine, place,
              [&] { routine.write(found, place.load(found->getAllocatedType(), true)); });
  return routine.read(found);
}

void ld(Operation& op) {
  op.has("nc");
  const Access access(op, 1, "weak volatile relaxed acquire");
  Terms values;
  if (access.needsLock())
    values = {loadLocked(op.routine(), *access.place)};
  else if (access.place)
    values = loadElements(*access.place, heldAs(op.builder(), access.type), access.length,
                          access.isVolatile);
  for (unsigned index = 0; !access.place && index < access.length; ++index)
    values.push_back(readParameter(op.routine(), *access.parameter, access.bitOffsetOf(index),
                                   bitsOf(access.type)));
  if (access.order == "acquire")
    op.builder().CreateFence(llvm::AtomicOrdering::Acquire, access.scope);
  op.writeVector(0, values, access.type);
}

bool isSink(const ptx::Operand& operand) {
  return operand.kind == ptx::Operand::Kind::Sink;
}

void storeToMemory(Operation& op, const Access& access) {
  const Place place = *access.place;
  if (place.space() == ConstantSpace)
    fail(Status::InvalidPtx, "constants and a kernel's parameters are read-only");
  const std::vector<ptx::Operand> elements = op.elementsOf(op.operand(1), access.length);
  if (access.length > 1 && llvm::any_of(elements, isSink)) {
    for (const auto [index, element] : llvm::enumerate(elements))
      if (!isSink(element))
        (place + static_cast<std::int64_t>(access.bitOffsetOf(index) / 8))
            .store(op.read(element, access.type, Fit::Wider), access.isVolatile);
    return;
  }
  const Terms values = op.readVector(1, access.type, access.length, Fit::Wider);
  const auto store = [&] { storeElements(place, values, access.isVolatile); };
  if (access.needsLock())
    whileLocked(op.routine(), place, store);
  else
    store();
}

/// `st.async` is done at once.
void st(Operation& op) {
  if (op.has("bulk"))
    return fillInBulk(op);
  const Access access(op, 0, "weak volatile relaxed release");
  if (access.order == "release")
    op.builder().CreateFence(llvm::AtomicOrdering::Release, access.scope);
  if (!access.place) {
    const Terms values = op.readVector(1, access.type, access.length, Fit::Wider);
    for (const auto [index, value] : llvm::enumerate(values))
      writeParameter(op.routine(), *access.parameter, access.bitOffsetOf(index), value);
    return;
  }
  storeToMemory(op, access);
  if (op.has("async") && op.has(transactionCompletion))
    Mbarrier(op.routine(), op.readAddress(2, access.space))
        .completeBytes(op.word(access.bitOffsetOf(access.length) / 8));
}

/// The copy is done at once, which is one of the timings that the manual allows.
void copyAsync(Operation& op) {
  op.require("ca cg");
  op.require(sharedSpaces);
  op.require("global");
  const Place target = op.readAddress(0, SharedSpace);
  const Place source = op.readAddress(1, GlobalSpace);
  const std::uint64_t bytes = op.readConstant(2);
  if (bytes != 4 && bytes != 8 && bytes != 16)
    fail(Status::InvalidPtx, "the size must be 4, 8 or 16");
  const bool hasPolicy = op.has("L2::cache_hint");
  skipCacheHints(op, 0);
  Term available = op.word(bytes);
  if (op.operandCount() > (hasPolicy ? 4 : 3)) {
    const Symbol* symbol = op.routine().names().findSymbol(op.operand(3).name);
    available = symbol != nullptr && symbol->variable->type == Type::Pred
                    ? select(op.read(3, Type::Pred), op.word(0), available)
                    : op.read(3, Type::U32);
  }
  if (hasPolicy)
    op.read(std::min<std::size_t>(op.operandCount() - 1, 4), Type::B64);
  op.routine().when(available >= bytes, [&] {
    storeElements(target, loadElements(source, available.type(), bytes / 4, false), false);
  });
  op.routine().when(available < bytes, [&] {
    storeElements(target, Terms(bytes / 4, op.word(0)), false);
    op.routine().repeat(available, [&](Term index) {
      (target + index).store((source + index).load(op.builder().getInt8Ty()));
    });
  });
}

void cp(Operation& op) {
  op.require("async");
  if (op.has("bulk"))
    copyInBulk(op);
  else if (op.has("mbarrier"))
    arriveAfterCopies(op);
  else if (op.has("wait_group"))
    op.readConstant(0);
  else if (!op.has("commit_group wait_all"))
    copyAsync(op);
}

/// Advice to a cache about an address, which changes no result.
void advise(Operation& op) {
  op.require("L1 L2 L2::evict_last L2::evict_normal tensormap");
  op.readAddress(0, op.has(parameterSpaces) ? ConstantSpace : takeSpace(op));
  if (!op.opcode().starts_with("prefetch"))
    op.readConstant(1);
}

void createpolicy(Operation& op) {
  op.require("range fractional cvt");
  op.has("global L2");
  op.has("L2::evict_unchanged");
  skipCacheHints(op, 0);
  op.has("L2::evict_unchanged");
  op.type("b64");
  op.operand(std::max<std::size_t>(op.operandCount(), 1) - 1);
  op.result(integer(op.builder(), 0, 64));
}

} // namespace

Rows memoryRows() {
  return {
      {"ld", ld},
      {"ldu", ld},
      {"st", st},
      {"cp", cp},
      {"prefetch", advise},
      {"prefetchu", advise},
      {"applypriority", advise},
      {"discard", advise},
      {"createpolicy", createpolicy},
  };
}

} // namespace cudaway::compiler
