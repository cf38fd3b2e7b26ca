"""Compares PTX cases with the results of an NVIDIA GPU, or records those.

It uses whichever libcuda the loader finds: run it under `cudaway run` to check CUDAway.
"""

import argparse
import ctypes
import lzma
import multiprocessing
import re
import struct
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import replace
from functools import cache
from itertools import chain
from pathlib import Path

import arithmetic
import asynchronous
import cooperation
import language
import matrices
import modelled
import modelled_matrices
import modelled_memory
import textures
from case import Fault, kernel_of
from differences import KNOWN
from values import THREADS

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "random"))
from driver import Driver, PlainLaunch  # noqa: E402

FORMAT = "conformance 1"
# Compiling a kernel costs far more than running it, so small cases share one.
BATCH_REGISTERS = 100
PARTS = (arithmetic, asynchronous, cooperation, language, matrices, textures)
PARTS += (modelled, modelled_matrices, modelled_memory)


def all_cases():
    families = (family for part in PARTS for family in part.FAMILIES)
    return [case for family in families for group in family() for case in group]


def batches_of(cases):
    batch = []
    for case in cases:
        if case.resource or case.declarations:
            yield [case]
            continue
        if batch and batch[0].target != case.target:
            yield batch
            batch = []
        batch.append(case)
        if sum(len(case.operands + case.results) for case in batch) >= BATCH_REGISTERS:
            yield batch
            batch = []
    if batch:
        yield batch


open_driver = cache(Driver)


def device_name():
    name, version = ctypes.create_string_buffer(256), ctypes.c_int()
    open_driver().call("cuDeviceGetName", name, len(name), 0)
    open_driver().call("cuDriverGetVersion", ctypes.byref(version))
    return f"{name.value.decode()}, CUDA {version.value // 1000}.{version.value % 1000 // 10}"


def run_batch(batch, blocks):
    """The output of each case."""
    driver, count, surface = open_driver(), blocks * THREADS, bytearray()
    ptx, data, output_bytes = kernel_of(batch, count)
    resource = batch[0].resource
    with resource.open(driver, surface) if resource else nullcontext(0) as handle:
        struct.pack_into("<Q", data, 0, handle)
        module, launch = driver.load(ptx), PlainLaunch(blocks, (THREADS, 1, 1))
        aligned = bytes(data) + bytes(-len(data) % 256)
        buffers = driver.start(module, launch, aligned, output_bytes + 1)
        output = driver.finish(buffers, output_bytes + 1)
        driver.unload(module)
    outputs = []
    for case in batch:
        size = 8 * count * len(case.results)
        outputs.append(output[:size] + surface)
        output = output[size:]
    return outputs


class Worker(threading.local):
    """A process for each thread's kernels. It is replaced after a fault, which is sticky."""

    pool = None

    def call(self, function, *arguments):
        self.pool = self.pool or multiprocessing.get_context("spawn").Pool(1)
        try:
            return self.pool.apply_async(function, arguments).get(options().patience)
        except multiprocessing.TimeoutError:
            error = RuntimeError(f"no answer in {options().patience} s")
        except RuntimeError as failure:
            error = failure
        if not str(error).startswith(("cuModule", "cuTex", "cuArray")):
            self.pool.terminate()
            self.pool = None
        raise error

    def outcomes(self, batch, blocks):
        """For each case, its output, or a string that says why there is none."""
        try:
            # A model cannot be sent to another process.
            return self.call(run_batch, [replace(case, model=None) for case in batch], blocks)
        except RuntimeError as error:
            if len(batch) == 1:
                return [str(error)]
        return [self.outcomes([case], blocks)[0] for case in batch]


def run(cases, blocks):
    worker, batches = Worker(), list(batches_of(cases))
    with ThreadPoolExecutor(options().jobs) as threads:
        outcomes = threads.map(lambda batch: worker.outcomes(batch, blocks), batches)
        yield from zip(chain(*batches), chain.from_iterable(outcomes), strict=True)


def read_recording(path):
    """The file has a heading, and then each case's name, fingerprint and output on a line."""
    heading, *rows = (
        line.split("\t") for line in lzma.decompress(path.read_bytes()).decode().split("\n")
    )
    if heading[0] != FORMAT:
        sys.exit(f"{path} is not a recording in the format '{FORMAT}'")
    return heading, {(name, fingerprint): output for name, fingerprint, output in rows}


def record(cases, path, blocks):
    """The cases that are not chosen keep what the file has for them."""
    heading, earlier = read_recording(path) if path.exists() else (None, {})
    recorded = earlier if heading and int(heading[1]) == blocks else {}
    failures = 0
    for case, outcome in run(cases, blocks):
        if isinstance(outcome, str):
            print(f"{case.name}: {outcome}", flush=True)
            failures += 1
        else:
            recorded[case.name, case.fingerprint()] = outcome.hex()
    keys = ((case.name, case.fingerprint()) for case in all_cases())
    lines = [f"{FORMAT}\t{blocks}\t{device_name()}"]
    lines += ["\t".join((*key, recorded[key])) for key in keys if key in recorded]
    path.write_bytes(lzma.compress("\n".join(lines).encode(), preset=6 if blocks == 1 else 0))
    return failures, 0


def compare(cases, path, is_strict):
    heading, recorded = read_recording(path)
    blocks, failures, known = int(heading[1]), 0, 0
    print(f"Expecting the results of {heading[2]}")
    for case, outcome in run(cases, blocks):
        expected = recorded.get((case.name, case.fingerprint()))
        if case.model:
            expected = case.modelled_output(blocks * THREADS).hex()
        if expected is None:
            fault = Fault("is new or changed, so it needs recording")
        elif isinstance(outcome, str):
            fault = Fault(outcome)
        else:
            fault = case.fault(bytes.fromhex(expected), outcome, blocks * THREADS)
        waiver = None if is_strict else KNOWN.get(case.name)
        if complaint := waiver.breach(fault) if waiver else fault and fault.text:
            print(f"{case.name}: {complaint}", flush=True)
            failures += 1
        elif waiver:
            known += 1
    return failures, known


@cache
def options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="only the cases whose name has it")
    parser.add_argument("--target", default="", help="only the cases whose target has it")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="only each Nth case")
    parser.add_argument("--first", type=int, default=0, metavar="N", help="start at the Nth case")
    parser.add_argument("--show", action="store_true", help="print the PTX and run nothing")
    parser.add_argument("--strict", action="store_true", help="waive no known difference")
    parser.add_argument("--record", action="store_true", help="write the recording")
    parser.add_argument("--blocks", type=int, default=1, help="record this many times the operands")
    parser.add_argument("--file", type=Path, default=HERE / "recording.xz", help="the recording")
    parser.add_argument("--jobs", type=int, default=1, help="how many kernels to run at once")
    parser.add_argument("--patience", type=int, default=120, help="the seconds for one kernel")
    return parser.parse_args()


def main():
    cases = all_cases()
    names = [case.name for case in cases]
    if unclear := [name for name in KNOWN if names.count(name) != 1]:
        sys.exit(f"differences.py has names that are not those of one case: {unclear}")
    cases = [case for case in cases if re.search(options().pattern, case.name)]
    cases = [case for case in cases if re.search(options().target, case.target)]
    cases = [case for case in cases if not (options().record and case.model)]
    cases = cases[options().first :: options().every]
    if not cases:
        sys.exit("no case is chosen")
    if options().show:
        print(*(kernel_of(batch, THREADS)[0] for batch in batches_of(cases)), sep="\n")
        return 0
    if options().record:
        failures, known = record(cases, options().file, options().blocks)
    else:
        failures, known = compare(cases, options().file, options().strict)
    print(f"{len(cases) - failures - known} passed, {known} known to differ, {failures} failed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
