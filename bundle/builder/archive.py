"""A bundle's archive: one folder, llama-PLATFORM, with a manifest that lists the other files."""

import contextlib
import gzip
import hashlib
import json
import lzma
import os
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO, Any

from . import Failure

FORMAT = 1
MANIFEST = ".manifest.json"
DAMAGE = (
    tarfile.TarError,
    zipfile.BadZipFile,
    gzip.BadGzipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
)


def digest_of(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


@contextlib.contextmanager
def replacing(file: Path) -> Iterator[Path]:
    """Gives a place to write, which becomes `file` once it is whole."""
    folder = file.parent / "work"
    folder.mkdir(exist_ok=True)
    part = folder / f"{file.name}.part"
    try:
        yield part
        with part.open("rb+") as stream:
            os.fsync(stream.fileno())
        part.replace(file)
    finally:
        part.unlink(missing_ok=True)


def anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    return member


def write(stage: Path, description: dict[str, Any], output: Path) -> Path:
    job, top = description["job"], f"llama-{description['platform']}"
    files = sorted(file for file in stage.rglob("*") if file.is_file())
    listed = {
        file.relative_to(stage).as_posix(): {"size": file.stat().st_size, "sha256": digest_of(file)}
        for file in files
    }
    manifest = stage / f"{job}{MANIFEST}"
    manifest.write_text(json.dumps({"format": FORMAT, **description, "files": listed}, indent=2))
    members = {f"{top}/{file.relative_to(stage).as_posix()}": file for file in [manifest, *files]}

    is_zip = job.startswith("windows")
    result = output / f"llama-{job}{'.zip' if is_zip else '.tar.gz'}"
    checksum = result.with_name(f"{result.name}.sha256")
    with replacing(result) as part:
        if is_zip:
            with zipfile.ZipFile(
                part, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False
            ) as zipped:
                for name, file in members.items():
                    zipped.write(file, name)
        else:
            with tarfile.open(part, "w:gz", compresslevel=6, dereference=True) as tar:
                for name, file in members.items():
                    tar.add(file, name, filter=anonymous)
        checksum.unlink(missing_ok=True)
    with replacing(checksum) as part:
        part.write_text(f"{digest_of(result)}  {result.name}\n", newline="\n")
    return result


def members_of(archive: Path) -> Iterator[tuple[str, int, IO[bytes]]]:
    """The name, mode and bytes of each file. Links and devices are no part of a bundle."""
    if archive.suffix == ".zip":
        with zipfile.ZipFile(archive) as zipped:
            for entry in zipped.infolist():
                if not entry.is_dir():
                    yield entry.filename, entry.external_attr >> 16, zipped.open(entry)
        return
    with gzip.open(archive) as stream, tarfile.open(fileobj=stream, mode="r|") as tar:
        for member in tar:
            if member.isfile() and (contents := tar.extractfile(member)):
                yield member.name, member.mode, contents
        # gzip's own checksum comes last.
        stream.read()


def inside(folder: Path, name: str) -> Path:
    for path in PurePosixPath(name), PureWindowsPath(name):
        if path.anchor or ".." in path.parts or not path.parts:
            raise Failure(f"the path '{name}' leads out of the bundle")
    return folder / name


def extract(archive: Path, folder: Path) -> None:
    """Without the archive's own top folder."""
    try:
        for name, mode, contents in members_of(archive):
            file = inside(folder, name.partition("/")[2] or name)
            file.parent.mkdir(parents=True, exist_ok=True)
            with file.open("wb") as copy:
                shutil.copyfileobj(contents, copy)
            file.chmod(0o755 if mode & 0o100 else 0o644)
    except DAMAGE as error:
        raise Failure(f"{archive} is damaged, or is no bundle: {error}") from None


def manifests_in(folder: Path) -> list[dict[str, Any]]:
    manifests = []
    for file in sorted(folder.glob(f"*{MANIFEST}")):
        try:
            manifest = json.loads(file.read_bytes())
            if manifest["format"] > FORMAT:
                raise Failure(f"{file.name} is of a newer CUDAway than this one")
            manifests.append(
                {key: str(manifest[key]) for key in ("job", "platform", "source")}
                | {"digests": {name: entry["sha256"] for name, entry in manifest["files"].items()}}
            )
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise Failure(f"{file.name} is damaged: {error!r}") from None
    return manifests


def require_one_kind(manifests: list[dict[str, Any]]) -> None:
    for key in "platform", "source":
        if len({manifest[key] for manifest in manifests}) > 1:
            jobs = ", ".join(f"{manifest['job']} ({manifest[key]})" for manifest in manifests)
            raise Failure(f"these differ in their {key}, and cannot share a folder: {jobs}")


def check_folder(folder: Path, title: Path) -> list[dict[str, Any]]:
    manifests = manifests_in(folder)
    if not manifests:
        raise Failure(f"{title} is no bundle: it has no *{MANIFEST}")
    require_one_kind(manifests)
    faults = []
    for name in sorted({name for manifest in manifests for name in manifest["digests"]}):
        if not (file := inside(folder, name)).is_file():
            faults.append(f"{name} is missing")
        # Jobs that share a file may have built it with different compilers.
        elif digest_of(file) not in {manifest["digests"].get(name) for manifest in manifests}:
            faults.append(f"{name} has the wrong checksum")
    if faults:
        raise Failure(f"{title} is damaged: {'; '.join(faults)}")
    return manifests


def verify(path: Path) -> list[str]:
    """Returns the jobs of an archive or an unpacked folder."""
    with tempfile.TemporaryDirectory() as scratch:
        if not path.is_dir():
            extract(path, Path(scratch))
        manifests = check_folder(path if path.is_dir() else Path(scratch), path)
    return [manifest["job"] for manifest in manifests]


def unpack(archives: list[Path], folder: Path) -> None:
    """The folder changes only if every archive is whole and suits it."""
    folder.absolute().parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.absolute().parent) as scratch:
        stages = [Path(scratch, str(index)) for index in range(len(archives))]
        manifests = []
        for archive, stage in zip(archives, stages, strict=True):
            extract(archive, stage)
            manifests += check_folder(stage, archive)
        replaced = {manifest["job"] for manifest in manifests}
        require_one_kind(manifests + [m for m in manifests_in(folder) if m["job"] not in replaced])
        for stage in stages:
            for file in [file for file in stage.rglob("*") if file.is_file()]:
                place = folder / file.relative_to(stage)
                place.parent.mkdir(parents=True, exist_ok=True)
                shutil.move(file, place)
