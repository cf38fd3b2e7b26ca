#!/usr/bin/env python3
"""Measures llama.cpp's CUDA build on the CPU device: its speed and start beside llama.cpp's own
CPU code, and the time to compile its kernels beside ptxas's.

It needs NVIDIA's ptxas, and takes llama.cpp and the models as `make test-llama` does.
"""

import argparse
import ctypes
import importlib
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from compare import print_row
from sides import BUILD, ROOT

sys.path.append(str(ROOT / "tests"))
check: Any = importlib.import_module("llama.check")
CUDAWAY = BUILD / "bin/cudaway"
FORMATS = "Q8_0", "Q4_K_M"
TARGETS = "cpu", "gfx1012", "gfx1100"
PROMPT_TOKENS, TEXT_TOKENS, ROUNDS = 128, 16, 3
ENTRY = re.compile(r"^(?:\.\w+ )*\.entry (\w+).*?\n\n}\n(?=\s*(?:\.(?!reg)|//|\Z))", re.M | re.S)


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def tuned_bundle(folder: Path) -> Path:
    """conda-forge builds llama.cpp's CPU code without AVX, so the peer is a bundle of ours."""
    bundle = folder / "peer"
    if not bundle.exists():
        work = BUILD / "bundles"
        source = "--source", importlib.import_module("bundle.fixtures").fetch_source(work)
        built = check.run(CUDAWAY, "bundle", "build", "linux-x64-cpu", *source, "-o", work / "out")
        check.run(CUDAWAY, "bundle", "unpack", built.stdout.strip(), "--output", bundle)
    return bundle


def peer_speeds(bundle: Path, file: Path) -> list[float]:
    """Tokens a second, for a prompt and then in generation."""
    loader, cpu = ctypes.CDLL(str(bundle / "libcudaway-llama.so")), 1
    loader.cudaway_llama_open.restype = ctypes.c_void_p
    model = ctypes.c_void_p(loader.cudaway_llama_open(bytes(file), cpu, 256))
    piece = ctypes.byref(ctypes.c_char_p()), ctypes.byref(ctypes.c_size_t())

    def generate(tokens: int) -> None:
        if any(loader.cudaway_llama_next(model, *piece) != 1 for _ in range(tokens)):
            sys.exit(f"llama.cpp's CPU code does not continue the text with {file}")

    rounds = []
    for _ in range(ROUNDS):
        loader.cudaway_llama_start(model, b" the" * PROMPT_TOKENS, ctypes.c_float(0), 0)
        prompt, text = (seconds_of(partial(generate, tokens)) for tokens in (1, TEXT_TOKENS))
        rounds.append((PROMPT_TOKENS / prompt, TEXT_TOKENS / text))
    loader.cudaway_llama_close(model)
    return [max(speeds) for speeds in zip(*rounds, strict=True)]


def own_speeds(llama: Any, file: Path) -> list[float]:
    sizes = "-p", str(PROMPT_TOKENS), "-n", str(TEXT_TOKENS), "-r", str(ROUNDS), "-o", "json"
    results = llama.run("llama-bench", "-m", file, *sizes, "-ngl", "99", "-t", "1").stdout
    return [max(result["samples_ts"]) for result in json.loads(results)]


def measure_speed(llama: Any, bundle: Path, file: Path) -> None:
    """The sides take turns, and each keeps its best."""
    turns = [(own_speeds(llama, file), peer_speeds(bundle, file)) for _ in range(ROUNDS)]
    ours, theirs = (map(max, *side) for side in zip(*turns, strict=True))
    for phase, own, peer in zip(("prompt", "generation"), ours, theirs, strict=True):
        print_row(f"{file.stem} {phase}", [f"{own:.1f}/s", f"{peer:.1f}/s", f"{own / peer:.3f}"])


def answering(file: Path, prompt: str) -> tuple[str | Path, ...]:
    return "--model", file, "--prompt", prompt, "--predict", "2", "--ctx-size", "256", "-no-cnv"


def measure_start(llama: Any, file: Path) -> None:
    """A whole run that answers one word, beside that of the same version's CPU build."""
    sides = (
        partial(llama.offloaded, "llama-completion", *answering(file, "The")),
        partial(llama.on_cpu, "llama-completion", *answering(file, "The")),
    )
    rounds = [[seconds_of(side) for side in sides] for _ in range(1 + ROUNDS)]
    own, peer = map(min, zip(*rounds, strict=True))
    print_row("start", [f"{own:.2f} s", f"{peer:.2f} s", f"{own / peer:.2f}"])


def launched_kernels(llama: Any, files: list[Path], scratch: Path) -> dict[str, str]:
    """Each with its block, from the log of a run with an empty cache."""
    os.environ |= {"CUDAWAY_LOG": "compile", "CUDAWAY_CACHE_DIR": str(scratch / "cache")}
    runs = [llama.offloaded("llama-completion", *answering(file, check.PROMPT)) for file in files]
    log = "".join(result.stderr for result in runs)
    del os.environ["CUDAWAY_LOG"]
    return dict(re.findall(r"compiled kernel '(\w+)' for \S+ block (\w+),", log))


def isolate(llama: Any, kernels: set[str], scratch: Path) -> None:
    """Writes KERNEL.ptx: a module without its other kernels, so that neither side reads those."""
    library = next((llama.programs.parent / "lib").glob("libggml-cuda.so*"))
    tools = llama.programs.parents[1] / "cuobjdump"
    if not tools.exists():
        check.install(tools, "cuda-cuobjdump=13.0")
    extract = tools / "bin/cuobjdump", "--extract-ptx", "all", library
    subprocess.run(extract, cwd=scratch, stdout=subprocess.DEVNULL, check=True)
    for module in sorted(scratch.glob("*.sm_80.ptx")):
        text = module.read_text()
        for entry in ENTRY.finditer(text) if any(name in text for name in kernels) else ():
            if entry[1] in kernels:
                (scratch / f"{entry[1]}.ptx").write_text(ENTRY.sub("", text) + entry[0])


def measure_compiling(llama: Any, files: list[Path]) -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        blocks = launched_kernels(llama, files, scratch)
        isolate(llama, set(blocks), scratch)
        rows = []
        for kernel, block in blocks.items():
            # The others are those of our own cuBLAS.
            if (source := scratch / f"{kernel}.ptx").exists():
                files_in_out = source, "-o", scratch / "output"
                ours = CUDAWAY, "compile", *files_in_out, "--block", block.replace("x", ",")
                commands = [
                    ("ptxas", "-arch=sm_86", *files_in_out),
                    *((*ours, "--target", target) for target in TARGETS),
                ]
                rows.append([seconds_of(partial(check.run, *command)) for command in commands])
    peer, *means = map(statistics.geometric_mean, zip(*rows, strict=True))
    print(f"Compiling {len(rows)} kernels, in the geometric mean:")
    for target, own in zip(TARGETS, means, strict=True):
        print_row(f"for {target}", [f"{own:.3f} s", f"{peer:.3f} s", f"{own / peer:.2f}"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, default=BUILD / "llama")
    parser.add_argument("--only", choices=("speed", "start", "compiling"))
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    llama = check.Llama(options.folder.resolve(), "7700")
    files = [check.model(options.folder.resolve(), kind) for kind in FORMATS]
    print_row("", ["CUDAway", "peer", "ratio"])
    for file in files if options.only in (None, "speed") else ():
        measure_speed(llama, tuned_bundle(options.folder.resolve()), file)
    if options.only in (None, "start"):
        measure_start(llama, files[0])
    if options.only in (None, "compiling"):
        measure_compiling(llama, files)


if __name__ == "__main__":
    main()
