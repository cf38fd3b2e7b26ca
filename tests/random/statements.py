"""Straight-line statements. Index registers mostly stay regular over a warp, as real ones do."""

import operator
from functools import partial

from program import INDICES, INPUT_BYTES, LOCAL_BYTES, WORD

# The input starts with these, so that the compiler cannot know them.
UNKNOWNS = [0, 1, 3, 16, 37, 64, WORD, WORD - 20, 2**31 - 9, 2**31 + 5]
CONSTANTS = [0, 1, 2, 3, 4, 5, 7, 8, 15, 16, 24, 31, 32, 33, 48, 63, 64, 255, 1023, -1, -7, -32]
ACCESSES = {"u8": 1, "u16": 2, "u32": 4, "u64": 8, "v2.u32": 8, "v4.u32": 16}
COUNTERS, OWN_SLOTS = 1024, 2048  # in the output, in bytes


def signed(word):
    return word - (word >> 31 << 32)


OPERATIONS = {
    "add.u32": operator.add,
    "sub.u32": operator.sub,
    "mul.lo.u32": operator.mul,
    "and.b32": operator.and_,
    "or.b32": operator.or_,
    "xor.b32": operator.xor,
    "min.u32": min,
    "max.u32": max,
    "min.s32": lambda a, b: min(signed(a), signed(b)),
    "max.s32": lambda a, b: max(signed(a), signed(b)),
    "shl.b32": lambda a, b: a << min(b, 32),
    "shr.u32": lambda a, b: a >> min(b, 32),
    "shr.s32": lambda a, b: signed(a) >> min(b, 32),
    "div.u32": operator.floordiv,
    "rem.u32": operator.mod,
    "div.s32": lambda a, b: int(signed(a) / b),
    "rem.s32": lambda a, b: signed(a) - int(signed(a) / b) * b,
}


class Statements:
    def __init__(self, program, random):
        self.program, self.random = program, random
        self.store_kind = random.choice(list(ACCESSES))
        self.store_stride = random.choice([1, 1, 1, 2, 3, -1])

    def compute(self, name, to, left, right):
        operation = OPERATIONS[name]
        self.program.assign(
            f"{name} {to}, {left}, {right};", to, lambda t: operation(t[left], t[right])
        )

    def mix(self, register):
        self.compute("mul.lo.u32", "%sum", "%sum", 31)
        self.compute("add.u32", "%sum", "%sum", register)

    def index(self):
        return self.random.choice([*INDICES, "%x", "%y", "%thread", "%id"])

    def unknown(self, to, limit=None):
        place = self.random.randrange(limit or len(UNKNOWNS))
        self.program.assign(
            f"ld.global.u32 {to}, [%in+{place * 4}];", to, lambda _: UNKNOWNS[place]
        )
        return to

    def arithmetic(self):
        random = self.random
        name = random.choice(["add.u32"] * 8 + list(OPERATIONS))
        if name.startswith("sh"):
            right = random.choice([1, 2, 3, 4, 5, 6, 31, "%y"])
        elif name.startswith(("div", "rem")):
            right = random.choice([3, 8, 16, 32, 48, "%y", "%threads", "%x"])
            self.compute("add.u32", "%t", right, int(right in ("%x", "%y")))
            right = "%t"
        else:
            right = random.choice([random.choice(CONSTANTS), self.index(), self.unknown("%t")])
        self.compute(name, random.choice(INDICES), self.index(), right)

    def restart(self):
        row, to = self.random.choice(["%y", "%z", "%block"]), self.random.choice(INDICES)
        self.compute("mul.lo.u32", "%t", row, self.random.choice([self.unknown("%t", 6), 16, 33]))
        self.compute("add.u32", to, "%t", self.random.choice(["%x", "%thread", 0]))

    def widened(self, index=None):
        """Sets %wide to an index that may wrap within a warp, and is then often in range again."""
        index = index or self.index()
        bias = self.random.choice([0, 0, 0, WORD - 20, 2**31 - 9, 2**31 + 5])
        extend = self.random.choice([signed, int])
        kind = "s" if extend is signed else "u"
        start = extend(bias + 24 & WORD) - 24
        self.program.emit(
            f"ld.global.u32 %t, [%in+{UNKNOWNS.index(bias) * 4}]; add.u32 %t, %t, {index}; "
            f"cvt.{kind}64.{kind}32 %wide, %t; sub.s64 %wide, %wide, {start};",
            lambda t: t.update({"%wide": (extend(t[index] + bias & WORD) - start) % 2**64}),
        )

    def high_half(self):
        self.widened()
        self.program.assign("mov.b64 {_, %t}, %wide;", "%t", lambda t: t["%wide"] >> 32)
        self.mix("%t")

    def read(self, space, kind, memory, offset):
        """Reads at %a where %p holds. `offset(thread)` is None where it does not."""
        size = ACCESSES[kind]
        words = [f"%w{number}" for number in range(max(size // 4, 1))]
        target = "%d" if kind == "u64" else "{" + ", ".join(words) + "}" if size > 4 else "%w0"

        def step(thread):
            at = offset(thread)
            value = 0 if at is None else int.from_bytes(thread[memory][at : at + size], "little")
            thread.update({word: value >> 32 * place & WORD for place, word in enumerate(words)})

        text = " ".join(f"mov.u32 {word}, 0;" for word in words)
        text += f" mov.u64 %d, 0; @%p ld.{space}.{kind} {target}, [%a];"
        self.program.emit(text + (" mov.b64 {%w0, %w1}, %d;" if kind == "u64" else ""), step)
        for word in words:
            self.mix(word)

    def write(self, space, kind, memory, offset):
        size = ACCESSES[kind]
        words = ["%sum", self.index(), "%id", self.index()][: max(size // 4, 1)]
        source = "{" + ", ".join(words) + "}" if size > 4 else "%sum"

        def step(thread):
            data = b"".join(thread[word].to_bytes(4, "little") for word in words)
            thread[memory][offset(thread) : offset(thread) + size] = data[:size]

        if kind == "u64":
            self.program.emit(f"mov.b64 %d, {source};")
            source = "%d"
        self.program.emit(f"st.{space}.{kind} [%a], {source};", step)

    def load_global(self):
        kind = self.random.choice(["u32"] * 3 + list(ACCESSES))
        size = ACCESSES[kind]
        count = INPUT_BYTES // size
        self.widened()
        self.program.emit(f"mad.lo.u64 %a, %wide, {size}, %in; setp.lt.u64 %p, %wide, {count};")
        self.read("global", kind, "in", lambda t: t["%wide"] * size if t["%wide"] < count else None)

    def load_record(self):
        """A few lanes share a record, and each reads neighbouring items of it."""
        random = self.random
        kind, lanes = random.choice(["u8", "u16", "u32"]), random.choice([1, 2, 4, 8])
        size, items = ACCESSES[kind], random.choice([1, 2, 4, 8])
        share = random.choice([0, items, items, 2 * items]) * size
        stride = lanes * max(share, items * size) + random.choice([0, 1, 3]) * size
        count = INPUT_BYTES // stride - 1
        self.compute("div.u32", "%i0", random.choice([self.index(), "%thread"]), lanes)
        self.widened("%i0")
        done = self.program.new_label()
        self.program.emit(
            f"rem.u32 %t, %thread, {lanes}; mad.wide.u32 %a, %t, {share}, %in; "
            f"mad.lo.u64 %a, %wide, {stride}, %a; setp.ge.u64 %p, %wide, {count}; @%p bra {done};",
            lambda t: done if t["%wide"] >= count else None,
        )

        def item(thread, offset):
            at = thread["%wide"] * stride + thread["%thread"] % lanes * share + offset
            return int.from_bytes(thread["in"][at : at + size], "little")

        for offset in random.sample(range(0, items * size, size), items):
            text = f"ld.global.{kind} %w0, [%a+{offset}];"
            self.program.assign(text, "%w0", partial(item, offset=offset))
            self.mix("%w0")
        self.program.place(done)

    def load_shared(self):
        kind, index = self.random.choice(list(ACCESSES)), self.index()
        size, space = ACCESSES[kind], self.random.choice(["shared", "shared", "weak"])
        self.program.emit(
            f"mov.u64 %a, tile; mad.wide.u32 %a, {index}, {size}, %a; "
            f"mul.lo.u32 %t, %threads, {16 // size}; setp.lt.u32 %p, {index}, %t;"
            + (" cvta.shared.u64 %a, %a;" if space == "weak" else "")
        )
        self.read(
            space,
            kind,
            "tile",
            lambda t: t[index] * size if t[index] * size < t["%threads"] * 16 else None,
        )

    def fill_shared(self):
        self.program.emit("mov.u64 %a, tile; mad.wide.u32 %a, %thread, 16, %a;")
        self.write("shared", "v4.u32", "tile", lambda t: t["%thread"] * 16)

    def clear_local(self):
        for offset in range(0, LOCAL_BYTES, 4):
            self.program.emit(f"st.local.u32 [own+{offset}], 0;")

    def local(self):
        kind = self.random.choice(list(ACCESSES))
        size, index = ACCESSES[kind], self.random.choice([self.index(), "%block", 1])
        mask = LOCAL_BYTES // size - 1
        self.program.emit(
            f"and.b32 %t, {index}, {mask}; mov.u64 %a, own; mad.wide.u32 %a, %t, {size}, %a; "
            "setp.eq.u32 %p, 0, 0;"
        )
        access = self.random.choice([self.read, self.write])
        access("local", kind, "own", lambda t: (t[index] & mask) * size)

    def store(self):
        step = ACCESSES[self.store_kind] * self.store_stride
        start = OWN_SLOTS * 4 + (16384 if step < 0 else 0)
        self.program.emit(f"mad.wide.s32 %a, %id, {step}, %out; add.u64 %a, %a, {start};")
        self.write("global", self.store_kind, "out", lambda t: start + t["%id"] * step)

    def count(self):
        index, amount = self.random.choice([self.index(), "%block"]), self.index()

        def step(thread):
            at, out = thread[index] * 4 % COUNTERS, thread["out"]
            total = int.from_bytes(out[at : at + 4], "little") + thread[amount]
            out[at : at + 4] = (total & WORD).to_bytes(4, "little")

        self.program.emit(
            f"and.b32 %t, {index}, {COUNTERS // 4 - 1}; mad.wide.u32 %a, %t, 4, %out; "
            f"red.global.add.u32 [%a], {amount};",
            step,
        )

    def report(self):
        for index in INDICES:
            self.mix(index)
        self.program.emit(f"mad.wide.u32 %a, %id, 4, %out; add.u64 %a, %a, {OWN_SLOTS};")
        self.write("global", "u32", "out", lambda t: OWN_SLOTS + t["%id"] * 4)

    def any(self):
        kinds = [self.arithmetic] * 5 + [self.restart, self.load_global] * 2
        kinds += [self.load_shared, self.high_half, self.local, self.store, self.count]
        self.random.choice([*kinds, self.load_record])()
