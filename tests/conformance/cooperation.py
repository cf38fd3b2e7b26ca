"""Warps, barriers and memory."""

from case import ALONE, for_target, forms, spellings
from values import bits_of

# The lanes that have the same a0, as a mask in r0.
TEAMS = "match.any.sync.b32 r0, a0, -1;"


def warps():
    yield forms(
        "shfl.sync.(up|down|bfly|idx).b32 d0|d1, a0, a1, (0|31|0x100F|0x181F|0x1C00|a2), -1",
        "b32 pred = b32:bits u32:0..70 b32:bits",
    )
    yield forms("vote.sync.(all|any|uni).pred d0, (a0|!a0), -1", "pred = pred")
    yield forms("match.any.sync.(b32|b64) d0, a0, -1", "b32 = T:0..6")
    yield forms("match.all.sync.(b32|b64) d0|d1, a0, -1", "b32 pred = T:0..1.03")
    reductions = "(add.u32|min.u32|max.u32|min.s32|max.s32|and.b32|or.b32|xor.b32)"
    yield forms(f"redux.sync.{reductions} d0, a0, -1", "T = T")
    yield forms(f"{TEAMS} redux.sync.{reductions} d0, a1, r0", "b32 = b32:0..5 b32")
    yield forms(f"{TEAMS} vote.sync.(all|any|uni).pred d0, a1, r0", "pred = b32:0..12 pred")
    yield forms(f"{TEAMS} vote.sync.ballot.b32 d0, a1, r0", "b32 = b32:0..3 pred")
    yield forms(
        f"{TEAMS} bfind.u32 r1, r0; shfl.sync.idx.b32 d0, a1, r1, 31, r0", "b32 = b32:0..4 b32:bits"
    )
    yield forms("mov.u32 d0, %(laneid|lanemask_eq|lanemask_le|lanemask_gt|ntid.x|tid.y)", "T =")
    yield forms("(bar|barrier).red.popc.u32 d0, 3, (a0|!a0)", "u32 = pred")
    yield forms("setp.ne.u32 p0, a0, 0; bar.red.(and|or).pred d0, 0, p0", "pred = u32:0..400")
    yield forms(
        "shr.u32 r0, thread, 6; barrier.red.popc.u32 d0, r0, 64, a0; bar.sync 9", "u32 = pred"
    )


def memory():
    places = {
        ".global": "add.u64 x0, in, 16;",  # The first operand of the kernel, which has been read.
        ".shared": "cvt.u64.u32 x0, own;",
        "": "cvt.u64.u32 x0, own; cvta.shared.u64 x0, x0;",
    }
    updates = "add.(u32|s32|u64|f32|f64|noftz.f16|noftz.f16x2) (inc|dec).u32"
    updates += " (min|max).(u32|s32|u64|s64) (and|or|xor|exch).(b32|b64) cas.(b16|b32|b64)"
    for update in (text for pattern in updates.split() for text in spellings(pattern)):
        kind = update.rpartition(".")[2]
        held = "b32" if kind == "f16x2" else f"b{kind[1:]}"
        values = "a1, a2" if "cas" in update else "a1"
        for space, place in places.items():
            body = f"{place} st{space}.{held} [x0], a0; atom{space}.{update} d0, [x0], {values};"
            body += f" ld{space}.{held} d1, [x0]"
            signature = f"{kind} {kind} = {kind} {kind} {kind}"
            yield forms(body, signature, name=f"atom{space}.{update}")
    yield forms(
        "st.shared.b64 [own], a0; ld.shared.(s8|u8|s16|u16|s32|u32) d0, [own+4]", "b64 = b64"
    )
    yield forms(
        "st.shared.v4.b8 [own], {a0, a1, a0, a2}; ld.shared.v2.s16 {d0, d1}, [own]",
        "b32 b32 = b32 b32 b32",
    )
    yield forms(
        "st.shared.b64 [own], -1; st.global.b64 [in+16], a1; membar.gl;"
        " cp.async.ca.shared.global [own], [in+16], 8, a0; cp.async.wait_all;"
        " ld.shared.b64 d0, [own]",
        "b64 = u32:0..9 b64",
        name="cp.async with a source size",
    )


def accesses():
    """[in+16] is the thread's first operand, so each case has a kernel to itself."""
    loads = "ld.(global.nc|global.ca|global.cg|global.cs|global.lu|global.cv|weak|volatile"
    loads += "|relaxed.cta|acquire.gpu|mmio.relaxed.sys.global|global.L1::evict_last.L2::256B"
    loads += "|global.nc.L1::no_allocate).u64 d0, [in+16]"
    stores = "st.(global.wb|global.cg|global.cs|global.wt|weak|volatile|relaxed.sys|release.cta"
    stores += "|mmio.relaxed.sys.global|global.L1::evict_first).u64 [in+16], a1; ld.u64 d0, [in+16]"
    yield forms(loads, "u64 = u64", declarations=ALONE)
    yield forms(stores, "u64 = u64 u64", declarations=ALONE)
    yield forms(
        "red.(global|relaxed.cta|release.sys.global).(add.u64|max.s64|xor.b64|add.f64) [in+16], a1;"
        " ld.volatile.b64 d0, [in+16]",
        "f64 = b64 b64",
        declarations=ALONE,
    )
    yield forms(
        "createpolicy.(fractional.L2::evict_last.L2::evict_unchanged.b64 x0, 0.5"
        "|range.L2::evict_first.b64 x0, [out], 128, 256); prefetch.global.L2::evict_last [in];"
        " prefetchu.L1 [in]; ld.global.L2::cache_hint.u64 d0, [in+16], x0",
        "u64 = u64",
        declarations=ALONE,
    )
    yield forms("ldu.global.u64 d0, [same]", "u64 =", declarations=".global .u64 same = 1 << 40;")
    yield forms(
        ".reg .b128 q; mov.b128 q, {a0, a1}; st.shared.b128 [own], q; ld.shared.b64 d0, [own+8];"
        " st.shared.b64 [own], 5; ld.shared.b128 q, [own]; mov.b128 {d1, d2}, q",
        "b64 b64 b64 = b64 b64",
        name="128 bits at once",
    )
    yield forms(
        "st.shared.b64 [own], -1; cp.async.ca.shared.global.L2::128B [own], [in+16], 4, a1;"
        " cp.async.commit_group; cp.async.wait_group 0; ld.shared.b64 d0, [own]",
        "b64 = b64 pred",
        name="cp.async that may ignore its source",
        declarations=ALONE,
    )


def barriers():
    def case(name, body, signature="b32 = b32:bits"):
        return forms(body, signature, name=name, declarations=".shared .b64 gate;")

    other = "xor.b32 r0, thread, {}; mad.lo.u32 r0, r0, 16, tile; ld.shared.b32 d0, [r0]".format
    start = "setp.eq.u32 p0, thread, 0; @p0 mbarrier.init.shared.b64 [gate], {}; bar.sync 0;".format
    yield case(
        "bar.arrive hands data on",
        "st.shared.b32 [own], a0; mov.u32 d0, 0; and.b32 r1, thread, 32; setp.eq.u32 p0, r1, 0;"
        f" shr.u32 r1, thread, 6; @p0 bar.arrive r1, 64; @p0 bra done; bar.sync r1, 64;"
        f" {other(37)};"
        " done: membar.cta",
    )
    yield case(
        "lanes meet at a barrier from two places",
        "@a1 bra late; st.shared.b32 [own], a0; barrier.sync 1; bra read; late: not.b32 r1, a0;"
        f" st.shared.b32 [own], r1; barrier.sync 1; read: {other(99)}",
        "b32 = b32:bits pred",
    )
    yield case(
        "a barrier does not wait for threads that have exited",
        f"st.shared.b32 [own], a0; setp.ge.u32 p0, thread, 80; @p0 exit; bar.sync 0; {other(15)}",
    )
    yield case(
        "bar.warp.sync hands data on",
        f"st.shared.b32 [own], a0; bar.warp.sync -1; {other(21)}",
    )
    yield case(
        "an mbarrier hands data on",
        f"{start(256)} st.shared.b32 [own], a0; mbarrier.arrive.shared.b64 x0, [gate];"
        f" again: mbarrier.test_wait.shared.b64 p1, [gate], x0; @!p1 bra again; {other(201)}",
    )
    yield case(
        "an mbarrier has phases, and threads drop out",
        f"{start(256)} setp.lt.u32 p0, thread, 100; mov.u32 d0, 0;"
        " @!p0 mbarrier.arrive_drop.shared.b64 _, [gate]; @!p0 bra done;"
        " mbarrier.arrive.shared.b64 _, [gate];"
        " first: mbarrier.test_wait.parity.shared.b64 p1, [gate], 0; @!p1 bra first;"
        " st.shared.b32 [own], a0; cvta.shared.u64 x1, gate; mbarrier.arrive.b64 _, [x1];"
        f" second: mbarrier.test_wait.parity.b64 p1, [x1], 1; @!p1 bra second; {other(3)};"
        " done: bar.sync 1",
    )
    yield case(
        "an mbarrier counts",
        "add.u32 r0, a0, 9; mbarrier.init.shared.b64 [own], r0;"
        " mbarrier.arrive.noComplete.shared.b64 x0, [own], a1;"
        " mbarrier.arrive_drop.noComplete.shared.b64 x1, [own], 2;"
        " mbarrier.pending_count.b64 d0, x0; mbarrier.pending_count.b64 d1, x1;"
        " mbarrier.test_wait.shared.b64 d2, [own], x1; mbarrier.inval.shared.b64 [own]",
        "u32 u32 pred = u32:0..1000 u32:1..6",
    )
    for count, form in ((256, ""), (512, ".noinc")):
        yield case(
            f"cp.async.mbarrier.arrive{form}",
            f"{start(count)} cp.async.ca.shared.global [own], [in+16], 4;"
            f" cp.async.mbarrier.arrive{form}.shared.b64 [gate];"
            " mbarrier.arrive.shared.b64 x0, [gate];"
            f" again: mbarrier.test_wait.shared.b64 p1, [gate], x0; @!p1 bra again; {other(77)}",
        )


@for_target("sm_90a")
def wide_atomics():
    for kind, held in (("bf16", "b16"), ("bf16x2", "b32")):
        for space, place in ((".global", "mine"), (".shared", "own"), ("", "mine")):
            opcode = f"atom{space}.add.noftz.{kind}"
            body = f"st{space}.{held} [{place}], a0; {opcode} d0, [{place}], a1;"
            yield forms(
                f"{body} ld{space}.{held} d1, [{place}]",
                f"{kind} {kind} = {kind} {kind}",
                name=opcode,
            )
    vectors = "add.(v2|v4).f32 (add|min|max).noftz.(v2.f16|v4.bf16x2) min.noftz.v2.f16x2"
    vectors += " (add|max).noftz.v8.bf16"
    for update in (text for pattern in vectors.split() for text in spellings(pattern)):
        *_, length, kind = update.split(".")
        count, held = int(length[1]), f"b{bits_of(kind)}"
        places = [f"[mine+{index * bits_of(kind) // 8}]" for index in range(count)]
        fill = "".join(f"st.global.{held} {at}, a{2 * i}; " for i, at in enumerate(places))
        read = "; ".join(f"ld.global.{held} d{i}, {at}" for i, at in enumerate(places))
        values = "{" + ", ".join(f"a{2 * index + 1}" for index in range(count)) + "}"
        operands, results = f" {kind}" * 2 * count, f"{kind} " * count
        body = f"{fill}red.global.{update} [mine], {values}; {read}"
        yield forms(body, f"{results}={operands}", name=f"red.{update}")
        if count == 2:
            body = f"{fill}atom.acq_rel.gpu.{update} {{d2, d3}}, [mine], {values}; {read}"
            yield forms(body, f"{results * 2}={operands}", name=f"atom.{update}")
    for space, place in ((".global", "mine"), (".shared", "own")):
        for update, values in (("exch", "new"), ("cas", "guess, new")):
            opcode = f"atom{space}.{update}.b128"
            yield forms(
                ".reg .b128 old, guess, new; mov.b128 old, {a0, a1}; mov.b128 guess, {a2, a3};"
                f" mov.b128 new, {{a4, a5}}; st.release.gpu{space}.b128 [{place}], old;"
                f" {opcode} old, [{place}], {values}; mov.b128 {{d0, d1}}, old;"
                f" ld.acquire.sys{space}.b128 new, [{place}]; mov.b128 {{d2, d3}}, new",
                "b64 b64 b64 b64 =" + " b64:0..2" * 4 + " b64 b64",
                name=opcode,
                declarations=ALONE,
            )


@for_target("sm_90a")
def contended_atomics():
    """All threads update a few places, and the sums are exact in any order."""
    yield forms(
        "st.global.b32 [mine], 0; bar.sync 0; mov.u64 x0, spare; and.b32 r0, thread, 1;"
        " mov.u32 r1, %ctaid.x; mad.wide.u32 x0, r1, 8192, x0; mad.wide.u32 x1, r0, 2, x0;"
        " red.global.add.noftz.bf16 [x1], a0; bar.sync 0; ld.global.b32 d0, [x0]",
        "bf16x2 = bf16:-1..2/1",
        name="threads add to the two bf16 of one word",
        declarations=ALONE,
    )
    yield forms(
        ".reg .b128 old, new, seen; st.shared.v2.b64 [own], {0, 0}; bar.sync 0;"
        " ld.relaxed.cta.shared.b128 seen, [tile];"
        " again: mov.b128 old, seen; mov.b128 {x0, x1}, old; add.cc.u64 x2, x0, a0;"
        " addc.u64 x3, x1, 1; mov.b128 new, {x2, x3}; atom.shared.cas.b128 seen, [tile], old, new;"
        " mov.b128 {x2, x3}, seen; setp.ne.b64 p0, x1, x3; @p0 bra again;"
        " bar.sync 0; ld.shared.v2.b64 {d0, d1}, [tile]",
        "b64 b64 = b64",
        name="threads add to one number of 128 bits",
        declarations=ALONE,
    )


@for_target("sm_90a")
def elections():
    yield forms("elect.sync d0|d1, -1", "u32 pred =")
    yield forms(f"{TEAMS} elect.sync d0|d1, r0", "u32 pred = b32:0..5")
    yield forms(
        "vote.sync.ballot.b32 r0, !a0, -1; mov.pred d0, 0; @a0 bra done;"
        " elect.sync _|d0, r0; done: bar.sync 0",
        "pred = pred",
        name="elect.sync on one side of a branch",
    )


FAMILIES = (warps, memory, accesses, barriers, wide_atomics, contended_atomics, elections)
