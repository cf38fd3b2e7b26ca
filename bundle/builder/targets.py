"""The GPUs that a job compiles for."""

import functools
import re

from . import ROOT, WrongCall
from .matrix import Job

# CUDAway reports this capability, and so takes no newer PTX.
NEWEST_PTX = 86


@functools.cache
def amd_processors() -> dict[str, bool]:
    """Whether each has matrix instructions, by CUDAway's own table."""
    table = (ROOT / "src/abi/amd_gpus.h").read_text()
    matrix = dict(re.findall(r"AmdFamily (\w+)\{[^}]*Matrix::(\w+)", table))
    rows = re.findall(r'\{"(gfx\w+)", amd_families::(\w+)', table)
    return {processor: matrix[family] != "None" for processor, family in rows}


def check_amd(targets: list[str]) -> None:
    for target in targets:
        if target not in amd_processors():
            raise WrongCall(f"unknown GPU target '{target}'; take {', '.join(amd_processors())}")


def check_cuda(targets: list[str]) -> None:
    carries_ptx = False
    for target in targets:
        if not (match := re.fullmatch(r"([5-9]\d|1[0-2]\d)(-real|-virtual)?", target)):
            raise WrongCall(
                f"unknown GPU target '{target}'; take a capability, as in 75-virtual or 89-real"
            )
        carries_ptx |= match[2] != "-real" and int(match[1]) <= NEWEST_PTX
    if not carries_ptx:
        raise WrongCall(
            f"CUDAway needs PTX for capability {NEWEST_PTX} or less; add 75-virtual to the targets"
        )


def choose_targets(job: Job, given: list[str] | None) -> list[str]:
    if given is None:
        return job.gpu_targets
    if not job.gpu_targets:
        raise WrongCall(f"{job.name} takes no --gpu-targets: only the rocm and cuda jobs do")
    targets = list(dict.fromkeys(re.findall(r"[^,;\s]+", " ".join(given).lower())))
    if not targets:
        raise WrongCall("--gpu-targets names no target")
    (check_amd if job.backend == "hip" else check_cuda)(targets)
    return targets
