"""The jobs and tools of jobs.toml."""

import difflib
import functools
import platform
import tomllib
from dataclasses import dataclass, field
from typing import Any

from . import ROOT, WrongCall


@dataclass(frozen=True)
class Tool:
    name: str
    paths: list[str]
    contains: str = ""
    headers: list[str] = field(default_factory=list)
    packages: list[str] = field(default_factory=list)
    get: str = ""
    options: dict[str, str] = field(default_factory=dict)

    @property
    def cure(self) -> str:
        return self.get or f"install the package {' and '.join(self.packages)}"


@dataclass(frozen=True)
class Job:
    name: str
    platform: str
    backend: str
    builders: dict[str, list[Tool]]
    options: dict[str, str]
    gpu_targets: list[str]
    runner: str
    container: str

    def tools_on(self, machine: str) -> list[Tool] | None:
        """None where that kind of machine cannot build this job."""
        return self.builders.get(machine) or self.builders.get(machine.partition("-")[0])


def this_machine() -> str:
    system, processor = platform.system().lower(), platform.machine().lower()
    names = {"darwin": "macos", "x86_64": "x64", "amd64": "x64", "aarch64": "arm64"}
    return f"{names.get(system, system)}-{names.get(processor, processor)}"


def job_of(table: dict[str, Any], system: str, backend: str) -> Job:
    name = f"{system}-{backend}"
    layers = [
        table["common"],
        table["platforms"][system],
        table["backends"][backend],
        table["jobs"].get(name, {}),
    ]
    last = {key: value for layer in layers for key, value in layer.items()}
    shared = [tool for layer in layers for tool in layer.get("tools", [])]
    return Job(
        name=name,
        platform=system,
        backend=last.get("name", backend),
        builders={
            machine: [Tool(tool, **table["tools"][tool]) for tool in own + shared]
            for machine, own in last["builders"].items()
        },
        options={key: value for layer in layers for key, value in layer.get("options", {}).items()},
        gpu_targets=last.get("gpu_targets", []),
        runner=last["runner"],
        container=last.get("container", ""),
    )


@functools.cache
def all_jobs() -> list[Job]:
    table = tomllib.loads((ROOT / "bundle/jobs.toml").read_text())
    return [
        job_of(table, system, backend)
        for system, entry in table["platforms"].items()
        for backend in entry["backends"]
    ]


def find_job(name: str) -> Job:
    jobs = {job.name: job for job in all_jobs()}
    if name not in jobs:
        guess = "".join(f" Is it {near}?" for near in difflib.get_close_matches(name, jobs, 1))
        raise WrongCall(f"unknown job '{name}'.{guess} 'cudaway bundle list' shows them all")
    return jobs[name]
