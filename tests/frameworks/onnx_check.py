#!/usr/bin/env python3
"""Runs onnxruntime-gpu on CUDAway: ONNX's node tests, and real models beside its CPU provider.

A node test counts if the CUDA provider takes it with no help from the CPU provider. One with an
attribute that the provider declines by name does not count, nor does one with random results.

It installs each release from PyPI, without NVIDIA's libraries, and gets the models from Hugging
Face. What is already in the folder is kept.
"""

import argparse
import collections
import json
import random
import re
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
# Each release, with the version of ONNX whose operator sets it implements.
RELEASES = {"1.28.0": "onnx==1.21.0", "1.20.2": "onnx==1.16.2 numpy<2"}
MODELS = "resnet18", "minilm", "piper"
LEAST_SHARE = 0.98
# Tests that fail in ONNX Runtime's own code. They still count against the share, and any other
# wrong result fails the check.
OWN_FAULTS = {
    "averagepool_.d_dilations.*": "it gives cuDNN no dilation, and gets the undilated mean",
    "cast(like)?_FLOAT_to_FLOAT4E2M1.*": "CUDA converts NaN to 6, where ONNX expects -0",
    "reduce_.*_empty_set.*": "for an empty input, 1.28 clears the output and 1.20 refuses",
    "resize_downsample_scales_.*_align_corners": "its CPU provider gives the same numbers",
    "attention_4d_diff_heads_mask4d_padded_kv": "its CPU provider refuses the mask too",
    "maxpool_2d_ceil_output_size_reduce_by_one": "1.20 works out the wrong shape for the output",
}


def installed(folder: Path, release: str) -> Path:
    """The Python of a virtual environment that holds the release."""
    prefix = folder / release
    packages = f"onnxruntime-gpu=={release} {RELEASES[release]} huggingface_hub safetensors"
    python, stamp = prefix / "bin/python", prefix / "packages.txt"
    if not stamp.exists() or stamp.read_text() != packages:
        print(f"Installing {prefix}", flush=True)
        subprocess.run([sys.executable, "-m", "venv", prefix], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *packages.split()], check=True)
        stamp.write_text(packages)
    return python


def run(options: argparse.Namespace, python: Path, script: str, *words: str | Path, **more):
    launcher = ROOT / "build/bin/cudaway", "run", "--device", options.device, "--"
    return subprocess.run([*launcher, python, "-B", HERE / script, *words], text=True, **more)


def node_tests(options: argparse.Namespace, python: Path) -> list[Path]:
    tests = sorted(python.parents[1].glob("lib/*/site-packages/onnx/backend/test/data/node/test_*"))
    tests = random.Random(options.seed).sample(tests, round(len(tests) * options.share))
    return sorted(test for test in tests if re.search(options.only, test.name))


def rows_in(results: Path) -> list[dict]:
    return [json.loads(line) for line in results.read_text().splitlines()]


def outcomes_of(options: argparse.Namespace, python: Path, tests: list[Path]) -> list[dict]:
    """A worker stops at an error, which may have cost it the device. The next one goes on."""
    results = python.parents[1] / "results.jsonl"
    results.write_text("")
    while left := tests[len(rows_in(results)) :]:
        worker = run(options, python, "onnx_nodes.py", results, input="\n".join(map(str, left)))
        if worker.returncode != 0:
            rows = rows_in(results)
            test = tests[len(rows)].name if len(rows) < len(tests) else "the exit"
            ending = f"the process ended with status {worker.returncode}"
            with results.open("a") as file:
                print(json.dumps({"test": test, "outcome": "error", "detail": ending}), file=file)
    return rows_in(results)


def cause_of(test: str) -> str | None:
    test = test.removeprefix("test_")
    return next((cause for names, cause in OWN_FAULTS.items() if re.fullmatch(names, test)), None)


def check_nodes(options: argparse.Namespace, python: Path, tests: list[Path]) -> bool:
    rows = outcomes_of(options, python, tests)
    failures = [row for row in rows if row["outcome"] in ("wrong", "error")]
    for row in failures:
        cause = cause_of(row["test"])
        detail = f"ONNX Runtime's own: {cause}" if cause else " ".join(row["detail"].split())[:400]
        print(f"{row['outcome']:5} {row['test']}: {detail}")
    counts = collections.Counter(row["outcome"] for row in rows)
    taken = counts["passes"] + len(failures)
    share = counts["passes"] / max(taken, 1)
    print(f"The provider takes {taken} of {len(rows)} node tests: {share:.2%} pass; {dict(counts)}")
    is_any_wrong = any(row["outcome"] == "wrong" and not cause_of(row["test"]) for row in failures)
    return share >= LEAST_SHARE and not is_any_wrong


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, default=ROOT / "build/onnx", help="for downloads")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--releases", nargs="+", choices=RELEASES, default=list(RELEASES))
    parser.add_argument("--share", type=float, default=1, help="of the node tests; 0 for none")
    parser.add_argument("--seed", type=int, default=0, help="which picks that share")
    parser.add_argument("--only", default="", help="a pattern for the node tests' names")
    parser.add_argument("--models", nargs="*", choices=MODELS, default=MODELS)
    options = parser.parse_args()
    if not 0 <= options.share <= 1 or (options.share == 0 and not options.models):
        parser.error("the share must lie between 0 and 1, and leave something to check")

    passes = True
    for release in options.releases:
        print(f"== onnxruntime-gpu {release} on {options.device}", flush=True)
        python = installed(options.folder.resolve(), release)
        if options.share > 0:
            passes &= check_nodes(options, python, node_tests(options, python))
        for model in options.models:
            sys.stdout.flush()
            worker = run(options, python, "onnx_models.py", model, options.folder / "models")
            passes &= worker.returncode == 0
    print("Passed" if passes else "FAILED")
    return 0 if passes else 1


if __name__ == "__main__":
    sys.exit(main())
