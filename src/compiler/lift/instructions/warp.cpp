// Exchanges between the lanes of a warp.
#include "compiler/lift/instructions/real.h"
#include "compiler/lift/instructions/table.h"

namespace cudaway::compiler {
namespace {

/// The forms from before `.sync` have no operand for it, and take whichever lanes are there.
Term takeMembers(Operation& op, std::size_t index) {
  return op.has("sync") ? op.read(index, Type::B32) : op.invoke(Intrinsic::ActiveMask);
}

Term ballot(Operation& op, Term members, Term vote) {
  return op.invoke(Intrinsic::Ballot, {members, vote});
}

/// The members that have not exited.
Term present(Operation& op, Term members) {
  return ballot(op, members, integer(op.builder(), 1, 1));
}

Term lowestLane(Term lanes) {
  return lanes.apply(llvm::Intrinsic::cttz, {integer(lanes.builder(), 0, 1)}) & 31;
}

void shfl(Operation& op) {
  const std::string_view mode = op.require("up down bfly idx");
  const Term a = op.read(1, op.type("b32"));
  const Term b = op.read(2, Type::B32) & 31;
  const Term c = op.read(3, Type::B32);
  const Term lane = op.invoke(Intrinsic::Lane);
  const Term segment = c >> 8 & 31;
  const Term first = lane & segment;
  const Term bound = first | (c & 31 & ~segment);
  const Term source = mode == "up"     ? lane - b
                      : mode == "down" ? lane + b
                      : mode == "bfly" ? lane ^ b
                                       : first | (b & ~segment);
  Term isValid =
      source.compare(mode == "up" ? llvm::CmpInst::ICMP_SGE : llvm::CmpInst::ICMP_SLE, bound);
  // LLVM cannot see that these stay in their segment, and the back ends want a plain source.
  const bool reachesSegmentEnd = ((c | segment) & 31).known() == 31;
  if (reachesSegmentEnd && (mode == "idx" || (mode == "bfly" && (b & segment).known() == 0)))
    isValid = isValid.like(1);
  op.results(op.invoke(Intrinsic::Shuffle, {takeMembers(op, 4), a, select(isValid, source, lane)}),
             isValid);
}

void vote(Operation& op) {
  const std::string_view mode = op.require("all any uni ballot");
  op.require(mode == "ballot" ? "b32" : "pred");
  const Term a = op.read(1, Type::Pred);
  const Term members = takeMembers(op, 2);
  const Term votes = ballot(op, members, mode == "all" ? ~a : a);
  if (mode == "uni")
    op.result((votes == 0) | (votes == present(op, members)));
  else
    op.result(mode == "ballot" ? votes : mode == "all" ? votes == 0 : votes != 0);
}

void activemask(Operation& op) {
  op.type("b32");
  op.result(op.invoke(Intrinsic::ActiveMask));
}

void match(Operation& op) {
  const bool isAll = op.require("any all") == "all";
  const Terms words = split(op.read(1, op.type("b32 b64")), 32);
  const Term members = takeMembers(op, 2);
  const Term lanes = present(op, members);
  const auto equalsThatOf = [&](Term lane) {
    Term differences = op.word(0);
    for (const Term word : words)
      differences = differences | (word ^ op.invoke(Intrinsic::Shuffle, {members, word, lane}));
    return differences == 0;
  };
  if (isAll) {
    const Term agree = ballot(op, members, equalsThatOf(lowestLane(lanes))) == lanes;
    return op.results(select(agree, lanes, op.word(0)), agree);
  }
  Routine& routine = op.routine();
  llvm::AllocaInst* matches = routine.newCell(lanes.type());
  routine.write(matches, op.word(0));
  routine.repeat(op.word(abi::warpSize), [&](Term lane) {
    routine.write(matches, routine.read(matches) | equalsThatOf(lane).resize(32) << lane);
  });
  op.result(routine.read(matches) & lanes);
}

/// The hardware elects the lowest lane.
void elect(Operation& op) {
  op.require("sync");
  const Term leader = lowestLane(present(op, op.read(1, Type::B32)));
  op.results(leader, leader == op.invoke(Intrinsic::Lane));
}

Term combine(std::string_view how, Term a, Term b, bool isSigned) {
  if (how == "min" || how == "max")
    return how == "min" ? minimum(a, b, isSigned) : maximum(a, b, isSigned);
  return how == "add" ? a + b : how == "and" ? a & b : how == "or" ? a | b : a ^ b;
}

/// A butterfly over groups of lanes. All members of a group hold its total, so any can be read.
void redux(Operation& op) {
  const std::string_view how = op.require("add min max and or xor");
  const Type type = op.type(how == "min" || how == "max" ? "u32 s32 f32" : "u32 s32 b32");
  const bool keepsNaN = type == Type::F32 && op.has("NaN");
  const Term members = takeMembers(op, 2);
  const Term lanes = present(op, members);
  const Term lane = op.invoke(Intrinsic::Lane);
  Term total = op.read(1, type);
  if (type == Type::F32 && op.has("abs"))
    total = total.magnitude();
  for (unsigned size = 1; size < abi::warpSize; size *= 2) {
    const Term others = lanes & op.word((1U << size) - 1) << ((lane ^ size) & -size);
    const Term source = select(others != 0, lowestLane(others), lane);
    const Term theirs = op.invoke(Intrinsic::Shuffle, {members, total.asBits(), source});
    const Term both = total.isReal() ? extremeOf(how, total, theirs.asReal(), keepsNaN)
                                     : combine(how, total, theirs, isSigned(type));
    total = select(others != 0, both, total);
  }
  op.result(total);
}

} // namespace

Rows warpRows() {
  return {{"shfl", shfl},   {"vote", vote},   {"activemask", activemask},
          {"match", match}, {"elect", elect}, {"redux", redux}};
}

} // namespace cudaway::compiler
