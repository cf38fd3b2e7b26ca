"""The arithmetic after sm_90, held to models that follow the manual's words."""

import math
from dataclasses import replace
from fractions import Fraction
from functools import partial, reduce

from case import for_target, forms, spellings
from exact import (
    FORMATS,
    fields,
    floor_log2,
    is_finite,
    is_nan,
    is_negative,
    packed,
    plus,
    power_of,
)

F32 = FORMATS["f32"]
# The room of an element in a register.
WIDTHS = {"f32": 32, "f16": 16, "bf16": 16, "e2m1": 4}


def per_thread(function):
    """Makes a model of a function from one thread's operands to its result, or a tuple of them."""

    def model(columns):
        results = [function(*operands) for operands in zip(*columns, strict=True)]
        return zip(*results, strict=True) if isinstance(results[0], tuple) else [results]

    return model


def with_byte_register(case):
    """.e2m1x2 must be in a register of 8 bits, and a case's own have at least 16."""
    if ".e2m1x2 " in case.body:
        body = "cvt.u8.u16 byte, a0; " + case.body.replace("a0", "byte")
    elif ".e2m1x2." in case.body:
        body = case.body.replace("d0", "byte") + " cvt.u16.u8 d0, byte;"
    else:
        return case
    return replace(case, body=f".reg .b8 byte; {body}")


def modelled(pattern, signature, function, operands="", note=""):
    """`function` takes the words of the opcode before a thread's operands."""
    for opcode in spellings(pattern):
        model = per_thread(partial(function, opcode.split(".")))
        text, name = f"{opcode} {operands}".strip(), f"{opcode} {note}".strip()
        yield from map(with_byte_register, forms(text, signature, name=name, model=model))


def rounding_of(words):
    return next((word for word in words if word in ("rz", "rm", "rp")), "rn")


def flushed(bits, words):
    return bits & F32.sign if "ftz" in words and bits & 0x7F800000 == 0 else bits


def arithmetic(words, *values):
    a, b, c = (*values, None)[:3]
    rounding = rounding_of(words)
    if words[0] in ("add", "sub"):
        value = plus(a, b if words[0] == "add" else -b, rounding)
    else:
        value = a * b if c is None else plus(a * b, c, rounding)
    if "sat" in words:
        value = min(value, 1) if value > 0 else 0.0
    # As the recording shows of one float: it is flushed if it is subnormal with all 24 bits.
    if "ftz" in words and abs(F32.decode(F32.encode(2 * value, rounding))) < 2**-125:
        return F32.sign * is_negative(value)
    return F32.encode(value, rounding)


def of_float_pairs(words, *operands):
    halves = zip(*(fields(operand, 32, 2) for operand in operands), strict=True)
    decoded = ([F32.decode(flushed(bits, words)) for bits in half] for half in halves)
    return packed([arithmetic(words, *values) for values in decoded], 32)


def of_mixed_floats(words, *operands):
    narrow = map(FORMATS[words[-1]].decode, operands[:-1])
    return arithmetic(words, *narrow, F32.decode(operands[-1]))


def extreme(words, *operands):
    sizes = [flushed(bits, words) & ~(F32.sign * ("abs" in words)) for bits in operands]
    numbers = [bits for bits in sizes if not is_nan(F32.decode(bits))]
    if not numbers or ("NaN" in words and numbers != sizes):
        return F32.encode(math.nan)
    pick = min if "min" in words else max
    return pick(numbers, key=lambda bits: (F32.decode(bits), bits < F32.sign))


def extreme_of_team(words, columns):
    teams, values = columns
    warps = (range(thread & ~31, (thread | 31) + 1) for thread in range(len(values)))
    return [
        [
            extreme(words, *(values[other] for other in warp if teams[other] == team))
            for team, warp in zip(teams, warps, strict=True)
        ]
    ]


@for_target("sm_100a")
def floats():
    yield modelled("(add|sub|mul).(rn|rz|rm|rp|rn.ftz).f32x2", "T = T T", of_float_pairs)
    yield modelled("fma.(rn|rm|rz.ftz).f32x2", "T = T T T", of_float_pairs)
    yield modelled("(add|sub)(|.rm|.rz.sat).f32.(f16|bf16)", "D = T D", of_mixed_floats)
    yield modelled("fma.(rn|rp|rn.sat).f32.(f16|bf16)", "D = T T D", of_mixed_floats)
    yield modelled("(min|max)(|.ftz.NaN|.abs).f32", "T = T T T", extreme, note="of three")
    for opcode in spellings("redux.sync.(min|max)(|.abs|.NaN).f32"):
        body = f"match.any.sync.b32 r0, a0, -1; {opcode} d0, a1, r0"
        model = partial(extreme_of_team, opcode.split("."))
        yield forms(body, "f32 = b32:0..9 f32", name=opcode, model=model)


def to_power(words, value):
    if is_nan(value):
        return 255
    size, most = abs(value), 255 - ("satfinite" in words)
    if not is_finite(size) or size == 0:
        return most * bool(size)
    below = floor_log2(size)
    return min(max(below + ("rp" in words and size > Fraction(2) ** below) + 127, 0), most)


def encoded(words, element, value, rounding):
    if element == "ue8m0":
        return to_power(words, value)
    if "relu" in words and not is_nan(value) and is_negative(value):
        value = 0.0
    if element == "s2f6":
        return 127 if is_nan(value) else round(min(max(value * 64, -128), 127))
    return FORMATS[element].encode(value, rounding, "satfinite" in words)


def decoded(element, bits):
    if element == "s2f6":
        return Fraction((bits ^ 128) - 128, 64) or 0.0
    return power_of(bits) if element == "ue8m0" else FORMATS[element].decode(bits)


def random_fractions(element, count, bits):
    """The manual gives two of four elements 16 bits together. We give each 8 of them."""
    if count == 2:
        whole = 2**13 if element == "f16" else 2**16
        return [Fraction(half % whole, whole) for half in fields(bits, 16, 2)]
    order = (0, 2, 1, 3) if element == "e2m1" else range(4)
    return [Fraction(fields(bits, 8, 4)[byte], 256) for byte in order]


def convert(words, *operands):
    (to, _, count), source = words[-2].partition("x"), words[-1].removesuffix("x2")
    if source == "f32":
        inputs = reversed(operands[: int(count)])
    else:
        inputs = fields(operands[0], WIDTHS.get(source, 8), 2)
    values = [decoded(source, bits) for bits in inputs]
    if "scaled::n2::ue8m0" in words:
        scales = map(power_of, fields(operands[-1], 8, 2))
        pairs = zip(values, scales, strict=True)
        values = [value * scale if to == "bf16" else value / scale for value, scale in pairs]
    roundings = [rounding_of(words)] * len(values)
    if "rs" in words:
        roundings = random_fractions(to, len(values), operands[-1])
    results = [encoded(words, to, *pair) for pair in zip(values, roundings, strict=True)]
    return packed(results, WIDTHS.get(to, 8))


def to_tensor_float(words, a):
    return encoded(words, "tf32", F32.decode(a), rounding_of(words)) << 13


@for_target("sm_100a")
def conversions():
    small, relu, scaled = "(e2m1x2|e2m3x2|e3m2x2)", "(|.relu)", ".scaled::n2::ue8m0"
    # Of any size, and on a grid that has every tie.
    for note, value in (("", "f32"), ("near ties", "f32:-9..9/32")):
        pattern = f"cvt.rn.satfinite{relu}.(e2m1x2|e2m3x2|e3m2x2|s2f6x2).f32"
        yield modelled(pattern, f"b16 = {value} {value}", convert, note=note)
    yield modelled(f"cvt.rn.satfinite.{small}.(f16x2|bf16x2)", "b16 = T", convert)
    yield modelled(f"cvt.rn.satfinite{relu}.(e4m3x2|e5m2x2).bf16x2", "D = T", convert)
    yield modelled(f"cvt.rn{relu}.f16x2.{small}", "f16x2 = b16:0..65536", convert)
    yield modelled(
        "cvt.rn.bf16x2.(e2m1x2|e3m2x2|e4m3x2|e5m2x2|ue8m0x2|s2f6x2)",
        "bf16x2 = b16:0..65536",
        convert,
    )
    yield modelled("cvt.(rz|rp)(|.satfinite).ue8m0x2.f32", "b16 = f32 f32", convert)
    yield modelled("cvt.(rz|rp)(|.satfinite).ue8m0x2.bf16x2", "b16 = T", convert)
    least = "f32:0x400000~2"
    yield modelled("cvt.rp.ue8m0x2.f32", f"b16 = {least} {least}", convert, note="near the least")
    yield modelled(f"cvt.rn.satfinite{scaled}.s2f6x2.f32", "b16 = f32 f32 b16:0x8383~4", convert)
    yield modelled(f"cvt.rn.satfinite{scaled}.s2f6x2.bf16x2", "b16 = T b16:0..65536", convert)
    yield modelled(
        f"cvt.rn(|.satfinite.relu){scaled}.bf16x2.(s2f6x2|e5m2x2)",
        "bf16x2 = b16:0..65536 b16:0..65536",
        convert,
    )
    yield modelled(f"cvt.(rn|rz).satfinite{relu}.tf32.f32", "f32 = f32", to_tensor_float)
    yield modelled("cvt.rs(|.relu.satfinite).(f16x2|bf16x2).f32", "D = T T b32:bits", convert)
    tiny, huge = "f32:-1e-6..1e-6", "f32:65400..65600"
    yield modelled("cvt.rs.f16x2.f32", f"D = {tiny} {huge} b32:bits", convert, note="at the ends")
    for pattern, result in (
        ("e4m3x4", "e4m3x4"),
        ("e5m2x4", "e5m2x4"),
        ("(e2m3x4|e3m2x4)", "b32"),
        ("e2m1x4", "b16"),
    ):
        yield modelled(
            f"cvt.rs{relu}.satfinite.{pattern}.f32",
            f"{result} = f32 f32:-7..7 f32:-1..1 f32:0..0.01 b32:bits",
            convert,
            "d0, {a0, a1, a2, a3}, a4",
        )


def of_integer_parts(words, *operands):
    width = int(words[-1][1:].partition("x")[0])
    least = -(2 ** (width - 1)) if words[-1][0] == "s" else 0
    operation = {"add": sum, "min": min, "max": max, "neg": lambda x: -x[0]}
    operation["sub"] = lambda x: x[0] - x[1]
    results = []
    for parts in zip(*(fields(bits, width, 32 // width) for bits in operands), strict=True):
        value = operation[words[0]]([(part - least) % 2**width + least for part in parts])
        value = max(value, 0) if "relu" in words else value
        results.append(min(max(value, least), least + 2**width - 1) if "sat" in words else value)
    return packed(results, width)


def carryless(words, a, b, c):
    product = reduce(int.__xor__, (b << bit for bit in range(64) if a >> bit & 1), 0)
    return fields(product, 64, 2)["hi" in words] ^ c


@for_target("sm_120a")
def integers():
    two = "b32 = b32:bits b32:bits"
    yield modelled("(add|add.sat|sub|sub.sat|min|max).(u8x4|s8x4)", two, of_integer_parts)
    yield modelled("(add.sat.u16x2|add.sat.s16x2|add.sat.u32|max.relu.s8x4)", two, of_integer_parts)
    yield modelled("neg.s8x4", "b32 = b32:bits", of_integer_parts)
    yield modelled("clmad.(lo|hi).u64", "T = T T T", carryless)


FAMILIES = (floats, conversions, integers)
