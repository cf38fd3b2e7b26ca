"""The matrix instructions of sm_120, held to models that follow the manual's tables."""

from functools import partial

from case import for_target, forms, spellings
from exact import FORMATS, fields, packed, power_of
from matrices import ANY_ZERO, fill, vector
from modelled import F32


def per_warp(function):
    """Makes a model of a function from each lane's operands to each lane's results."""

    def model(columns):
        threads = list(zip(*columns, strict=True))
        warps = (function(threads[first : first + 32]) for first in range(0, len(threads), 32))
        return zip(*(results for warp in warps for results in warp), strict=True)

    return model


def load(opcode, count, lanes):
    """Each lane's operands are the row whose address it gives."""
    bits = {"b6x16_p32": 6, "b4x16_p64": 4, "b8": 8}[opcode.rpartition(".")[2]]
    rows = [fields(packed(lane, 32), bits, 16) for lane in lanes]
    if "m16n16" in opcode:
        matrices = (rows[:16], rows[16:])
        rows = [column for matrix in matrices for column in zip(*matrix, strict=True)]
    return [
        [packed(rows[8 * index + lane // 4][lane % 4 * 4 :][:4], 8) for index in range(count)]
        for lane in range(32)
    ]


def store(lanes):
    """Each lane's results are the row whose address it gives."""
    rows = [[0] * 16 for _ in range(32)]
    for lane, registers in enumerate(lanes):
        for matrix, register in enumerate(registers):
            for index, byte in enumerate(fields(register, 8, 4)):
                row, column = lane // 4 + index // 2 * 8, lane % 4 * 2 + index % 2
                rows[8 * matrix + column][row] = byte
    return [fields(packed(row, 8), 64, 2) for row in rows]


@for_target("sm_120a")
def moves():
    start, operands = fill("b32:bits")
    for pattern, count in (
        ("m8n16.x1.shared.b8x16.b6x16_p32", 1),
        ("m8n16.x4.shared.b8x16.(b6x16_p32|b4x16_p64)", 4),
        ("m16n16.x1.trans.shared.b8", 2),
        ("m16n16.x2.trans.shared.(b8|b8x16.b6x16_p32|b8x16.b4x16_p64)", 4),
    ):
        for opcode in spellings(f"ldmatrix.sync.aligned.{pattern}"):
            text = f"{start} {opcode} {vector('d', 0, count)}, [own]; bar.sync 0"
            model = per_warp(partial(load, opcode, count))
            yield forms(text, "b32 " * count + f"={operands}", name=opcode, model=model)
    for count in (1, 4):
        opcode = f"stmatrix.sync.aligned.m16n8.x{count}.trans.shared.b8"
        text = f"st.shared.v2.b64 [own], {{0, 0}}; bar.sync 0; {opcode} [own],"
        text += f" {vector('a', 0, count)}; bar.sync 0; ld.shared.v2.b64 {{d0, d1}}, [own]"
        yield forms(text, "b64 b64 =" + " b32:bits" * count, name=opcode, model=per_warp(store))


def line_of(lanes, group, registers, kind, width):
    """The row or column that a group of four lanes holds in these registers."""
    words = [lanes[4 * group + member][register] for register in registers for member in range(4)]
    shift = 2 if (kind, width) == ("e2m1", 8) else 0
    elements = (field for word in words for field in fields(word, width, 32 // width))
    return [FORMATS[kind].decode(field >> shift) for field in elements]


def scaled(line, word, first_byte, blocks, kind):
    decode = power_of if kind == "ue8m0" else FORMATS["e4m3"].decode
    scales = [decode(byte) for byte in fields(word, 8, 4)[first_byte:]]
    return [value * scales[index * blocks // len(line)] for index, value in enumerate(line)]


def product(a, b, width, scaling, lanes):
    """A lane's operands are 4 registers of A, 2 of B, 4 of C, and then the scales of A and B."""
    rows = [line_of(lanes, row % 8, (row // 8, row // 8 + 2), a, width) for row in range(16)]
    columns = [line_of(lanes, column, (4, 5), b, width) for column in range(8)]
    if scaling:
        kind, blocks, (byte_a, thread_a), (byte_b, thread_b) = scaling
        rows = [
            scaled(row, lanes[index % 8 * 4 + 2 * thread_a + index // 8][10], byte_a, blocks, kind)
            for index, row in enumerate(rows)
        ]
        columns = [
            scaled(column, lanes[4 * index + thread_b][11], byte_b, blocks, kind)
            for index, column in enumerate(columns)
        ]

    def result(lane, index):
        row, column = rows[lane // 4 + index // 2 * 8], columns[lane % 4 * 2 + index % 2]
        total = sum(x * y for x, y in zip(row, column, strict=True))
        return F32.encode(total + F32.decode(lanes[lane][6 + index]))

    return [[result(lane, index) for index in range(4)] for lane in range(32)]


@for_target("sm_120a")
def products():
    """The factors and scales are such that every sum is exact."""
    factors = {"e4m3": "e4m3x4:-3..4/1", "e3m2": "b8x4:0..64", "e2m3": "b8x4:0..64"}
    scales = {"ue8m0": "b8x4:126..129", "ue4m3": "e4m3x4:1..3/2"}
    for kind, a, b, scaling in (
        ("k32.row.col.kind::f8f6f4", "e2m1", "e3m2", None),
        ("k32.row.col.kind::f8f6f4", "e2m3", "e4m3", None),
        ("k32.row.col.kind::mxf8f6f4.block_scale", "e4m3", "e2m1", ("ue8m0", 1, (3, 1), (1, 2))),
        ("k64.row.col.kind::mxf4.block_scale", "e2m1", "e2m1", ("ue8m0", 2, (2, 0), (0, 3))),
        (
            "k64.row.col.kind::mxf4nvf4.block_scale.scale_vec::4X",
            "e2m1",
            "e2m1",
            ("ue4m3", 4, (0, 1), (0, 1)),
        ),
    ):
        width = 4 if "mxf4" in kind else 8
        opcode = f"mma.sync.aligned.m16n8{kind}.f32.{a}.{b}.f32"
        registers = [vector("d", 0, 4), vector("a", 0, 4), vector("a", 4, 2), vector("a", 6, 4)]
        operands = [factors.get(each, "b32:bits") for each in [a] * 4 + [b] * 2]
        operands += ["f32:-9..9/1"] * 4
        if scaling:
            opcode += f".{scaling[0]}"
            for register, (byte, thread) in zip(("a10", "a11"), scaling[2:], strict=True):
                registers.append(f"{register}, {{{byte}, {thread}}}")
                operands.append(scales[scaling[0]])
        yield forms(
            f"{opcode} {', '.join(registers)}",
            "f32 " * 4 + "= " + " ".join(operands),
            ANY_ZERO,
            name=opcode,
            model=per_warp(partial(product, a, b, width, scaling)),
        )


FAMILIES = (moves, products)
