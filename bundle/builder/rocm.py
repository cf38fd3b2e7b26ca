"""What only the HIP back end needs: rocWMMA, and ROCm's libraries in the bundle."""

import re
import shutil
from pathlib import Path

from . import Failure
from .source import Source
from .targets import amd_processors

ROCWMMA = "GGML_HIP_ROCWMMA_FATTN"
# By their sonames on Linux. On Windows, HIP itself comes with the driver.
CARRIED = re.compile(
    r"lib(amdhip64|amd_comgr|hsa-runtime64|hipblas(lt)?|roc(blas|solver|sparse|roller|tx64"
    r"|profiler-register))\.so\.\d+|(lib)?(hipblas(lt)?|rocblas|rocsolver)\.dll"
)
FOLDERS = "lib", "lib64", "lib/x86_64-linux-gnu", "bin"


def hip_options(source: Source, rocm: Path, targets: list[str]) -> dict[str, str]:
    # Left alone, HIP would compile for the GPUs of this machine. Sources differ in what they read.
    names = "GPU_TARGETS", "AMDGPU_TARGETS", "CMAKE_HIP_ARCHITECTURES"
    options = dict.fromkeys(names, ";".join(targets))
    if source.has_option(ROCWMMA):
        # Its header does not compile for a processor without matrix instructions.
        fits = all(amd_processors()[target] for target in targets)
        is_there = (rocm / "include/rocwmma/rocwmma.hpp").is_file()
        options[ROCWMMA] = "ON" if fits and is_there else "OFF"
    return options


def carry_libraries(rocm: Path, targets: list[str], stage: Path) -> list[str]:
    """Copies the libraries, and their kernels for `targets`. Returns those that rocBLAS serves."""
    folder = next((rocm / name for name in FOLDERS if any((rocm / name).glob("*rocblas.*"))), None)
    if (rocm / "bin/rocblas.dll").is_file():
        folder = rocm / "bin"
    if folder is None:
        raise Failure(f"{rocm} has no rocBLAS library to put in the bundle")
    for file in folder.iterdir():
        if CARRIED.fullmatch(file.name):
            shutil.copy(file, stage)
    served = set()
    for library in "rocblas", "hipblaslt":
        for file in (folder / library).rglob("*"):
            place = file.relative_to(folder)
            named = set(re.findall(r"gfx[0-9a-f]+", place.as_posix()))
            if file.is_file() and (not named or named & set(targets)):
                (stage / place).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(file, stage / place)
                served |= named if library == "rocblas" else set()
    return [target for target in targets if target in served]
