"""The instructions after sm_90, held to models that follow the manual's words."""

import math
from dataclasses import replace
from fractions import Fraction
from functools import partial, reduce

from asynchronous import COMPLETES, GATE, start, wait
from case import ALONE, for_target, forms, spellings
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


def case(name, body, signature, function, declarations=ALONE):
    return forms(body, signature, name=name, model=per_thread(function), declarations=declarations)


@for_target("sm_120a")
def memory():
    yield case(
        "256 bits at once",
        "st.global.v4.b64 [mine], {a0, a1, a2, a3}; mov.b64 {r0, r1}, a4;"
        " st.global.L2::evict_last.v8.b32 [mine], {_, r0, _, _, _, _, r1, _};"
        " ld.global.v8.b32 {d0, d1, d2, _, _, d3, d4, d5}, [mine];"
        " ld.global.L2::evict_first.v4.b64 {_, d6, d7, _}, [mine]",
        "b32 " * 6 + "b64 b64 =" + " b64" * 5,
        lambda a, b, c, d, e: (a % 2**32, e % 2**32, b % 2**32, c >> 32, e >> 32, d >> 32, b, c),
    )
    yield case(
        "st.bulk",
        "st.shared.v2.b64 [own], {a0, a1}; shl.b32 r0, a2, 3; cvt.u64.u32 x0, r0;"
        " st.bulk.weak.shared::cta [own], x0, 0; ld.shared.v2.b64 {d0, d1}, [own]",
        "b64 b64 = b64 b64 u32:0..3",
        lambda a, b, words: (a * (words < 1), b * (words < 2)),
    )
    yield case(
        "st.async and red.async to global memory",
        "st.async.release.gpu.global.b64 [mine], a0;"
        " red.async.mmio.release.sys.global.add.u64 [mine], a1; ld.acquire.gpu.b64 d0, [mine]",
        "b64 = b64 b64",
        lambda a, b: (a + b) % 2**64,
    )
    yield case(
        "st.async and red.async complete their bytes",
        f"st.shared.b32 [own+8], a0; {start(1)} mov.u32 r1, gate;"
        " @p0 mbarrier.arrive.expect_tx.shared.b64 _, [gate], 3072;"
        f" st.async.weak.shared::cluster.{COMPLETES}.v2.b32 [own], {{a1, a0}}, [r1];"
        f" red.async.relaxed.cluster.shared::cluster.{COMPLETES}.max.u32 [own+8], a1, [r1];"
        f" {wait('again', 0)} ld.shared.v4.b32 {{d0, d1, d2, r0}}, [own]",
        "u32 u32 u32 = u32 u32",
        lambda a, b: (b, a, max(a, b)),
        GATE,
    )
    yield case(
        "bulk copies within shared memory",
        ".shared .align 16 .b8 second[4096]; mov.u32 r1, second; mad.lo.u32 r1, thread, 16, r1;"
        f" st.shared.v4.b32 [own], {{a0, a0, a1, a1}}; {start(256)}"
        " mbarrier.arrive.expect_tx.shared.b64 _, [gate], 32;"
        f" cp.async.bulk.shared::cluster.shared::cta.{COMPLETES} [r1], [own], 16, [gate];"
        f" cp.reduce.async.bulk.shared::cluster.shared::cta.{COMPLETES}.add.u32"
        f" [r1], [own], 16, [gate]; {wait('again', 0)} ld.shared.v4.b32 {{d0, r0, r2, d1}}, [r1]",
        "u32 u32 = u32 u32",
        lambda a, b: (2 * a % 2**32, 2 * b % 2**32),
        GATE,
    )
    yield case(
        "a bulk copy reaches the blocks of its mask",
        "st.global.v2.b64 [mine], {a0, a0}; st.shared.v2.b64 [own], {7, 7};"
        f" {start(256)} cvt.u32.u16 r0, a1; shl.b32 r0, r0, 4;"
        " mbarrier.arrive.expect_tx.shared.b64 _, [gate], r0;"
        f" cp.async.bulk.shared::cluster.global.{COMPLETES}.multicast::cluster"
        f" [own], [mine], 16, [gate], a1; {wait('again', 0)} ld.shared.b64 d0, [own+8]",
        "b64 = b64 b16:0..2",
        lambda a, mask: a if mask else 7,
        GATE,
    )
    yield case(
        "a bulk copy may ignore bytes at its ends",
        f"st.global.v2.b64 [mine], {{a0, a1}}; {start(256)}"
        " mbarrier.arrive.expect_tx.shared.b64 _, [gate], 16;"
        f" cp.async.bulk.shared::cta.global.{COMPLETES}.ignore_oob [own], [mine], 16, 8, 4, [gate];"
        f" {wait('again', 0)} ld.shared.b32 d0, [own+8]",
        "b32 = b64 b64",
        lambda _, b: b % 2**32,
        GATE,
    )
    yield case(
        "a bulk copy takes the bytes of its mask",
        "st.global.v2.b64 [mine], {0, 0}; st.shared.v2.b64 [own], {a0, a0}; fence.proxy.async;"
        " cp.async.bulk.global.shared::cta.bulk_group.cp_mask [mine], [own], 16, a1;"
        " cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;"
        " ld.global.v2.b64 {d0, d1}, [mine]",
        "b64 b64 = b64 b16:0..65536",
        lambda a, mask: tuple(
            a & packed([255 * bit for bit in fields(half, 1, 8)], 8) for half in fields(mask, 8, 2)
        ),
    )
    # An H200 hangs on this, unless its launch names a cluster.
    yield case(
        "the cluster's barrier waits for arrivals alone",
        "st.shared.b32 [own], 0; barrier.cluster.arrive; setp.lt.u32 p0, thread, 32;"
        " @p0 barrier.cluster.wait; @p0 st.shared.b32 [own], 41; bar.sync 1;"
        " ld.shared.b32 d0, [tile]; @!p0 barrier.cluster.wait; xor.b32 d0, d0, a0",
        "b32 = b32",
        lambda a: a ^ 41,
    )
    yield case(
        "no block is left to cancel",
        f".reg .b128 response; {start(1)} @p0 mbarrier.arrive.expect_tx.shared.b64 _, [gate], 16;"
        f" @p0 clusterlaunchcontrol.try_cancel.async.shared::cta.{COMPLETES}.b128 [tile], [gate];"
        f" {wait('again', 0)} ld.shared.b128 response, [tile];"
        " clusterlaunchcontrol.query_cancel.is_canceled.pred.b128 p0, response; mov.b32 d0, a0;"
        " @p0 clusterlaunchcontrol.query_cancel.get_first_ctaid.v4.b32.b128 {d0, _, _, _},"
        " response; setmaxnreg.dec.sync.aligned.u32 40",
        "b32 = b32",
        lambda a: a,
        GATE,
    )


FAMILIES = (floats, conversions, integers, memory)
