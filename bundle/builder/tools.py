"""Finds a job's tools on this machine."""

import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from .matrix import Job, Tool, this_machine


@dataclass(frozen=True)
class Lack:
    tool: str
    cure: str


@dataclass(frozen=True)
class Toolbox:
    found: list[tuple[Tool, Path]]
    lacks: list[Lack]

    def path_of(self, name: str) -> Path:
        return next(path for tool, path in self.found if tool.name == name)


def locate(tool: Tool) -> Path | None:
    for pattern in tool.paths:
        if not all(os.environ.get(name) for name in re.findall(r"\$(\w+)", pattern)):
            continue
        text = re.sub(r"\$(\w+)", lambda match: os.environ[match[1]], pattern)
        place = text if os.path.dirname(text) else shutil.which(text)
        if not place or not (path := Path(place).absolute()).is_file():
            continue
        if not tool.contains or tool.contains in path.read_text(errors="replace"):
            return path
    return None


def toolbox_for(job: Job) -> Toolbox:
    tools = job.tools_on(this_machine())
    if tools is None:
        kinds = " or ".join(job.builders)
        return Toolbox([], [Lack(kinds, f"build it on {kinds}, or with the workflow")])
    places = [(tool, locate(tool)) for tool in tools]
    return Toolbox(
        [(tool, path) for tool, path in places if path],
        [Lack(tool.name, tool.cure) for tool, path in places if not path],
    )


def options_of(toolbox: Toolbox, headers: Path) -> dict[str, str]:
    """CMake's options for these tools. It fills the folder `headers`, since a cross compiler that
    was given /usr/include would take the C library's headers from there too."""
    options = {}
    for tool, path in toolbox.found:
        for name in tool.headers:
            if (folder := path.parents[1] / name).is_dir():
                shutil.copytree(folder, headers / name, dirs_exist_ok=True)
        for name, value in tool.options.items():
            options[name] = value.format(path, headers=headers).replace(os.sep, "/")
    return options
