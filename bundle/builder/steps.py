"""Runs the steps of a build: all of their output goes to a log, and their progress to the user."""

import collections
import contextlib
import re
import shlex
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from . import Failure


def say(text: str) -> None:
    print(f"cudaway: {text}", file=sys.stderr, flush=True)


@contextlib.contextmanager
def locked(file: Path, job: str) -> Iterator[None]:
    """The system lifts the lock when this process ends, however that happens."""
    with file.open("w") as handle:
        try:
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(handle.fileno(), msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            raise Failure(f"{job} is already being built in {file.parent}") from None
        yield


class Steps:
    def __init__(self, job: str, log: Path, settings: dict[str, str]) -> None:
        self.job, self.log = job, log
        self.settings = settings | {"NINJA_STATUS": "[%f/%t] "}
        self.tenth = -1

    def show_progress(self, title: str, done: int, total: int) -> None:
        text = f"{self.job}: {title}, {done} of {total}"
        if sys.stderr.isatty():
            print(f"\rcudaway: {text}\x1b[K", end="\n" * (done == total), file=sys.stderr)
        elif (tenth := 10 * done // max(total, 1)) != self.tenth:
            self.tenth = tenth
            say(text)

    def run(self, title: str, *command: str | Path) -> None:
        say(f"{self.job}: {title}")
        errors: list[str] = []
        last: collections.deque[str] = collections.deque(maxlen=8)
        with (
            self.log.open("a", buffering=1, encoding="utf-8") as log,
            subprocess.Popen(
                command,
                env=self.settings,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                errors="replace",
            ) as child,
        ):
            log.write(f"$ {shlex.join(map(str, command))}\n")
            try:
                for line in child.stdout or ():
                    log.write(line)
                    if match := re.match(r"\[(\d+)/(\d+)\] ", line):
                        self.show_progress(title, int(match[1]), int(match[2]))
                    elif line.startswith("-- cudaway: "):
                        say(line.removeprefix("-- cudaway: ").strip())
                    elif line.strip():
                        last.append(line[:300].rstrip())
                        if re.search(r"\berror\b *:|undefined reference", line):
                            errors.append(last[-1])
            except BaseException:
                child.terminate()
                raise
        if child.returncode != 0:
            lines = "".join(f"\n  {line}" for line in errors[:8] or last)
            raise Failure(f"{self.job}: {title.lower()} failed; all of it is in {self.log}{lines}")
