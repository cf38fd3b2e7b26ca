"""The command line of `cudaway bundle`."""

import argparse
import dataclasses
import json
import re
import signal
from pathlib import Path

from . import Failure, WrongCall, archive
from .build import Order, build
from .matrix import all_jobs, find_job
from .source import open_source
from .steps import say
from .targets import choose_targets
from .tools import toolbox_for
from .workflow import WORKFLOW, workflow_files


def list_jobs(arguments: argparse.Namespace) -> None:
    lacks = [(job, toolbox_for(job).lacks) for job in all_jobs()]
    if arguments.json:
        jobs = [
            {
                "name": job.name,
                "platform": job.platform,
                "backend": job.backend,
                "gpu_targets": job.gpu_targets,
                "buildable": not missing,
                "missing": [dataclasses.asdict(lack) for lack in missing],
            }
            for job, missing in lacks
        ]
        print(json.dumps({"jobs": jobs}, indent=2))
        return
    for job, missing in lacks:
        lines = [f"lacks {lack.tool}: {lack.cure}" for lack in missing] or ["can be built here"]
        for index, line in enumerate(lines):
            print(f"{'' if index else job.name:<22}{line}")


def build_job(arguments: argparse.Namespace) -> None:
    job = find_job(arguments.job)
    order = Order(
        job=job,
        gpu_targets=choose_targets(job, arguments.gpu_targets),
        source=open_source(arguments.source),
        output=arguments.output.resolve(),
        user_options=dict(arguments.options),
        parallel=arguments.parallel,
    )
    print(build(order))


def write_workflow(arguments: argparse.Namespace) -> None:
    files = workflow_files([find_job(name) for name in arguments.jobs] or all_jobs())
    if str(arguments.output) == "-":
        print(files[WORKFLOW], end="")
        return
    for name, text in files.items():
        file = arguments.output / name
        if not arguments.force and file.exists() and file.read_bytes() != text.encode():
            raise Failure(f"{file} exists and differs; --force replaces it")
    for name, text in files.items():
        file = arguments.output / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, newline="\n")
        print(file)


def verify(arguments: argparse.Namespace) -> None:
    for path in arguments.paths:
        print(f"{path} is whole: {', '.join(archive.verify(path))}")


def unpack(arguments: argparse.Namespace) -> None:
    archive.unpack(arguments.archives, arguments.output)


def cmake_option(text: str) -> tuple[str, str]:
    if not (match := re.fullmatch(r"([\w-]+)(?::\w+)?=(.*)", text)):
        raise argparse.ArgumentTypeError(f"'{text}' is not NAME=VALUE")
    return match[1], match[2]


def count(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"'{text}' is not a count")
    return int(text)


def add_build_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("job", metavar="JOB")
    add("--source", type=Path, required=True, metavar="DIR", help="the folder of llama.cpp")
    add("--gpu-targets", nargs="+", metavar="TARGET", help="as in gfx1012, or 75-virtual for cuda")
    add("-o", "--output", type=Path, default=Path("bundles"), metavar="DIR", help="./bundles")
    add("-j", "--parallel", type=count, metavar="N", help="compilers at once")
    option = "an option for llama.cpp's CMake"
    add(
        "-D",
        dest="options",
        type=cmake_option,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help=option,
    )


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "cudaway bundle", description="Builds llama.cpp's libraries for every platform and GPU."
    )
    actions = parser.add_subparsers(required=True, metavar="ACTION")

    action = actions.add_parser("list", help="the jobs, and what this machine lacks for each")
    action.add_argument("--json", action="store_true", help="for programs")
    action.set_defaults(run=list_jobs)

    action = actions.add_parser("build", help="build a job, or resume it, and write its archive")
    add_build_options(action)
    action.set_defaults(run=build_job)

    action = actions.add_parser("workflow", help="write a GitHub Actions workflow for the jobs")
    action.add_argument("jobs", nargs="*", metavar="JOB", help="all, unless some are named")
    where = "the repository, . by default; - prints the workflow alone"
    action.add_argument("-o", "--output", type=Path, default=Path(), metavar="DIR", help=where)
    action.add_argument("--force", action="store_true", help="replace files that differ")
    action.set_defaults(run=write_workflow)

    action = actions.add_parser("verify", help="check archives or folders against their manifests")
    action.add_argument("paths", nargs="+", type=Path, metavar="PATH")
    action.set_defaults(run=verify)

    action = actions.add_parser("unpack", help="check archives, and unpack them into one folder")
    action.add_argument("archives", nargs="+", type=Path, metavar="ARCHIVE")
    action.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")
    action.set_defaults(run=unpack)
    return parser


def main() -> int:
    arguments = make_parser().parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        arguments.run(arguments)
    except (Failure, OSError) as error:
        say(str(error))
        return 2 if isinstance(error, WrongCall) else 1
    except KeyboardInterrupt:
        say("interrupted; the same command resumes")
        return 130
    return 0
