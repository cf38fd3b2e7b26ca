"""The instructions that compute registers from registers."""

from case import for_target, forms, spellings

INTEGER = "(u16|u32|u64|s16|s32|s64)"
WORD = "(u32|s32)"
ROUND = "(rn|rz|rm|rp)"
FTZ, SAT = "(|.ftz)", "(|.sat)"
ORDERED = "eq|ne|lt|le|gt|ge"
FLOAT_TEST = f"({ORDERED}|equ|neu|ltu|leu|gtu|geu|num|nan)"
COUNT = "u32:0..70"
# What the manual promises of .approx, as a relative and an absolute error.
CLOSE = (2**-21, 2**-126)


def integers():
    yield forms(f"(add|sub|mul.lo|mul.hi|min|max).{INTEGER}", "T = T T")
    yield forms(f"(mad.lo|mad.hi|sad).{INTEGER}", "T = T T T")
    yield forms(f"(div|rem).{INTEGER}", "T = T T:1..9000")
    yield forms("(div|rem).(s16|s32|s64) d0, a0, a1", "T = T T:-9..0")
    yield forms("(abs|neg).(s16|s32|s64)", "T = T")
    yield forms("(add|sub).sat.s32", "T = T T")
    yield forms("(mad|mad24).hi.sat.s32", "T = T T T")
    yield forms(f"mul24.(lo|hi).{WORD}", "T = T T")
    yield forms(f"mad24.(lo|hi).{WORD}", "T = T T T")
    for narrow, wide in (("16", "b32"), ("32", "b64")):
        yield forms(f"mul.wide.(u|s){narrow}", f"{wide} = T T")
        yield forms(f"mad.wide.(u|s){narrow}", f"{wide} = T T {wide}")
    yield forms(f"(dp4a|dp2a.lo|dp2a.hi).{WORD}.{WORD}", "b32 = b32 b32 b32")
    for kind in ("u32", "s32", "u64", "s64"):
        for first, second in (("add", "addc"), ("sub", "subc")):
            chain = f"{first}.cc.{kind} d0, a0, a1; {second}.cc.{kind} d1, a1, a2"
            yield forms(f"{chain}; {second}.{kind} d2, 0, 0", "T T T = T T T")
        chain = f"mad.(lo|hi).cc.{kind} d0, a0, a1, a2; madc.(lo|hi).cc.{kind} d1, a0, a1, a2"
        yield forms(f"{chain}; addc.{kind} d2, 0, 0", "T T T = T T T")


def bits():
    yield forms("(and|or|xor).(pred|b16|b32|b64)", "T = T T")
    yield forms("not.(pred|b16|b32|b64)", "T = T")
    yield forms("cnot.(b16|b32|b64)", "T = T")
    yield forms("shl.(b16|b32|b64)", "T = T u32")
    yield forms("shr.(b16|b32|b64|u16|u32|u64|s16|s32|s64)", "T = T u32")
    yield forms("shf.(l|r).(wrap|clamp).b32", "T = T T u32")
    yield forms("(popc|clz).(b32|b64)", "u32 = T")
    yield forms("brev.(b32|b64)", "T = T")
    yield forms("bfind(|.shiftamt).(u32|s32|u64|s64)", "u32 = T")
    yield forms("fns.b32", "T = T u32:0..32 s32:-6..7")
    yield forms("bfe.(u32|s32|u64|s64)", f"T = T {COUNT} {COUNT}")
    yield forms("bfi.(b32|b64)", f"T = T T {COUNT} {COUNT}")
    yield forms("bmsk.(wrap|clamp).b32", f"T = {COUNT} {COUNT}")
    yield forms(f"szext.(wrap|clamp).{WORD}", f"T = T {COUNT}")
    yield forms("prmt.b32(|.f4e|.b4e|.rc8|.ecl|.ecr|.rc16)", "T = T:bits T:bits T:bits")
    yield forms("lop3.b32 d0, a0, a1, a2, (0|0x2B|0x6A|0xD8|0xFE)", "T = T T T")
    yield forms("lop3.(or|and).b32 d0|d1, a0, a1, a2, 0x80, a3", "T pred = T T T pred")
    yield forms("mov.b64 d0, {a0, a1, a2, a3}", "T = b16 b16 b16 b16")
    yield forms("mov.b32 {d0, d1}, a0", "b16 b16 = T")


def comparisons():
    yield forms(f"setp.({ORDERED}).{INTEGER}", "pred = T T")
    yield forms("setp.(lo|ls|hi|hs).(u16|u32|u64)", "pred = T T")
    yield forms("setp.(eq|ne).(b16|b32|b64)", "pred = T T")
    yield forms(f"setp.{FLOAT_TEST}.(f16|ftz.f16|f32|ftz.f32|f64)", "pred = T T")
    yield forms(f"setp.{FLOAT_TEST}{FTZ}.f16x2 d0|d1, a0, a1", "pred pred = T T")
    yield forms("setp.le.(and|or|xor).(s32|f32|f16x2) d0|d1, a0, a1, !a2", "pred pred = T T pred")
    yield forms("set.(lt|ne).(u32|s32|f32|f16).(u16|s32|u64|f32|f64)", "D = T T")
    yield forms(f"set.(eq|gtu|nan){FTZ}.(u16|s16|u32|s32|f16).f16", "D = T T")
    yield forms(f"set.(eq|gtu|nan){FTZ}.(u32|s32|f16x2).f16x2", "D = T T")
    yield forms("set.ge.(and|or|xor).ftz.(u32|f32).f32", "D = T T pred")
    yield forms("set.ge.(and|or|xor).(u32|f16x2).f16x2", "D = T T pred")
    yield forms("selp.(b16|s32|u64|f32|f64)", "T = T T pred")
    yield forms("slct.(b16|f32|s64).(s32|f32)", "D = D D T")
    yield forms("slct.ftz.u32.f32", "D = D D T")
    yield forms("testp.(finite|infinite|number|notanumber|normal|subnormal).(f32|f64)", "pred = T")


def floats():
    yield forms(f"(add|sub|mul)(|.rn|.rz|.rm|.rp){FTZ}{SAT}.f32", "T = T T")
    yield forms(f"(fma|mad).{ROUND}{FTZ}{SAT}.f32", "T = T T T")
    yield forms(f"(add|sub|mul|div).{ROUND}.f64", "T = T T")
    yield forms(f"(fma|mad).{ROUND}.f64", "T = T T T")
    yield forms(f"div.{ROUND}{FTZ}.f32", "T = T T")
    yield forms(f"(rcp|sqrt).{ROUND}.(f32|ftz.f32|f64)", "T = T")
    yield forms("(abs|neg).(f32|ftz.f32|f64|f16|ftz.f16|f16x2|ftz.f16x2|bf16|bf16x2)", "T = T")
    yield forms("copysign.(f32|f64)", "T = T:-2..2 T")
    yield forms("(min|max).f64", "T = T T")
    yield forms(f"(min|max){FTZ}(|.NaN)(|.xorsign.abs).(f16|f16x2|f32)", "T = T T")
    yield forms("(min|max)(|.NaN)(|.xorsign.abs).(bf16|bf16x2)", "T = T T")
    yield forms(f"(add|sub|mul){FTZ}{SAT}.(f16|f16x2)", "T = T T")
    yield forms(f"fma.rn{FTZ}(|.sat|.relu).(f16|f16x2)", "T = T T T")
    yield forms("fma.rn(|.relu).(bf16|bf16x2)", "T = T T T")


def underflows():
    """Results on both sides of the least normal number, before and after rounding."""
    least, one = "f32:0x800004~4", "f32:0x3F800000~8"
    for name, pattern, signature in (
        ("", f"(mul|div).{ROUND}.ftz.f32", f"T = {least} {one}"),
        ("of large parts", f"mul.{ROUND}.ftz.f32", "T = f32:0x203504F3~3 f32:0x1FB504F3~3"),
        ("", f"fma.{ROUND}.ftz.f32", f"T = {least} {one} f32:0..0"),
        ("by a sum", f"fma.{ROUND}.ftz.f32", f"T = {least} f32:-1.2e-7..1e-8 f32:0x800000~0"),
        ("", f"rcp.{ROUND}.ftz.f32", "T = f32:0x7E800000~4"),
        ("", f"cvt.{ROUND}.ftz.f32.f64", "D = f64:0x3810000000000000~0x40000000"),
        ("", "mul.ftz.f16", "T = f16:0x404~4 f16:0x3C00~8"),
        ("", "fma.rn.ftz.f16", "T = f16:0x404~4 f16:0x3C00~8 f16:0..0"),
        ("by a sum", "fma.rn.ftz.f16", "T = f16:0x404~4 f16:-1e-3..-1e-4 f16:0x400~0"),
    ):
        for text in spellings(pattern):
            yield forms(text, signature, name=f"{text} underflows {name}".strip())


def open_results():
    """The manual leaves these to the machine."""
    for text in spellings(f"(div|rem).{INTEGER}"):
        yield forms(text, "T = T T", name=f"{text} of any numbers")
    for text in spellings("bfe.(u32|s32|u64|s64)"):
        yield forms(text, "T = T u32:0..600 u32:0..600", name=f"{text} past 255")
    for text in spellings("bfi.(b32|b64)"):
        yield forms(text, "T = T T u32:0..600 u32:0..600", name=f"{text} past 255")


def approximations():
    yield forms(f"(rcp|sqrt|rsqrt|ex2).approx{FTZ}.f32", "T = T", CLOSE)
    yield forms(f"div.(approx|full){FTZ}.f32", "T = T T", CLOSE)
    yield forms(f"lg2.approx{FTZ}.f32", "T = T", (2**-21, 2**-21))
    yield forms(f"(sin|cos).approx{FTZ}.f32", "T = T:-3.14..3.14", (0, 2**-20))
    yield forms("tanh.approx.f32", "T = T", (2**-10, 0))
    yield forms("(tanh|ex2).approx.(f16|f16x2)", "T = T", (2**-9, 2**-24))
    yield forms("(rcp.approx.ftz|rsqrt.approx.ftz|rsqrt.approx).f64", "T = T", (2**-19, 2**-1022))


def conversions():
    kinds = [sign + bits for sign in "us" for bits in ("8", "16", "32", "64")]
    whole = f"({'|'.join(kinds)})"
    yield forms(f"cvt.{whole}.{whole}", "D = T")
    for target in kinds:
        # .sat is allowed only where it can change something.
        spare = int(target[1:]) - (target[0] == "s")
        sources = [k for k in kinds if int(k[1:]) - (k[0] == "s") > spare or k[0] < target[0]]
        for source in sources:
            yield forms(f"cvt.sat.{target}.{source}", "D = T")
    yield forms(f"cvt.{ROUND}i.{whole}.(f16|f32|f64)", "D = T")
    yield forms(f"cvt.{ROUND}i.ftz.(s16|u32|s64).f32", "D = T")
    yield forms(f"cvt.{ROUND}.(f16|f32|f64).{whole}", "D = T")
    yield forms("cvt.rn.sat.(f16|f32|f64).(s8|u32|s64)", "D = T")
    yield forms(f"cvt.{ROUND}i{SAT}.(f16.f16|f32.f32|ftz.f32.f32|f64.f64)", "D = T")
    yield forms(f"cvt.{ROUND}{SAT}.(f16.f32|ftz.f16.f32|f16.f64|f32.f64|ftz.f32.f64)", "D = T")
    yield forms(f"cvt{FTZ}{SAT}.(f32.f16|f32.f32|f64.f32)", "D = T")
    yield forms(f"cvt{SAT}.(f16.f16|f64.f16|f64.f64)", "D = T")
    yield forms("cvt.f32.bf16", "D = T")
    yield forms("cvt.(rn|rz)(.relu|.satfinite|.relu.satfinite).(f16|bf16).f32", "D = T")
    yield forms("cvt.(rn|rz).bf16.f32", "D = T")
    yield forms("cvt.(rn|rz)(|.relu)(|.satfinite).(f16x2|bf16x2).f32", "D = T T")
    yield forms("cvt.rna(|.satfinite).tf32.f32", "f32 = T")
    yield forms("cvt.rn.satfinite(|.relu).(e4m3x2|e5m2x2).f32", "D = T T")
    yield forms("cvt.rn.satfinite(|.relu).(e4m3x2|e5m2x2).f16x2", "D = T")
    yield forms("cvt.rn(|.relu).f16x2.(e4m3x2|e5m2x2)", "D = T")
    yield forms("cvt.pack.sat.(u16|s16).s32", "b32 = s32 s32")
    yield forms("cvt.pack.sat.(u8|s8|u4|s4|u2|s2).s32.b32", "b32 = s32 s32 b32")
    # A register may be wider than the type.
    yield forms("cvt.(s8|u8|s16|u16).(s8|u16|s32) d0, a0", "b64 = b64")
    yield forms("cvt.rzi.(s8|u8|s16|s32).f32 d0, a0", "b64 = f32")


def videos():
    types, three = f"{WORD}.{WORD}.{WORD}", "b32 = b32 b32 b32"
    scalar = "(vadd|vsub|vabsdiff|vmin|vmax)"
    yield forms(f"{scalar}.{types}{SAT}", "b32 = b32 b32")
    yield forms(
        f"{scalar}.(u32.s32.u32|s32.u32.s32){SAT}.(add|min|max) d0, a0.b2, a1.h1, a2", three
    )
    yield forms(f"(vadd|vsub).{WORD}.s32.u32{SAT}.add", three)
    yield forms(f"{scalar}.{types}{SAT}.(min|max)", three)
    yield forms(f"{scalar}.{WORD}.(u32.u32|s32.s32).sat d0.(b3|h0), a0, a1, a2", three)
    yield forms(f"(vsub|vmax).{WORD}.s32.u32{SAT} d0.(b1|h1), a0.h0, a1.b3, a2", three)
    shift = f"(vshl|vshr).{WORD}.{WORD}.u32{SAT}.(clamp|wrap)"
    yield forms(shift, f"b32 = b32 {COUNT}")
    yield forms(f"(vshl|vshr).{WORD}.{WORD}.u32{SAT}.clamp.(min|max)", f"b32 = b32 {COUNT} b32")
    yield forms(
        f"(vshl|vshr).{WORD}.{WORD}.u32.sat.clamp d0.b1, a0, a1, a2", f"b32 = b32 {COUNT} b32"
    )
    yield forms(f"(vshl|vshr).{WORD}.s32.u32.wrap.(add|max) d0, a0.h1, a1.b0, a2", three)
    yield forms(f"vset.{WORD}.{WORD}.({ORDERED})", "b32 = b32 b32")
    yield forms("vset.s32.u32.lt.(add|min|max) d0, a0.b1, a1.h0, a2", three)
    yield forms("vset.s32.u32.ge d0.(b2|h0), a0, a1, a2", three)
    yield forms(f"vmad.{types}{SAT}(|.shr7|.shr15)", three)
    yield forms(f"vmad.{WORD}.{WORD}.u32.po{SAT}(|.shr7) d0, a0.h0, a1.b1, a2", three)
    yield forms(f"vmad.s32.{WORD}.{WORD}{SAT} d0, (-a0, a1, a2|a0, a1, -a2|-a0, -a1, a2)", three)
    packed = "(vadd|vsub|vavrg|vabsdiff|vmin|vmax)"
    mixed = "(u32.u32.u32|s32.s32.s32|u32.s32.u32|s32.u32.s32)"
    yield forms(f"{packed}(2|4).{mixed}(|.sat|.add)", three)
    yield forms(f"vset(2|4).{WORD}.{WORD}.(eq|lt|ge)(|.add)", three)
    yield forms("(vsub|vavrg)2.s32.s32.u32(|.sat|.add) d0.(h0|h1), a0.h21, a1.h03, a2", three)
    yield forms("(vsub|vmax)4.s32.u32.s32(|.sat|.add) d0.(b20|b31), a0.b7140, a1.b2265, a2", three)
    yield forms("vset4.u32.s32.gt(|.add) d0.b310, a0.b0123, a1.b4455, a2", three)


@for_target("sm_90a")
def pairs_and_bfloats():
    brain = "(bf16|bf16x2)"
    yield forms("(add|min|max).(u16x2|s16x2)", "T = T T")
    yield forms("(min|max).relu.(s16x2|s32)", "T = T T")
    yield forms(f"(add|sub|mul).rn.{brain}", "T = T T")
    yield forms(f"(tanh.approx|ex2.approx.ftz).{brain}", "T = T", (2**-7, 2**-126))
    yield forms("setp.(eq|lt|geu|nan).bf16", "pred = T T")
    yield forms("setp.(ne|gtu).bf16x2 d0|d1, a0, a1", "pred pred = T T")
    yield forms("set.lt.(bf16.f32|bf16.f16|bf16.s64|u16.bf16|s32.bf16)", "D = T T")
    yield forms("set.ge.(bf16x2|u32).bf16x2", "D = T T")
    # Around the NaN that stands for an element out of bounds, with either sign.
    for kind in ("f16", "bf16"):
        for centre in ("0x7FF7", "0xFFF7"):
            near = f"{kind}x2:{centre}~1"
            for place, operands in enumerate((f"{near} T T", f"T {near} T", f"T T {near}")):
                name = f"fma.rn.oob.{kind}x2 of {centre} at {place}"
                yield forms(f"fma.rn.oob.{kind}x2", f"T = {operands}", name=name)
    yield forms("fma.rn.oob.relu.(f16|bf16)", "T = T T T")
    yield forms(f"cvt.{ROUND}.bf16.(u16|s32|u32|s64|u64|f16|f64)", "D = T")
    yield forms("cvt.(rm|rp|rn.ftz|rp.ftz).bf16.f32", "D = T")
    yield forms(f"cvt.{ROUND}.f16.bf16", "D = T")
    yield forms("cvt.(f64|ftz.f32).bf16", "D = T")
    yield forms("cvt.(rni|rzi|rmi).(bf16|s16|u32|s64).bf16", "D = T")
    yield forms("cvt.(rn|rz)(|.relu).tf32.f32", "f32 = T")
    # A tie of 8 bits, which only the lowest bits of 64 break.
    for centre in ("0x4040000000000000", "0xBFC0000000000000"):
        for text in spellings("cvt.(rn|rp).bf16.(s64|u64)"):
            yield forms(text, f"D = T:{centre}~3", name=f"{text} near {centre}")


FAMILIES = (
    integers,
    bits,
    comparisons,
    floats,
    underflows,
    open_results,
    approximations,
    conversions,
    videos,
    pairs_and_bfloats,
)
