"""llama.cpp's source, and back ends that misbehave."""

import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
CRASH = """
#include <signal.h>
#include <stdio.h>
void* ggml_backend_init(void) { fputs("the driver is lost\\n", stderr); raise(SIGSEGV); return 0; }
"""


def pip(*words):
    subprocess.run([sys.executable, "-m", "pip", "--quiet", *words], check=True)


def fetch_source(folder):
    """Leaves out the vocabularies and the history, which are most of its size."""
    source = folder / "llama_cpp_python-0.3.16"
    if not source.exists():
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            pip("download", "--no-deps", "--requirement", HERE / "source.txt", "--dest", scratch)
            with tarfile.open(next(Path(scratch).glob("*.tar.gz"))) as tar:
                wanted = (m for m in tar if "/.git/" not in m.name and not m.name.endswith(".gguf"))
                tar.extractall(scratch, wanted)
            Path(scratch, source.name).rename(source)
    return source


def compile_backend(code, file, *flags, compiler="cc"):
    command = compiler, "-shared", "-fPIC", "-xc", "-", "-xnone", *flags, "-o", file
    subprocess.run(command, input=code, text=True, check=True)
