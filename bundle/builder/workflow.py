"""The GitHub Actions workflow for the jobs. Its text is in workflow/; this fills in the matrix."""

import json
from pathlib import Path

from . import ROOT
from .matrix import Job

TEMPLATES = ROOT / "bundle/workflow"
ACTION = Path(".github/actions/hip-sdk/action.yml")
WORKFLOW = Path(".github/workflows/llama-bundles.yml")
MACHINES = {"ubuntu": "linux-x64", "windows": "windows-x64", "macos": "macos-arm64"}


def entry_of(job: Job) -> str:
    machine = MACHINES[job.runner.partition("-")[0]]
    tools = job.tools_on(machine) or []
    packages = sorted({package for tool in tools for package in tool.packages})
    fields = {
        "job": job.name,
        "runner": job.runner,
        "container": job.container,
        "packages": " ".join(packages) if machine == "linux-x64" else "",
    }
    lines = (f"{key}: {json.dumps(value)}" for key, value in fields.items())
    return "          - " + "\n            ".join(lines) + "\n"


def workflow_files(jobs: list[Job]) -> dict[Path, str]:
    text = (TEMPLATES / WORKFLOW.name).read_text()
    return {
        WORKFLOW: text.replace("          # The jobs go here.\n", "".join(map(entry_of, jobs))),
        ACTION: (TEMPLATES / "hip-sdk.yml").read_text(),
    }
