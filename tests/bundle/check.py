#!/usr/bin/env python3
"""Builds the jobs that Debian 12 can, and has each generate text where it can run here.

Its tools come from Debian and conda-forge. What is already in the folder is kept.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import fixtures

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "tests"))
from llama.check import PROMPT, install, model, run  # noqa: E402

CUDAWAY = ROOT / "build/bin/cudaway"
ROCM = [
    "libamdhip64-dev",
    "libamdhip64-6",
    "libhiprtc6",
    "libhiprtc-builtins6",
    "libamd-comgr-dev",
    "libamd-comgr3",
    "libhsa-runtime-dev",
    "libhsa-runtime64-1",
    "libhipblas-dev",
    "libhipblas2",
    "libhipblas-common-dev",
    "librocblas-dev",
    "librocblas4",
    "libroctx64-4",
    "rocm-device-libs-21",
    "hipcc",
]
# What `--quick` leaves out: flash attention on GPUs, and the CPU variants that another job builds.
QUICK = {"windows": "-DGGML_CPU_ALL_VARIANTS=OFF", "rocm": "-DGGML_CUDA_FA=OFF"}
QUICK["cuda"] = QUICK["rocm"]
TARGETS = {"linux-x64-rocm": "gfx1012", "linux-x64-cuda": "75-virtual"}
# The back end that each job must generate text on, what it is started with, and the settings.
RUNS = {
    "linux-x64-cpu": ("cpu", [], {}),
    "linux-arm64-cpu": ("cpu", ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"], {}),
    "linux-arm32-cpu": ("cpu", ["qemu-arm", "-L", "/usr/arm-linux-gnueabihf"], {}),
    "windows-x64-cpu": ("cpu", ["wine"], {}),
    # ggml takes Mesa's software driver only if it is named.
    "linux-x64-vulkan": ("vulkan", [], {"GGML_VK_VISIBLE_DEVICES": "0"}),
    "linux-x64-cuda": ("cuda", [], {"CUDAWAY_DEVICE": "cpu"}),
    # With no GPU of theirs here, these must fall back.
    "linux-x64-opencl": ("cpu", [], {}),
    "windows-x64-opencl": ("cpu", ["wine"], {}),
    "windows-x64-vulkan": ("cpu", ["wine"], {}),
    "linux-x64-rocm": ("cpu", [], {}),
}


def rocm_settings(folder):
    prefix = folder / "rocm/usr"
    if not prefix.exists():
        part = folder / "rocm.part"
        run(ROOT / "scripts/download-packages", part, "sid main", *ROCM)
        for package in part.glob("*.deb"):
            run("dpkg", "--extract", package, part)
            package.unlink()
        part.rename(prefix.parent)
    # CMake 3.25 looks only here, and sid's libraries need a newer C library than Debian 12's.
    config = prefix / "lib/cmake/hip-lang/hip-lang-config.cmake"
    config.parent.mkdir(parents=True, exist_ok=True)
    config.write_text(f'include("{prefix}/lib/x86_64-linux-gnu/cmake/hip-lang/{config.name}")')
    bitcode = next(prefix.rglob("ockl.bc")).parent
    # HIP 6.4's headers need a macro that Clang 22 no longer has.
    flags = f"--rocm-path={prefix} --rocm-device-lib-path={bitcode} -D__AMDGCN_WAVEFRONT_SIZE=32"
    flags += f" -Qunused-arguments -L{prefix}/lib/x86_64-linux-gnu -Wl,--allow-shlib-undefined"
    return {"ROCM_PATH": str(prefix), "HIPFLAGS": flags, "HIP_PLATFORM": "amd"}


def tools_for(job, folder):
    if job.endswith("vulkan"):
        if not (folder / "vulkan/bin/glslc").exists():
            install(folder / "vulkan", "shaderc", "libvulkan-headers", "spirv-headers")
        return {"VULKAN_SDK": str(folder / "vulkan")}
    return rocm_settings(folder) if job.endswith("rocm") else {}


def build(job, options):
    words = ["--source", options.source or fixtures.fetch_source(options.folder)]
    words += ["--output", options.folder / "out"]
    words += ["--gpu-targets", TARGETS[job]] if job in TARGETS else []
    words += [QUICK[part] for part in job.split("-") if options.quick and part in QUICK]
    settings = os.environ | tools_for(job, options.folder)
    command = CUDAWAY, "bundle", "build", job, *words
    return subprocess.check_output(command, env=settings, text=True).strip()


def check_job(job, options, bundle):
    run(CUDAWAY, "bundle", "unpack", build(job, options), "--output", bundle)
    backend, launcher, settings = RUNS[job]
    program = bundle / ("cudaway-llama.exe" if job.startswith("windows") else "cudaway-llama")
    settings |= {
        "PATH": f"{CUDAWAY.parent}:{os.environ['PATH']}",
        "WINEPREFIX": str(options.folder / "wine"),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=",
    }
    result = run(
        *launcher, program, "generate", model(options.models, "Q8_0"), PROMPT, "4", **settings
    )
    print(result.stderr, end="")
    chosen = result.stderr.splitlines()[-1].split()[0]
    return chosen == backend and result.stdout.startswith(" Paris"), result.stdout


def check_dotnet(options, scratch):
    """As a user would: from the package, in a project of its own."""
    sdk = options.folder / "dotnet/lib/dotnet"
    if not sdk.exists():
        install(options.folder / "dotnet", "dotnet-sdk=8", "dotnet-runtime=8")
    bundle, feed = scratch / "bundle", scratch / "feed"
    run(CUDAWAY, "bundle", "unpack", build("linux-x64-cpu", options), "--output", bundle)
    fixtures.compile_backend(fixtures.CRASH, bundle / "libggml-vulkan.so")
    shutil.copytree(ROOT / "bundle/dotnet", scratch / "package")
    shutil.copytree(fixtures.HERE / "dotnet", scratch / "test")
    feed.mkdir()
    settings = {
        "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
        "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
        "DOTNET_CLI_HOME": str(scratch),
        "NUGET_PACKAGES": str(scratch / "packages"),
    }
    local = "--source", feed, "--disable-build-servers"
    run(sdk / "dotnet", "pack", scratch / "package", "--output", feed, *local, **settings)
    run(sdk / "dotnet", "build", scratch / "test", "--output", scratch / "bin", *local, **settings)
    test = scratch / "bin/Test.dll"
    text = run(sdk / "dotnet", test, bundle, model(options.models, "Q8_0"), **settings).stdout
    return text.startswith(" Paris"), text


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checks", nargs="*", default=[*RUNS, "dotnet"], help="jobs, or dotnet")
    parser.add_argument("--folder", type=Path, default=ROOT / "build/bundles")
    parser.add_argument("--models", type=Path, default=ROOT / "build/llama")
    parser.add_argument("--source", type=Path, help="another llama.cpp than the pinned one")
    parser.add_argument("--quick", action="store_true", help="build fewer kernels")
    options = parser.parse_args()
    if unknown := set(options.checks) - {*RUNS, "dotnet"}:
        parser.error(f"there is no check for {min(unknown)}")
    options.folder = options.folder.resolve()
    options.models.mkdir(parents=True, exist_ok=True)
    failures = 0
    for name in options.checks:
        with tempfile.TemporaryDirectory() as scratch:
            try:
                if name == "dotnet":
                    passed, text = check_dotnet(options, Path(scratch))
                else:
                    passed, text = check_job(name, options, Path(scratch, "bundle"))
            except subprocess.CalledProcessError as error:
                passed, text = False, f"{error}\n{error.stdout or ''}{error.stderr or ''}"
        print(f"{'ok' if passed else 'FAILED'}: {name}: {text.strip()}", flush=True)
        failures += not passed
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
