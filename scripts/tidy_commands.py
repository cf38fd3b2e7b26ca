"""How clang-tidy reads the files that CMake's C++ compiler does not.

Every C, C++ and CUDA file that the build's own commands do not reach needs a row here.
"""

import re
import subprocess
from fnmatch import fnmatch
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDERS = [
    *(f"-I{ROOT / name}" for name in ("include", "src", "tests", "bench", "holo", "holo/include")),
    f"-idirafter{ROOT / 'build/include/cudaway'}",  # For the headers that are generated.
]
HOST = ["-x", "c++", "-std=c++20", *FOLDERS]
BUILTINS = ["--target=nvptx64", "-ffreestanding", *HOST]
# Debian has no fmt for MinGW, and the host's headers suit.
WINDOWS = [
    *("--target=x86_64-w64-mingw32", "-idirafter/usr/include", "-DWIN32_LEAN_AND_MEAN"),
    *("-D_WIN32_WINNT=0x0A00", '-DCUDAWAY_PATH_READER="reader"', *HOST),
]
# As `cudaway cc` compiles for the device, whose side reads the host's code too.
CUDA = [
    *("-x", "cuda", "-std=gnu++20", "--cuda-device-only", "--cuda-gpu-arch=sm_80"),
    *("--cuda-feature=+ptx80", "-nocudainc", "-nocudalib", f"--cuda-path={ROOT / 'include'}"),
    *("-Xclang=-target-sdk-version=12.8", "-D__CUDACC__", "-D__CUDACC_VER_MAJOR__=13", *FOLDERS),
    f"--include={ROOT / 'include/cuda_runtime.h'}",
]
# As `cudaway cc -rtc` does.
RUN_TIME = [
    *(*CUDA[:-1], "-nostdinc", "-nobuiltininc", "-D__CUDACC_RTC__", "-D__NV_BUILTIN_MOVE_FORWARD"),
    *("-D__NV_BUILTIN_INITIALIZER_LIST", f"--include={ROOT / 'include/device/rtc/prelude.h'}"),
]
# One unit reads the public headers, which bring their parts.
PUBLIC = [
    f"--include={header}"
    for pattern in ("*.h", "cooperative_groups/*.h", "hip/*.h")
    for header in sorted((ROOT / "include").glob(pattern))
]
# The checks that do not suit device code and the public headers.
LEFT_OUT_ON_DEVICES = [
    # Kernels index in 32 bits, and mix integers with floats, on purpose.
    "bugprone-implicit-widening-of-multiplication-result",
    "bugprone-integer-division",
    "bugprone-narrowing-conversions",
    # CUDA fixes these names, types and classes.
    "bugprone-crtp-constructor-accessibility",
    "bugprone-derived-method-shadowing-base-method",
    "bugprone-multi-level-implicit-pointer-conversion",
    "bugprone-reserved-identifier",
    "bugprone-tagged-union-member-count",
    # The code is also C, OpenCL C or C++17, and its macros take types.
    "bugprone-macro-parentheses",
    "modernize-loop-convert",
    "modernize-use-nullptr",
    "readability-redundant-typename",
    # They misread inline PTX and __shared__.
    "bugprone-branch-clone",
    "bugprone-dynamic-static-initializers",
]
# Linux's side of an interface fixes its parameters, and Windows takes handles as void*.
LEFT_OUT_ON_WINDOWS = [
    "bugprone-multi-level-implicit-pointer-conversion",
    "performance-inefficient-string-concatenation",
    "performance-unnecessary-value-param",
]

# The first pattern that matches counts. A text in place of the flags says why there are none.
ROWS: dict[str, list[str] | str] = {
    "bundle/loader/*": "scripts/lint reads it in the tree that its test builds",
    "cmake/fmt.cpp": "it only includes fmt's source",
    "src/cc/libclc_corrections.h": "it is OpenCL C",
    "tests/emulator/kernels/*": "it is input for a test",
    "tests/programs/sources/*": "it is input for a test",
    "tests/programs/project/*": "it is input for a test",
    "tests/windows/programs/*": "it is input for a test",
    "tests/device/real_drivers/*": "it needs the headers of HIP or of NVIDIA's toolkit",
    "tests/libraries/rocm/headers.cpp": "it needs ROCm's headers",
    "src/compiler/builtins/device/*": BUILTINS,
    "src/system/windows/*": WINDOWS,
    "include/device/rtc/*": RUN_TIME,
    "include/*": [*CUDA, *PUBLIC],
    "*.cu": CUDA,
    "*.cuh": CUDA,
    "*.cpp": HOST,
    "*.h": HOST,
}


def tracked_files() -> list[Path]:
    patterns = ["*.c", "*.cpp", "*.h", "*.cu", "*.cuh"]
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", *patterns]
    names = subprocess.run(command, cwd=ROOT, check=True, capture_output=True, text=True).stdout
    return [ROOT / name for name in names.split("\0") if (ROOT / name).is_file()]


def options_for(flags: list[str]) -> list[str]:
    """clang-tidy's own options for a file with these flags."""
    options = [f"--config-file={ROOT / '.clang-tidy'}"]
    if flags == BUILTINS or "cuda" in flags:
        options += ["--checks=-" + ",-".join(LEFT_OUT_ON_DEVICES)]
        options += [f"--header-filter=^{re.escape(str(ROOT))}/"]
    elif flags == WINDOWS:
        options += ["--checks=-" + ",-".join(LEFT_OUT_ON_WINDOWS)]
    return options


def flags_for(file: Path) -> list[str] | None:
    """None for a file that is left out on purpose."""
    name = str(file.relative_to(ROOT))
    for pattern, flags in ROWS.items():
        if fnmatch(name, pattern):
            return None if isinstance(flags, str) else flags
    raise SystemExit(f"clang-tidy does not reach {name}; add a row to scripts/tidy_commands.py")
