"""The user's folder of llama.cpp."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from . import Failure

MARKS = "CMakeLists.txt", "include/llama.h", "src/llama.cpp", "ggml/CMakeLists.txt", "LICENSE"
# The newest of what the loader uses.
NEWEST = {"include/llama.h": "llama_memory_clear", "vendor/nlohmann/json.hpp": "NLOHMANN"}


@dataclass(frozen=True)
class Source:
    folder: Path

    def holds(self, file: str, text: str) -> bool:
        path = self.folder / file
        return path.is_file() and text in path.read_text(errors="replace")

    def has_option(self, name: str) -> bool:
        return self.holds("ggml/CMakeLists.txt", f"option({name} ")

    def identity(self) -> str:
        """The same for every copy of one version, whatever line ends git gave it."""
        digest = hashlib.sha256()
        files = {
            path.relative_to(self.folder).as_posix(): path
            for part in ("include", "src", "ggml/include", "ggml/src")
            for path in (self.folder / part).rglob("*")
            if path.suffix in (".h", ".c", ".cpp")
        }
        for name in sorted(files):
            digest.update(name.encode() + b"\0" + files[name].read_bytes().replace(b"\r\n", b"\n"))
        return digest.hexdigest()[:16]


def open_source(given: Path) -> Source:
    if not given.is_dir():
        what = "is a file; unpack it first" if given.exists() else "does not exist"
        raise Failure(f"--source takes the folder of llama.cpp, and {given} {what}")
    # llama-cpp-python's source package has it there.
    inner = given / "vendor/llama.cpp"
    source = Source((inner if inner.is_dir() else given).resolve())
    if missing := [mark for mark in MARKS if not (source.folder / mark).is_file()]:
        raise Failure(f"{source.folder} is not llama.cpp: it has no {', '.join(missing)}")
    for file, text in NEWEST.items():
        if not source.holds(file, text):
            raise Failure(
                f"the llama.cpp in {source.folder} is too old, as it lacks {text} in {file}; "
                "take one from July 2025 or later"
            )
    return source
