#!/usr/bin/env python3
"""Runs conda-forge's CUDA build of PyTorch on CUDAway, beside PyTorch's own CPU back end.

It installs that build with micromamba, about 4 GB, unless the folder has it.
"""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
BUILD = HERE.parents[1] / "build"
CONDA_PACKAGES = "pytorch=2.10.0=cuda129_mkl*", "numpy", "pip"
PIP_PACKAGES = "diffusers==0.44.0", "expecttest", "hypothesis", "transformers==5.27.1"
# The part's name, its device, and its script.
RUNS = [
    ("features", "cpu", ["torch_features.py"]),
    ("models", "cpu", ["torch_models.py"]),
    ("operations", "cpu", ["torch_operations.py"]),
    ("features", "emulated:gfx1010", ["torch_features.py"]),
    ("models", "emulated:gfx1010", ["torch_models.py", "--small"]),
    ("models", "emulated:gfx1012", ["torch_models.py", "--small"]),
    ("operations", "emulated:gfx1012", ["torch_operations.py", "--share", "0.1"]),
]


def installed_python(folder):
    python = folder / "bin/python"
    if not list(folder.glob("lib/*/site-packages/transformers")):
        if not shutil.which("micromamba"):
            sys.exit("PyTorch comes from conda-forge: install micromamba.")
        create = "micromamba", "create", "-y", "-p", folder, "-c", "conda-forge", *CONDA_PACKAGES
        subprocess.run(create, env=os.environ | {"CONDA_OVERRIDE_CUDA": "12.9"}, check=True)
        subprocess.run([python, "-m", "pip", "install", *PIP_PACKAGES], check=True)
    return python


def main():
    parts, devices = ({run[field] for run in RUNS} for field in (0, 1))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, default=BUILD / "pytorch")
    parser.add_argument("--parts", nargs="*", choices=sorted(parts), default=parts)
    parser.add_argument("--devices", nargs="+", choices=sorted(devices), default=devices)
    options = parser.parse_args()
    python, failed = installed_python(options.folder), []
    for part, device, (script, *words) in RUNS:
        if part in options.parts and device in options.devices:
            print(f"== {part} on {device}", flush=True)
            launcher = BUILD / "bin/cudaway", "run", "--device", device, "--"
            if subprocess.run([*launcher, python, "-B", HERE / script, *words]).returncode != 0:
                failed.append(f"{part} on {device}")
    return f"Failed: {', '.join(failed)}" if failed else 0


if __name__ == "__main__":
    sys.exit(main())
