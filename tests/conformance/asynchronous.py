"""Clusters of one block, transaction barriers, and the copies that complete on them."""

from case import ALONE, for_target, forms, spellings
from values import bits_of

GATE = ".shared .align 8 .b64 gate;"
COMPLETES = "mbarrier::complete_tx::bytes"
# In x0, the global memory of the block's first thread.
FIRST = "mad.wide.s32 x0, thread, -32, mine;"


def case(name, body, signature, declarations=GATE):
    return forms(body, signature, name=name, declarations=declarations)


def start(count):
    """Leaves p0 true in the first thread."""
    return (
        f"setp.eq.u32 p0, thread, 0; @p0 mbarrier.init.shared.b64 [gate], {count};"
        " fence.mbarrier_init.release.cluster; fence.proxy.async; bar.sync 0;"
    )


def wait(label, parity):
    test = f"mbarrier.try_wait.parity.shared::cta.b64 p1, [gate], {parity};"
    return f"{label}: {test} @!p1 bra {label};"


def other(distance, result="d0"):
    """Reads the first word of another thread's shared memory."""
    place = f"xor.b32 r0, thread, {distance}; mad.lo.u32 r0, r0, 16, tile;"
    return f"{place} ld.shared.b32 {result}, [r0]"


@for_target("sm_90a")
def clusters():
    yield forms("mov.u32 d0, %(clusterid|nclusterid|cluster_ctaid|cluster_nctaid).(x|z)", "T =")
    yield forms("mov.u32 d0, %(cluster_ctarank|cluster_nctarank)", "T =")
    yield forms("mov.u64 d0, %current_graph_exec", "T =")
    yield forms("mov.pred d0, %is_explicit_cluster", "T =")
    yield forms(
        "griddepcontrol.launch_dependents; griddepcontrol.wait; mov.b32 d0, a0", "b32 = b32"
    )
    yield forms(
        "st.shared.b32 [own], a0; (fence.acq_rel.cluster|fence.acquire.gpu|fence.proxy.async.global"
        "|fence.proxy.async.shared::cta|fence.release.sync_restrict::shared::cta.cluster"
        "|fence.proxy.async::generic.acquire.sync_restrict::shared::cluster.cluster);"
        " ld.relaxed.cluster.shared::cluster.b32 d0, [own]",
        "b32 = b32",
    )
    yield case(
        "addresses in a cluster",
        "st.shared.b32 [own], a0; mapa.shared::cluster.u32 r0, own, 0;"
        " atom.shared::cluster.cluster.add.u32 d0, [r0], 5; getctarank.shared::cluster.u32 d1, r0;"
        " cvt.u64.u32 x0, own; cvta.shared::cluster.u64 x0, x0; mapa.u64 x1, x0, 0;"
        " ld.b32 d2, [x1]; getctarank.u64 d3, x1; isspacep.shared::cluster d4, x1;"
        " cvta.global.u64 x2, mine; isspacep.shared::cluster d5, x2",
        "u32 u32 u32 u32 pred pred = u32",
        ALONE,
    )
    yield case(
        "reserved shared memory is apart from the program's",
        "mov.u32 r1, %reserved_smem_offset_1; and.b32 r2, thread, 63; mad.lo.u32 r1, r2, 4, r1;"
        " st.shared.v4.b32 [own], {a0, a0, a0, a0}; st.shared.b32 [r1], r2; bar.sync 0;"
        " ld.shared.b32 d0, [r1]; ld.shared.b32 d1, [own]",
        "u32 u32 = u32",
        ALONE,
    )


@for_target("sm_90a")
def cluster_barriers():
    arrive, leave = "barrier.cluster.arrive;", "barrier.cluster.wait;"
    store = "st.shared.b32 [own], a0;"
    for name, body in {
        "hands data on": f"{store} {arrive} {leave} {other(201)}",
        "may be split around another": f"{store} barrier.cluster.arrive.release.aligned;"
        f" bar.sync 0; barrier.cluster.wait.acquire.aligned; {other(77, 'r1')}; {arrive}"
        f" add.u32 r1, r1, 1; {leave} st.shared.b32 [own], r1; {arrive} {leave} {other(130)}",
        "is not barrier 0": f"{store} setp.lt.u32 p0, thread, 64; @p0 bar.sync 0, 64;"
        f" {arrive} {leave} {other(201)}",
        # Some threads exit before they arrive, and some after.
        "does not wait for threads that have exited": f"{store} setp.ge.u32 p0, thread, 192;"
        f" @p0 exit; {arrive} setp.ge.u32 p0, thread, 128; @p0 exit; {leave} {other(99, 'r1')};"
        f" {arrive} {leave} st.shared.b32 [own], r1; {arrive} {leave} {other(70)}",
    }.items():
        yield case(f"the cluster's barrier {name}", body, "b32 = b32:bits", ALONE)


@for_target("sm_90a")
def transactions():
    test = "mbarrier.test_wait.parity.relaxed.cta.shared.b64 {}, [own], {};".format
    yield case(
        "a phase waits for its bytes",
        "mbarrier.init.shared.b64 [own], 2; mbarrier.expect_tx.relaxed.cta.shared.b64 [own], a0;"
        " mbarrier.arrive.expect_tx.release.cluster.shared::cta.b64 x0, [own], a1;"
        f" mbarrier.arrive.shared::cluster.b64 _, [own]; {test('d0', 0)}"
        f" mbarrier.complete_tx.relaxed.cluster.shared::cluster.b64 [own], a1; {test('d1', 0)}"
        " mbarrier.complete_tx.relaxed.cta.shared.b64 [own], a0;"
        " mbarrier.try_wait.acquire.cluster.shared.b64 d2, [own], x0, 100;"
        " mbarrier.arrive_drop.expect_tx.shared.b64 _, [own], 0;"
        f" mbarrier.arrive.shared.b64 _, [own]; {test('d3', 1)}"
        f" mbarrier.arrive.shared.b64 _, [own], 1; {test('d4', 0)} mbarrier.inval.shared.b64 [own]",
        "pred pred pred pred pred = u32:0..3 u32:0..500000",
    )
    yield case(
        "bytes may be completed before they are expected",
        "mbarrier.init.shared.b64 [own], 1; mbarrier.complete_tx.relaxed.cta.shared.b64 [own], a0;"
        f" {test('d0', 0)} mbarrier.arrive.expect_tx.shared.b64 _, [own], a1; {test('d1', 0)}"
        " mbarrier.inval.shared.b64 [own]",
        "pred pred = u32:0..3 u32:0..3",
    )


@for_target("sm_90a")
def bulk_copies():
    fill = (
        "st.global.v4.b32 [mine], {a0, a1, a2, a3}; st.global.v4.b32 [mine+16], {a3, a2, a1, a0};"
    )
    fill += " fence.proxy.async.global;"
    read = "ld.shared.v2.b64 {d0, d1}, [own]"
    signature = "b64 b64 =" + " b32:bits" * 4
    for target, more in (("cta", ""), ("cluster.L2::cache_hint", ", x1")):
        space, _, hint = target.partition(".")
        opcode = f"cp.async.bulk.shared::{space}.global.{COMPLETES}{'.' * bool(hint)}{hint}"
        yield case(
            opcode,
            f"{fill} {start(1)} {FIRST} createpolicy.fractional.L2::evict_first.b64 x1;"
            " @p0 cp.async.bulk.prefetch.L2.global [x0], 4096;"
            " @p0 mbarrier.arrive.expect_tx.shared.b64 _, [gate], 4096;"
            f" @p0 {opcode} [tile], [x0+48], 4096, [gate]{more}; {wait('again', 0)} {read}",
            signature,
        )
    yield case(
        "each thread makes a bulk copy",
        f"{fill} {start(256)} xor.b32 r0, thread, 101; mad.lo.u32 r0, r0, 16, tile;"
        f" cp.async.bulk.shared::cta.global.{COMPLETES} [r0], [mine+16], 16, [gate];"
        f" mbarrier.arrive.expect_tx.shared.b64 _, [gate], 16; {wait('again', 0)} {read}",
        signature,
    )
    yield case(
        "an elected lane of the last warp feeds the others",
        f".shared .align 8 .b64 empty; {fill} setp.eq.u32 p0, thread, 0;"
        f" @p0 mbarrier.init.shared.b64 [empty], 224; {start(1)} {FIRST}"
        " mov.u32 r3, 0; mov.u32 d0, 0; setp.lt.u32 p0, thread, 224; @p0 bra consume;"
        " elect.sync _|p0, -1; @!p0 bra done;"
        " produce: and.b32 r2, r3, 1; mbarrier.arrive.expect_tx.shared.b64 _, [gate], 1024;"
        f" mad.wide.u32 x1, r3, 1024, x0; cp.async.bulk.shared::cta.global.{COMPLETES}"
        " [tile], [x1], 1024, [gate];"
        " taken: mbarrier.try_wait.parity.shared.b64 p1, [empty], r2; @!p1 bra taken;"
        " add.u32 r3, r3, 1; setp.lt.u32 p1, r3, 7; @p1 bra produce; bra done;"
        f" consume: and.b32 r2, r3, 1; {wait('filled', 'r2')} mad.lo.u32 r0, thread, 4, tile;"
        " ld.shared.b32 r1, [r0]; mad.lo.u32 d0, d0, 3, r1; fence.proxy.async;"
        " mbarrier.arrive.shared.b64 _, [empty];"
        " add.u32 r3, r3, 1; setp.lt.u32 p1, r3, 7; @p1 bra consume; done: bar.sync 0",
        "b32 =" + " b32:bits" * 4,
    )
    finish = "cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 1;"
    finish += " cp.async.bulk.wait_group 0;"
    yield case(
        "cp.async.bulk.global.shared::cta",
        "st.shared.v4.b32 [own], {a0, a1, a2, a3}; fence.proxy.async; bar.sync 0;"
        f" setp.eq.u32 p0, thread, 70; {FIRST}"
        f" @p0 cp.async.bulk.global.shared::cta.bulk_group [x0], [tile], 4096; {finish}"
        " bar.sync 0; mad.wide.u32 x0, thread, 16, x0; ld.global.v2.b64 {d0, d1}, [x0]",
        signature,
    )
    updates = "add.(u32|u64|f32|f64|noftz.f16|noftz.bf16) (inc|dec).u32"
    updates += " (min.s32|max.u64|min.f16|max.bf16|and.b32|or.b64|xor.b32)"
    for update in (text for pattern in updates.split() for text in spellings(pattern)):
        kind = update.rpartition(".")[2]
        bits = bits_of(kind)
        last = 16 - bits // 8
        opcode = f"cp.reduce.async.bulk.global.shared::cta.bulk_group.{update}"
        yield forms(
            "st.global.v2.b64 [mine], {0, 0}; st.shared.v2.b64 [own], {0, 0};"
            f" st.global.b{bits} [mine+{last}], a0; st.shared.b{bits} [own+{last}], a1;"
            f" fence.proxy.async; {opcode} [mine], [own], 16; {finish}"
            f" ld.global.b{bits} d0, [mine+{last}]",
            f"{kind} = {kind} {kind}",
            name=opcode,
        )


FAMILIES = (clusters, cluster_barriers, transactions, bulk_copies)
