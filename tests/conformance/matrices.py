"""mma, wmma, and the instructions that move their matrices."""

from case import for_target, forms, spellings

# Only the sign of a zero depends on the order of a sum of small whole numbers.
ANY_ZERO = (0, 0)


def vector(letter, first, count):
    return "{" + ", ".join(f"{letter}{first + index}" for index in range(count)) + "}"


FACTORS = {"f16": "f16x2", "bf16": "bf16x2", "tf32": "f32", "f64": "f64"}
FACTORS |= {"e4m3": "e4m3x4", "e5m2": "e5m2x4"}


def product(pattern, counts, sparsity=None, selectors=""):
    """`counts` are the registers of A, B, C and D."""
    for opcode in spellings(pattern):
        d, a, b, c = opcode.removesuffix(".xor.popc").removesuffix(".and.popc").split(".")[-4:]
        kinds = [f"{FACTORS[t]}:-3..4/1" if t in FACTORS else "b32:bits" for t in (a, b)]
        kinds.append(c if c == "s32" else f"{FACTORS.get(c, c)}:-9..9/1")
        operands = [kind for kind, count in zip(kinds, counts, strict=False) for _ in range(count)]
        vectors = [vector("a", sum(counts[:index]), counts[index]) for index in range(3)]
        text = f"{opcode} {vector('d', 0, counts[3])}, {', '.join(vectors)}"
        signature = f"{FACTORS.get(d, d)} " * counts[3] + "= " + " ".join(operands)
        if sparsity is None:
            yield from forms(text, signature, ANY_ZERO, name=opcode)
        for selector in selectors:
            yield from forms(
                f"{text}, a{len(operands)}, {selector}",
                f"{signature} b32:{sparsity}",
                ANY_ZERO,
                name=f"{opcode} {selector}",
            )


HALVES = "f32.(f16.f16|bf16.bf16).f32"
BYTES = "(|satfinite.)s32.(s8.s8|u8.s8).s32"
NIBBLES = "(|satfinite.)s32.(s4.u4|u4.s4).s32"
EIGHTS = "f32.(e4m3.e5m2|e5m2.e4m3).f32"


def dense_matrices():
    quads = "mma.sync.aligned.m8n8k4.(row|col).(row|col)"
    yield product(f"{quads}.f16.f16.f16.f16", (2, 2, 4, 4))
    yield product(f"{quads}.f32.f16.f16.f32", (2, 2, 8, 8))
    yield product(f"{quads}.f32.f16.f16.f16", (2, 2, 4, 8))
    for shape, types, counts in (
        ("m8n8k4", "f64.f64.f64.f64", (1, 1, 2, 2)),
        ("m16n8k4", "f32.tf32.tf32.f32", (2, 1, 4, 4)),
        ("m16n8k8", "f32.tf32.tf32.f32", (4, 2, 4, 4)),
        ("m16n8k8", HALVES, (2, 1, 4, 4)),
        ("m16n8k16", HALVES, (4, 2, 4, 4)),
        ("m16n8k8", "f16.f16.f16.f16", (2, 1, 2, 2)),
        ("m16n8k16", "f16.f16.f16.f16", (4, 2, 2, 2)),
        ("m8n8k16", BYTES, (1, 1, 2, 2)),
        ("m16n8k16", BYTES, (2, 1, 4, 4)),
        ("m16n8k32", BYTES, (4, 2, 4, 4)),
        ("m16n8k32", EIGHTS, (4, 2, 4, 4)),
        ("m8n8k32", NIBBLES, (1, 1, 2, 2)),
        ("m16n8k32", NIBBLES, (2, 1, 4, 4)),
        ("m16n8k64", NIBBLES, (4, 2, 4, 4)),
        ("m8n8k128", "s32.b1.b1.s32.(xor|and).popc", (1, 1, 2, 2)),
        ("m16n8k128", "s32.b1.b1.s32.(xor|and).popc", (2, 1, 4, 4)),
        ("m16n8k256", "s32.b1.b1.s32.(xor|and).popc", (4, 2, 4, 4)),
    ):
        yield product(f"mma.sync.aligned.{shape}.row.col.{types}", counts)
    fill = (
        "bar.sync 0; st.shared.v4.b32 [own], {a0, a1, a2, a3}; bar.sync 0; xor.b32 r0, thread, 37;"
    )
    fill += " mad.lo.u32 r0, r0, 16, tile;"
    for count in (1, 2, 4):
        for opcode in spellings(f"ldmatrix.sync.aligned.m8n8.x{count}(|.trans).shared.b16"):
            text = f"{fill} {opcode} {vector('d', 0, count)}, [r0]; bar.sync 0"
            yield forms(text, "b32 " * count + "=" + " b32:bits" * 4, name=opcode)
    yield forms("movmatrix.sync.aligned.m8n8.trans.b16", "b32 = b32:bits")


def sparse_matrices():
    ordered = "mma.sp::ordered_metadata.sync.aligned"
    for shape, types, counts, selectors in (
        ("m16n8k16", HALVES, (2, 2, 4, 4), "013"),
        ("m16n8k32", HALVES, (4, 4, 4, 4), "01"),
        ("m16n8k16", "f16.f16.f16.f16", (2, 2, 2, 2), "2"),
        ("m16n8k32", "f16.f16.f16.f16", (4, 4, 2, 2), "1"),
        ("m16n8k8", "f32.tf32.tf32.f32", (2, 2, 4, 4), "03"),
        ("m16n8k16", "f32.tf32.tf32.f32", (4, 4, 4, 4), "01"),
        ("m16n8k32", BYTES, (2, 2, 4, 4), "01"),
        ("m16n8k64", BYTES, (4, 4, 4, 4), "0"),
        ("m16n8k64", EIGHTS, (4, 4, 4, 4), "0"),
        ("m16n8k64", NIBBLES, (2, 2, 4, 4), "01"),
        ("m16n8k128", NIBBLES, (4, 4, 4, 4), "0"),
    ):
        sparsity = "one-of-two" if "tf32" in types else "two-of-four"
        yield product(f"{ordered}.{shape}.row.col.{types}", counts, sparsity, selectors)
    for types in ("k16.row.col.f32.f16.f16.f32", "k32.row.col.s32.s8.s8.s32"):
        yield product(f"mma.sp.sync.aligned.m16n8{types}", (2, 2, 4, 4), "any-two-of-four", "1")


def inexact(opcode, counts, factor, addend, tolerance):
    vectors = [vector("a", sum(counts[:index]), counts[index]) for index in range(3)]
    text = f"mma.sync.aligned.{opcode} {vector('d', 0, counts[2])}, {', '.join(vectors)}"
    result = addend.partition(":")[0]
    signature = f"{result} " * counts[2] + "=" + f" {factor}" * (counts[0] + counts[1])
    signature += f" {addend}" * counts[2]
    return forms(text, signature, tolerance, name=f"mma {opcode} of {factor}")


def inexact_matrices():
    for opcode in spellings("m8n8k4.row.col(|.rz|.rm|.rp).f64.f64.f64.f64"):
        yield inexact(opcode, (1, 1, 2), "f64:-3..3", "f64:-9..9", None)
    # The order and the rounding of these sums differ between NVIDIA's generations.
    close = (0, 2**-16)
    yield inexact("m16n8k8.row.col.f32.tf32.tf32.f32", (4, 2, 4), "f32:-2..2", "f32:-2..2", close)
    yield inexact("m16n8k16.row.col.f32.f16.f16.f32", (4, 2, 4), "f16x2:-2..2", "f32:-2..2", close)
    yield inexact(
        "m16n8k16.row.col.f16.f16.f16.f16", (4, 2, 2), "f16x2:0..1", "f16x2:0..1", (2**-10, 0)
    )


# A shape, the type of A and B, the type of C, and the registers of A, B and C.
FRAGMENTS = [
    (shape, factor, addend, counts)
    for shape, rows, columns in (("m16n16k16", 2, 2), ("m8n32k16", 1, 4), ("m32n8k16", 4, 1))
    for factor, addend, counts in (
        ("f16", "f16", (8, 8, 4)),
        ("f16", "f32", (8, 8, 8)),
        ("bf16", "f32", (2 * rows, 2 * columns, 8)),
        ("s8", "s32", (rows, columns, 8)),
    )
] + [
    ("m16n16k8", "tf32", "f32", (4, 4, 8)),
    ("m8n8k4", "f64", "f64", (1, 1, 2)),
    ("m8n8k32", "u4", "s32", (1, 1, 2)),
    ("m8n8k128", "b1", "s32", (1, 1, 2)),
]


def fill(kind):
    """Fills `tile` from the first operands, and gives their signature."""
    count = 2 if kind.startswith("f64") else 4
    store = f"st.shared.v{count}.b{128 // count} [own], {vector('a', 0, count)};"
    return f"bar.sync 0; {store} bar.sync 0;", f" {kind}" * count


def warp_matrices():
    """The manual does not say what a fragment holds, but programs have come to rely on it."""
    for shape, factor, addend, counts in FRAGMENTS:
        is_packed = factor in ("u4", "b1")
        for role, kind, count in zip("abc", (factor, factor, addend), counts, strict=True):
            if (role, factor) == ("c", "bf16") or (
                role != "c" and (factor, addend) == ("f16", "f32")
            ):
                continue
            held = "f64" if kind == "f64" else "b32"
            start, operands = fill("f64:-9..9" if kind == "f64" else "b32:bits")
            layouts = {"a": "row", "b": "col"}.get(role) if is_packed else None
            stride = {"u4": 64, "b1": 256}.get(kind, 32)
            for layout in spellings(layouts or "(row|col)"):
                for more in ("", f", {stride}"):
                    opcode = f"wmma.load.{role}.sync.aligned.{layout}.{shape}.shared.{kind}"
                    text = f"{start} {opcode} {vector('d', 0, count)}, [tile]{more}; bar.sync 0"
                    yield forms(text, f"{held} " * count + f"={operands}", name=opcode + more)
                if role == "c":
                    opcode = f"wmma.store.d.sync.aligned.{layout}.{shape}.shared.{kind}"
                    text = f"{start} setp.lt.u32 p0, thread, 32;"
                    values = ", ".join(f"a{index}" for index in range(count))
                    text += f" @p0 {opcode} [tile], {{{values}}}, 32; bar.sync 0;"
                    text += " ld.shared.v2.b64 {d0, d1}, [own]; bar.sync 0"
                    yield forms(text, f"b64 b64 ={operands * 2}", name=opcode)


def warp_products():
    for shape, factor, addend, counts in FRAGMENTS:
        start, operands = fill(f"{FACTORS[factor]}:-3..4/1" if factor in FACTORS else "b32:bits")
        held, result = "f64" if factor == "f64" else "b32", FACTORS.get(addend, addend)
        types = f"{addend}.{addend}" if factor == "f16" else f"{addend}.{factor}.{factor}.{addend}"
        operation = ".xor.popc" if factor == "b1" else ""
        a, b = vector("u", 0, counts[0]), vector("v", 0, counts[1])
        c = vector("a", len(operands.split()), counts[2])
        operands += f" {result}{'' if addend == 's32' else ':-9..9/1'}" * counts[2]
        for layouts in spellings("row.col" if factor in ("u4", "b1") else "(row.col|col.row)"):
            for tail in spellings("(|.satfinite)" if factor in ("s8", "u4") else ""):
                opcode = f"wmma.mma{operation}.sync.aligned.{layouts}.{shape}.{types}{tail}"
                text = f".reg .{held} u<8>, v<8>; {start}"
                text += (
                    f" wmma.load.a.sync.aligned.{layouts[:3]}.{shape}.shared.{factor} {a}, [tile];"
                )
                text += f" wmma.load.b.sync.aligned.{layouts[4:]}.{shape}.shared.{factor}"
                text += f" {b}, [tile+2048];"
                text += f" {opcode} {vector('d', 0, counts[2])}, {a}, {b}, {c}; bar.sync 0"
                yield forms(text, f"{result} " * counts[2] + f"={operands}", ANY_ZERO, name=opcode)


@for_target("sm_90a")
def later_matrices():
    for shape, counts in (("k4", (2, 1, 4, 4)), ("k8", (4, 2, 4, 4)), ("k16", (8, 4, 4, 4))):
        yield product(f"mma.sync.aligned.m16n8{shape}.row.col.f64.f64.f64.f64", counts)
        # A directed rounding takes long to compile, and is the same code in each shape.
        roundings = "(|.rp)" if shape == "k4" else ""
        for opcode in spellings(f"m16n8{shape}.row.col{roundings}.f64.f64.f64.f64"):
            yield inexact(opcode, counts[:3], "f64:-3..3", "f64:-9..9", None)
    yield product(f"mma.sync.aligned.m16n8k16.row.col.{EIGHTS}", (2, 1, 4, 4))
    yield product("mma.sync.aligned.m16n8k16.row.col.f16.e4m3.e5m2.f16", (2, 1, 2, 2))
    yield product("mma.sync.aligned.m16n8k32.row.col.f16.e4m3.e4m3.f16", (4, 2, 2, 2))
    start = "bar.sync 0; st.shared.v2.b64 [own], {0, 0}; bar.sync 0; xor.b32 r0, thread, 37;"
    start += " mad.lo.u32 r0, r0, 16, tile; cvt.u64.u32 x0, r0; cvta.shared.u64 x0, x0;"
    for count in (1, 2, 4):
        for opcode in spellings(f"stmatrix.sync.aligned.m8n8.x{count}(.shared|.trans).b16"):
            text = f"{start} {opcode} [{'r0' if 'shared' in opcode else 'x0'}],"
            text += f" {vector('a', 0, count)}; bar.sync 0; ld.shared.v2.b64 {{d0, d1}}, [own]"
            yield forms(text, "b64 b64 =" + " b32:bits" * count, name=opcode)


FAMILIES = (
    dense_matrices,
    sparse_matrices,
    inexact_matrices,
    warp_matrices,
    warp_products,
    later_matrices,
)
