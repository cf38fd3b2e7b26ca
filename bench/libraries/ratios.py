#!/usr/bin/env python3
"""Compares our math libraries with NVIDIA's on its GPU, or with their engines on the CPU."""

import argparse
import json
import os
import subprocess
from pathlib import Path

PROGRAM = Path(__file__).resolve().parents[2] / "build/bench/libraries/library_bench"
Side = tuple[str, dict[str, str]]


def best_rates(sides: dict[str, Side], order: int, rounds: int) -> dict[str, dict[str, float]]:
    """The sides take turns, so that a change of clock or load meets them all."""
    rates: dict[str, dict[str, float]] = {}
    for _ in range(rounds):
        for side, (mode, settings) in sides.items():
            lines = subprocess.check_output([PROGRAM, mode, str(order)], env=os.environ | settings)
            for row in map(json.loads, lines.splitlines()):
                found = rates.setdefault(row["name"], {})
                found[side] = max(found.get(side, 0), row["rate"])
    return rates


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", choices=["cpu", "nvidia"])
    parser.add_argument("--toolkit", default="/usr/local/cuda/lib64", help="NVIDIA's libraries")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--convolutions", action="store_true", help="in place of BLAS and FFT")
    options = parser.parse_args()
    mode = "cudnn" if options.convolutions else "cuda"
    ours = {"CUDAWAY_DEVICE": options.device}
    kernels: Side = (mode, ours | {"CUDAWAY_LIBRARY_ENGINE": "kernels"})
    if options.device == "cpu":
        sides = {"CUDAway": (mode, ours), "OpenBLAS": ("openblas", ours), "kernels": kernels}
        if options.convolutions:
            del sides["OpenBLAS"]
    else:
        path = f"{options.toolkit}:{os.environ.get('LD_LIBRARY_PATH', '')}"
        sides = {"CUDAway": kernels, "NVIDIA": (mode, {"LD_LIBRARY_PATH": path})}

    rates = best_rates(sides, 1024 if options.device == "cpu" else 4096, options.rounds)
    print("| Routine |", " | ".join(sides), "| Ratio of the first two |")
    print("|---" * (len(sides) + 2) + "|")
    for name, found in rates.items():
        first, second = (found.get(side) for side in list(sides)[:2])
        cells = [f"{found[side]:,.1f}" if side in found else "" for side in sides]
        ratio = f"{first / second:.2f}" if first and second else ""
        print(f"| {name} | {' | '.join(cells)} | {ratio} |")


if __name__ == "__main__":
    main()
