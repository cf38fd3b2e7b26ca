#include "ptx/parser.h"
#include "ptx/samples.h"

#include <gmock/gmock.h>

namespace cudaway::ptx {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;

Variable declared(const std::string& text) {
  return parse(header + text).variables.back();
}

Function defined(const std::string& text) {
  return parse(header + text).functions.back();
}

TEST(Header, GivesVersionAndTarget) {
  const Module module = parse(".version 9.0 .target sm_100a, debug .address_size 64");
  EXPECT_EQ(module.version, 90U);
  EXPECT_EQ(module.target, 100U);
}

TEST(Variables, SizeAndAlignmentFollowTypeVectorAndDimensions) {
  const Variable natural = declared(".global .v4 .f32 a[3][2 + 3];");
  EXPECT_EQ(natural.bytes, 240U);
  EXPECT_EQ(natural.alignment, 16U);
  const Variable open = declared(".extern .shared .align 128 .b8 a[];");
  EXPECT_EQ(open.bytes, 0U);
  EXPECT_EQ(open.alignment, 128U);
  EXPECT_EQ(open.space, Space::Shared);
  EXPECT_TRUE(open.isArray);
  EXPECT_TRUE(declared(".global .attribute(.managed) .align 4.u32 a;").managed);
}

TEST(Variables, ADefinitionReplacesItsDeclaration) {
  const Module module = parse(header + ".extern .global .u8 a[]; .visible .global .u8 a[7], b;");
  ASSERT_EQ(module.variables.size(), 2U);
  EXPECT_EQ(module.variables[0].bytes, 7U);
  EXPECT_EQ(module.variables[1].linkage, Linkage::Visible);
}

TEST(Initializers, ShortRowsFollowEachOtherAndAnOpenDimensionIsCounted) {
  const Variable variable = declared(".const .s16 a[][2] = {{1}, {-2, 3}, {4}};");
  EXPECT_EQ(variable.bytes, 12U);
  EXPECT_THAT(variable.initializer, ElementsAre(1, 0, 0xFE, 0xFF, 3, 0, 4, 0));
}

TEST(Initializers, FloatsTakeTheVariablesPrecision) {
  EXPECT_THAT(declared(".const .v2 .f32 a = {1.5, 0f7FA00001};").initializer,
              ElementsAre(0, 0, 0xC0, 0x3F, 1, 0, 0xA0, 0x7F));
  EXPECT_THAT(declared(".const .f64 a = -2.;").initializer, ElementsAre(0, 0, 0, 0, 0, 0, 0, 0xC0));
}

TEST(Initializers, AddressesBecomeRelocations) {
  EXPECT_THAT(declared(".global .u64 a[] = {f, 0, generic(b) + 8, b - 4};").relocations,
              ElementsAre(FieldsAre(0, 8, 0, "f", 0), FieldsAre(16, 8, 0, "b", 8),
                          FieldsAre(24, 8, 0, "b", -4)));
}

TEST(Initializers, AMaskSelectsOneByte) {
  const Variable variable =
      declared(".global .u8 a[] = {0xFF00(0x1200 + 52), 0xFF(b), 0xFF0000(generic(b) + 4)};");
  EXPECT_THAT(variable.initializer, ElementsAre(0x12));
  EXPECT_THAT(variable.relocations,
              ElementsAre(FieldsAre(1, 1, 0, "b", 0), FieldsAre(2, 1, 2, "b", 4)));
}

TEST(Initializers, ASamplerKeepsItsMembers) {
  EXPECT_THAT(declared(".global .samplerref s = { filter_mode = nearest, width = 4 };").members,
              ElementsAre(FieldsAre("filter_mode", "nearest"), FieldsAre("width", "4")));
}

TEST(Functions, APointeesAlignmentDoesNotMoveTheParameter) {
  const Function kernel = defined(".entry k(.param .u8 a, .param .u64 .ptr.global.align 1 b,"
                                  ".param .u16 c, .param .align 16 .b8 d[20]) {}");
  EXPECT_THAT(layOutParameters(kernel.signature), FieldsAre(ElementsAre(0, 8, 16, 32), 52));
}

TEST(Functions, LaunchBoundsAreKeptAndHintsArePassed) {
  const Function kernel = defined(".entry k .maxnreg 32 .reqntid 8, 4 .pragma \"nounroll\"; "
                                  ".language \"ptx\", 7 "
                                  ".explicitcluster .reqnctapercluster 2,1,1 .maxntid 128 {}");
  EXPECT_THAT(kernel.requiredThreads, ElementsAre(8, 4, 1));
  EXPECT_THAT(kernel.requiredCluster, ElementsAre(2, 1, 1));
  EXPECT_TRUE(kernel.isExplicitCluster);
  EXPECT_THAT(kernel.maxThreads, ElementsAre(128, 1, 1));
}

TEST(Functions, AnAliasHasTheBodyOfItsOriginal) {
  const Function alias = defined(".func f() .noreturn { trap; } .func g(); .alias g, f;");
  EXPECT_EQ(alias.name, "g");
  EXPECT_EQ(std::get<Instruction>(alias.body.at(0)).opcode, "trap");
}

TEST(Functions, LabelledDirectivesGiveTargetsAndPrototypes) {
  const auto body = defined(".func f { t: .branchtargets a, L<2>; c: .calltargets g;"
                            "p: .callprototype (.param .b32 _) _ (.param .b64 _) .noreturn;"
                            "q: .callprototype ()_ (); { .reg .v2 .b32 a, %r<5>; } }")
                        .body;
  ASSERT_EQ(body.size(), 8U);
  EXPECT_THAT(std::get<TargetList>(body[0]).targets, ElementsAre("a", "L0", "L1"));
  EXPECT_THAT(std::get<TargetList>(body[1]).targets, ElementsAre("g"));
  EXPECT_EQ(std::get<CallPrototype>(body[2]).signature.parameters.at(0).type, Type::B64);
  EXPECT_TRUE(std::get<CallPrototype>(body[3]).signature.results.empty());
  EXPECT_TRUE(std::holds_alternative<OpenScope>(body[4]));
  EXPECT_EQ(std::get<Variable>(body[6]).count, 5U);
  EXPECT_EQ(std::get<Variable>(body[6]).vectorLength, 2U);
}

} // namespace
} // namespace cudaway::ptx
