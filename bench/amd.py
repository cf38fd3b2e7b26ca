#!/usr/bin/env python3
"""Counts the instructions that the kernels run on emulated AMD GPUs, through CUDAway and as HIP.

HIP's headers and math library come from Debian's unstable suite. The sizes are the small ones.
"""

import argparse
import os
import re
import statistics
import subprocess
from dataclasses import dataclass
from pathlib import Path

from compare import EMPTY_KERNEL, print_row
from sides import BUILD, ROOT

FOLDER = BUILD / "bench/hip"


@dataclass(frozen=True)
class Processor:
    wave: int
    # Of a SIMD: its vector registers, the step in which a wave gets them, and the most waves.
    registers: int
    step: int
    waves: int

    def occupancy(self, used: int) -> int:
        return min(self.waves, self.registers // (-(-used // self.step) * self.step))


PROCESSORS = {
    "gfx1012": Processor(32, 1024, 8, 20),
    "gfx1100": Processor(32, 1536, 24, 16),
    "gfx90a": Processor(64, 512, 8, 8),
}


def hip_prefix() -> Path:
    if not (FOLDER / "usr").exists():
        packages = "libamdhip64-dev", "rocm-device-libs-21"
        download = ROOT / "scripts/download-packages"
        subprocess.run([download, FOLDER, "sid main", *packages], check=True)
        for package in FOLDER.glob("*.deb"):
            subprocess.run(["dpkg", "--extract", package, FOLDER], check=True)
    return FOLDER / "usr"


def build_as_hip(target: str) -> Path:
    prefix, kernels, output = hip_prefix(), ROOT / "bench/kernels", FOLDER / f"{target}.hsaco"
    files = ["hip/hip_runtime.h", kernels / "dialect.h", *sorted(kernels.glob("*.cu"))]
    command = [
        *("clang++-22", "-O3", "-w", "-xhip", "-", "-o", str(output), f"--offload-arch={target}"),
        *("--offload-device-only", "--no-gpu-bundle-output", f"--rocm-path={prefix}"),
        f"--rocm-device-lib-path={next(prefix.rglob('ockl.bc')).parent}",
        # These headers need a macro that Clang 22 no longer has.
        f"-D__AMDGCN_WAVEFRONT_SIZE={PROCESSORS[target].wave}",
    ]
    source = "".join(f'#include "{file}"\n' for file in files)
    subprocess.run(command, input=source, text=True, check=True)
    return output


def counts_of(program: str, **settings: str) -> dict[str, tuple[int, int]]:
    """Each kernel's instructions and vector registers. The program checks its results too."""
    result = subprocess.run(
        [BUILD / "bench/sides" / program, "check"],
        env=os.environ | settings | {"CUDAWAY_LOG": "emulator"},
        capture_output=True,
        text=True,
        check=False,
    )
    if result.returncode != 0:
        raise SystemExit(f"{program} failed:\n{result.stdout}{result.stderr}")
    launches = re.findall(r"(\w+): (\d+) instructions .* with (\d+) vector", result.stderr)
    return {name: (int(run), int(used)) for name, run, used in launches if name != EMPTY_KERNEL}


def compare(target: str) -> None:
    ours = counts_of("bench_cudaway", CUDAWAY_DEVICE=f"emulated:{target}")
    code = str(build_as_hip(target))
    theirs = counts_of("bench_hip", CUDAWAY_EMULATED_GPU=target, BENCH_CODE_OBJECT=code)
    print_row(target, ["CUDAway", "HIP", "ratio", "registers"])
    ratios, losses, occupancy = [], 0, PROCESSORS[target].occupancy
    for name, (run, used) in ours.items():
        their_run, their_used = theirs[name]
        ratios.append(run / their_run)
        losses += occupancy(used) < occupancy(their_used)
        print_row(name, [str(run), str(their_run), f"{ratios[-1]:.2f}", f"{used} : {their_used}"])
    mean = statistics.geometric_mean(ratios)
    print(f"{target}: {mean:.2f} in the geometric mean; {losses} of {len(ours)} lose occupancy\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--target", choices=PROCESSORS, help="default: each")
    chosen = parser.parse_args().target
    for each in [chosen] if chosen else PROCESSORS:
        compare(each)
