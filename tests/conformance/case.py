"""A case is a few instructions that every thread runs on operands of its own."""

import itertools
import math
import re
import struct
import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import wraps

from values import THREADS, bits_of, column_of, distance, is_same

HEADING = """.version {version}
.target {target}
.address_size 64
.global .align 32 .b8 spare[{spare_bytes}];
{declarations}
.visible .entry test(.param .u64 input, .param .u64 output)
{{
.reg .b64 in, out, object, mine, x<4>; .reg .b32 thread, tile, own, r<8>; .reg .pred p<2>;
.shared .align 32 .b8 memory[{tile_bytes}];
mov.u32 thread, %tid.x; mov.u32 r0, %ctaid.x; mad.lo.u32 r0, r0, {threads}, thread;
ld.param.u64 in, [input]; cvta.to.global.u64 in, in; ld.global.u64 object, [in];
ld.param.u64 out, [output]; cvta.to.global.u64 out, out;
mad.wide.u32 in, r0, 8, in; mad.wide.u32 out, r0, 8, out;
mov.u32 tile, memory; mad.lo.u32 own, thread, 16, tile;
mov.u64 mine, spare; mad.wide.u32 mine, r0, 32, mine;
"""
# Of PTX. The targets after sm_90 take the newest.
VERSIONS = {"sm_89": "8.5", "sm_90a": "8.8"}
NEWEST_VERSION = "9.3"
# As `declarations`, it gives a case a kernel of its own.
ALONE = "// alone"
TYPE = r"(?<=\.)(?:[busf]\d+(?:x2)?|bf16(?:x2)?|e\dm\dx2|pred)\b"


@dataclass(frozen=True)
class Fault:
    """Where a case ran, it has how many results are wrong, and the largest of their errors."""

    text: str
    wrong: int = 0
    error: float = math.inf


@dataclass
class Case:
    """`body` reads a0, a1... and sets d0, d1... It may use the registers of HEADING, where `own`
    is the thread's 16 bytes of the shared `tile`, `mine` is its 32 bytes of global memory, and
    `object` is the handle of `resource`.

    Where there is no GPU to record, `model` computes the results' columns from the operands'."""

    name: str
    body: str
    results: list
    operands: list
    tolerance: tuple | None = None
    declarations: str = ""
    resource: object = None
    target: str = "sm_89"
    model: Callable | None = None

    def columns(self, count):
        return [column_of(operand, slot, count) for slot, operand in enumerate(self.operands)]

    def fingerprint(self):
        """Changes with all that the results depend on."""
        parts = (self.body, self.declarations, self.results, self.resource, self.columns(THREADS))
        return f"{zlib.crc32(repr(parts).encode()):08x}"

    def modelled_output(self, count):
        columns = self.model(self.columns(count))
        return b"".join(struct.pack(f"<{count}Q", *column) for column in columns)

    def fault(self, expected, actual, count):
        """What differs between two outputs, or None."""
        if expected == actual:
            return None
        words = len(self.results) * count
        pairs = zip(
            *(struct.unpack_from(f"<{words}Q", side) for side in (expected, actual)), strict=True
        )
        wrong = [
            (*divmod(index, count), want, got)
            for index, (want, got) in enumerate(pairs)
            if not is_same(self.results[index // count], want, got, self.tolerance)
        ]
        if expected[8 * words :] != actual[8 * words :]:
            return Fault("the surface differs")
        if not wrong:
            return None
        error = max(distance(self.results[result], want, got) for result, _, want, got in wrong)
        result, thread, want, got = wrong[0]
        given = " ".join(hex(column[thread]) for column in self.columns(count)[:4])
        first = f"thread {thread} ({given}): d{result} is {got:#x}, not {want:#x}"
        return Fault(f"{len(wrong)} wrong, by up to {error}; {first}", len(wrong), error)


def spellings(pattern):
    """`add(|.sat)` is `add` and `add.sat`."""
    pieces = re.split(r"\(([^()]*\|[^()]*)\)", pattern)
    choices = [piece.split("|") if index % 2 else [piece] for index, piece in enumerate(pieces)]
    return map("".join, itertools.product(*choices))


def forms(pattern, signature, tolerance=None, name=None, **details):
    """A case for each spelling. `signature` is `results = operands`, in which T stands for the
    first instruction's last type, and D for the type before that. A bare opcode gets them in
    order."""
    for text in spellings(pattern):
        types = ["", ""] + re.findall(TYPE, text.split()[0])
        typed = signature.replace("T", types[-1]).replace("D", types[-2])
        results, operands = (side.split() for side in typed.split("="))
        registers = [f"d{i}" for i in range(len(results))] + [f"a{i}" for i in range(len(operands))]
        body = text if " " in text else f"{text} {', '.join(registers)}"
        yield Case(name or text, body + ";", results, operands, tolerance, **details)


def for_target(target):
    """Decorates a family whose instructions need that architecture."""

    def decorate(family):
        @wraps(family)
        def groups():
            for group in family():
                yield (replace(case, target=target) for case in group)

        return groups

    return decorate


def register_type(operand):
    bits = bits_of(operand.partition(":")[0])
    return "pred" if bits == 1 else f"b{max(bits, 16)}"


def kernel_of(cases, count):
    """The PTX and the input of one kernel that runs all `cases` in `count` threads. Input and
    output are columns of 8 bytes for each thread, and the input starts with room for `object`."""
    text = HEADING.format(
        version=VERSIONS.get(cases[0].target, NEWEST_VERSION),
        target=cases[0].target,
        spare_bytes=32 * count,
        declarations="\n".join(case.declarations for case in cases),
        tile_bytes=16 * THREADS,
        threads=THREADS,
    )
    data, output_bytes = bytearray(16), 0
    for case in cases:
        text += "{\n"
        for slot, column in enumerate(case.columns(count)):
            kind, source = register_type(case.operands[slot]), f"[in+{len(data)}]"
            text += f".reg .{kind} a{slot}; "
            if kind == "pred":
                text += f"ld.global.b32 r0, {source}; setp.ne.b32 a{slot}, r0, 0;\n"
            else:
                text += f"ld.global.{kind} a{slot}, {source};\n"
            data += struct.pack(f"<{count}Q", *column)
        kinds = list(map(register_type, case.results))
        text += "".join(f".reg .{kind} d{slot}; " for slot, kind in enumerate(kinds))
        text += f"\n{case.body}\n"
        for slot, kind in enumerate(kinds):
            target = f"[out+{output_bytes}]"
            if kind == "pred":
                text += f"selp.b32 r0, 1, 0, d{slot}; st.global.b32 {target}, r0;\n"
            else:
                text += f"st.global.{kind} {target}, d{slot};\n"
            output_bytes += 8 * count
        text += "}\n"
    return text + "ret;\n}\n", data, output_bytes
