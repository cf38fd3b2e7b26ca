"""Builds one job, from the check of its tools to its archive."""

import json
import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import ROOT, Failure, archive, rocm
from .matrix import Job
from .source import Source
from .steps import Steps, locked, say
from .tools import Toolbox, options_of, toolbox_for


@dataclass(frozen=True)
class Order:
    job: Job
    source: Source
    gpu_targets: list[str]
    output: Path
    user_options: dict[str, str]
    parallel: int | None

    @property
    def work(self) -> Path:
        return self.output / "work" / self.job.name


def checked_tools(job: Job) -> Toolbox:
    toolbox = toolbox_for(job)
    if toolbox.lacks:
        lines = "".join(f"\n  {lack.tool}: {lack.cure}" for lack in toolbox.lacks)
        raise Failure(f"this machine cannot build {job.name}. It lacks:{lines}")
    return toolbox


def rocm_folder(toolbox: Toolbox) -> Path:
    return toolbox.path_of("hipblas").parents[2]


def cmake_options(order: Order, toolbox: Toolbox) -> dict[str, str]:
    options = order.job.options | options_of(toolbox, order.work / "headers")
    options["LLAMA_SOURCE"] = order.source.folder.as_posix()
    if ccache := shutil.which("ccache"):
        for language in "C", "CXX", "CUDA", "HIP":
            options[f"CMAKE_{language}_COMPILER_LAUNCHER"] = Path(ccache).as_posix()
    else:
        say("there is no ccache, so this job shares no objects with others")
    if order.job.backend == "hip":
        options |= rocm.hip_options(order.source, rocm_folder(toolbox), order.gpu_targets)
    if order.job.backend == "cuda":
        options["CMAKE_CUDA_ARCHITECTURES"] = ";".join(order.gpu_targets)
    return options | order.user_options


def configure(order: Order, steps: Steps, options: dict[str, str], identity: str) -> None:
    """Keeps an earlier build of the same options, so that this one resumes it."""
    tree, record = order.work / "build", order.work / "options.json"
    project = ROOT / "bundle/loader"
    wanted = json.dumps({"project": str(project), "options": options}, indent=2)
    if not record.is_file() or record.read_text() != wanted:
        record.unlink(missing_ok=True)
        shutil.rmtree(tree, ignore_errors=True)
    words = [f"-D{name}={value}" for name, value in options.items()]
    words += [f"-DLLAMA_SOURCE_ID={identity}", "--no-warn-unused-cli"]
    steps.run("Configuring", "cmake", "-S", project, "-B", tree, "-GNinja", *words)
    record.write_text(wanted)


def finish_stage(order: Order, toolbox: Toolbox, stage: Path) -> dict[str, Any]:
    """Adds what the back end needs beside it, and returns its part of the manifest."""
    job = order.job
    if not any(stage.glob(f"*ggml-{job.backend}*")):
        raise Failure(f"the build made no {job.backend} back end; see {order.work / 'build.log'}")
    if job.backend == "hip":
        served = rocm.carry_libraries(rocm_folder(toolbox), order.gpu_targets, stage)
        if left := [target for target in order.gpu_targets if target not in served]:
            say(
                f"this rocBLAS has no code for {', '.join(left)}, so the loader passes over HIP "
                "there; add the job linux-x64-cuda, which runs through CUDAway"
            )
        return {"rocblas_targets": served}
    if job.backend == "cuda":
        version = subprocess.check_output([toolbox.path_of("nvcc"), "--version"], text=True)
        return {"cuda_major": re.findall(r"release (\d+)", version)[0]}
    return {}


def build(order: Order) -> Path:
    job, toolbox = order.job, checked_tools(order.job)
    order.work.mkdir(parents=True, exist_ok=True)
    # Paths become relative for ccache, so that jobs of one platform share llama's objects.
    settings = {"CCACHE_BASEDIR": str(order.output)} | dict(os.environ)
    if job.backend == "hip":
        settings["ROCM_PATH"] = str(rocm_folder(toolbox))
    tree, stage, identity = order.work / "build", order.work / "stage", order.source.identity()
    with locked(order.work / "lock", job.name):
        steps = Steps(job.name, order.work / "build.log", settings)
        configure(order, steps, cmake_options(order, toolbox), identity)
        parallel = [f"-j{order.parallel}"] if order.parallel else []
        # Not through CMake, which would leave Ninja running when it is told to stop.
        steps.run("Building", toolbox.path_of("ninja"), "-C", tree, *parallel, "bundle")
        shutil.rmtree(stage, ignore_errors=True)
        collecting = "--install", tree, "--component", "bundle", "--strip", "--prefix", stage
        steps.run("Collecting", "cmake", *collecting)
        description = {
            "job": job.name,
            "platform": job.platform,
            "backend": job.backend,
            "source": identity,
            "gpu_targets": order.gpu_targets,
            "options": order.user_options,
        }
        return archive.write(stage, description | finish_stage(order, toolbox, stage), order.output)
