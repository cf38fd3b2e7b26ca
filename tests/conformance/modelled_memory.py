"""Accesses and copies that an H200 lacks, or has only between blocks, held to the manual."""

from asynchronous import COMPLETES, GATE, start, wait
from case import ALONE, for_target, forms
from exact import fields, packed
from modelled import per_thread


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


FAMILIES = (memory,)
