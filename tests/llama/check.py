#!/usr/bin/env python3
"""Runs conda-forge's CUDA builds of llama.cpp on CUDAway, beside llama.cpp's own CPU code.

It installs the builds and a converter with micromamba, and converts a small model from Hugging
Face. What is already in the folder is kept.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILDS = {"7700": "13.0", "7880": "12.9"}
MODELS = "HuggingFaceTB/SmolLM2-135M-Instruct", "openai-community/gpt2"
FORMATS = "F16", "Q8_0", "Q4_K_M"
PROMPT = "London is the capital of England. Rome is the capital of Italy. The capital of France is"
# Its own threads would only spin, and take the cores from the device's.
OFFLOADED = "--gpu-layers", "99", "--threads", "1"
NOT_OFFLOADED = "--device", "none", "--gpu-layers", "0", "--no-op-offload"
DOWNLOAD = """
import sys, huggingface_hub
huggingface_hub.snapshot_download(
    sys.argv[1], local_dir=sys.argv[2], allow_patterns=["*.json", "*.txt", "model.safetensors"])
"""


def run(*command: str | Path, **settings: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command,
        env=os.environ | settings,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        check=True,
    )


def install(prefix: Path, *packages: str, **settings: str) -> None:
    if not shutil.which("micromamba"):
        sys.exit("llama.cpp comes from conda-forge: install micromamba.")
    print(f"Installing {prefix}", flush=True)
    run("micromamba", "create", "-y", "-p", prefix, "-c", "conda-forge", *packages, **settings)


class Llama:
    """One build. Without its dependencies, it has none of NVIDIA's libraries."""

    def __init__(self, folder: Path, build: str) -> None:
        self.build = build
        self.programs = folder / build / "bin"
        self.cpu_build = folder / f"{build}-cpu"
        if not (self.programs / "llama-completion").exists():
            cuda = BUILDS[build]
            package = f"llama.cpp={build}=cuda{cuda.replace('.', '')}*"
            needs = "libstdcxx", "libgcc", "libgomp"
            install(folder / build, "--no-deps", package, *needs, CONDA_OVERRIDE_CUDA=cuda)

    def run(
        self, program: str, *words: str | Path, device: str = "cpu"
    ) -> subprocess.CompletedProcess[str]:
        return run(
            ROOT / "build/bin/cudaway",
            "run",
            "--device",
            device,
            "--",
            self.programs / program,
            *words,
        )

    def on_cpu(self, program: str, *words: str | Path) -> subprocess.CompletedProcess[str]:
        """With the same version's CPU build, which multiplies a prompt in floats, through BLAS."""
        if not (self.cpu_build / "bin" / program).exists():
            install(self.cpu_build, f"llama.cpp={self.build}=cpu*")
        return run(self.cpu_build / "bin" / program, *words)

    def offloaded(
        self, program: str, *words: str | Path, device: str = "cpu"
    ) -> subprocess.CompletedProcess[str]:
        result = self.run(program, *OFFLOADED, *words, device=device)
        if not re.search(r"offloaded (\d+)/\1 layers", result.stderr):
            sys.exit(f"{program} did not offload every layer:\n{result.stderr}")
        return result


def converter(folder: Path) -> Path:
    python = folder / "converter/bin/python"
    if not list(folder.glob("converter/lib/*/site-packages/gguf")):
        packages = "python=3.12", "pip", "pytorch=*=cpu_generic*", "transformers<5", "sentencepiece"
        install(folder / "converter", *packages)
        run(python, "-m", "pip", "install", "gguf==0.19.0")
    return python


def model(folder: Path, kind: str) -> Path:
    file = folder / f"{kind}.gguf"
    if file.exists():
        return file
    llama, part = Llama(folder, "7700"), file.with_suffix(".part")
    if kind == "tiny":
        run(converter(folder), Path(__file__).with_name("tiny_model.py"), part)
    elif kind == "F16":
        python, source = converter(folder), folder / "model"
        try:
            run(python, "-c", DOWNLOAD, MODELS[0], source)
        except subprocess.CalledProcessError:
            print(f"{MODELS[0]} cannot be had, so the model is {MODELS[1]}")
            run(python, "-c", DOWNLOAD, MODELS[1], source)
        script = llama.programs / "convert_hf_to_gguf.py"
        run(python, script, source, "--outtype", "f16", "--outfile", part)
    else:
        llama.run("llama-quantize", model(folder, "F16"), part, kind)
    return part.rename(file)


def perplexity_in(result: subprocess.CompletedProcess[str]) -> float:
    return float(re.findall(r"PPL = (\S+)", result.stdout + result.stderr)[-1])


def check_real_model(
    llama: Llama, file: Path, scored: Path, tokens: int
) -> Iterator[tuple[bool, str]]:
    common = "--model", file, "--ctx-size", str(tokens), "--batch-size", str(tokens)
    scoring = "llama-perplexity", *common, "--file", scored
    for attention in "off", "on":
        flag = "--flash-attn", attention
        theirs = perplexity_in(llama.run(*scoring, *flag, *NOT_OFFLOADED))
        in_floats = perplexity_in(llama.on_cpu(*scoring, *flag))
        ours = perplexity_in(llama.offloaded(*scoring, *flag))
        greedy = "--prompt", PROMPT, "--predict", "8", "--temp", "0", "-no-cnv"
        text = llama.offloaded("llama-completion", *common, *flag, *greedy).stdout
        answer = text.removeprefix(PROMPT).strip()
        yield (
            all(abs(ours / peer - 1) <= 0.01 for peer in (theirs, in_floats))
            and answer.startswith("Paris"),
            f"{llama.build} {file.stem}, flash attention {attention}: perplexity {ours:.4f} "
            f"against {theirs:.4f} ({ours / theirs - 1:+.2%}) and, through BLAS, "
            f"{in_floats:.4f} ({ours / in_floats - 1:+.2%}); it goes on {answer!r}",
        )


def check_tiny_model(llama: Llama, file: Path, device: str) -> Iterator[tuple[bool, str]]:
    """llama-perplexity saves all log-probabilities, and compares a later run's with them."""
    saved = file.with_suffix(".logits")
    common = "llama-perplexity", "--model", file, "--ctx-size", "32", "--batch-size", "32"
    llama.run(
        *common,
        "--file",
        ROOT / "LICENSE",
        "--chunks",
        "1",
        "--save-all-logits",
        saved,
        *NOT_OFFLOADED,
    )
    # A whole prompt at once and a token at a time take different kernels.
    for attention, step in ("off", "32"), ("off", "1"), ("on", "32"), ("on", "1"):
        flags = "--flash-attn", attention, "--ubatch-size", step
        result = llama.offloaded(
            *common, *flags, "--kl-divergence", "--kl-divergence-base", saved, device=device
        )
        # A chunk's row has three figures, each with its error. The third is the divergence.
        divergence = float(re.findall(r"(\S+) +±", result.stdout + result.stderr)[2])
        yield (
            divergence < 1e-3,
            f"{llama.build} tiny on {device}, flash attention {attention}, {step} at a time: "
            f"mean Kullback-Leibler divergence {divergence:.5f}",
        )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, default=ROOT / "build/llama")
    parser.add_argument("--builds", nargs="+", choices=BUILDS, default=list(BUILDS))
    parser.add_argument("--formats", nargs="*", default=FORMATS)
    parser.add_argument("--emulated", nargs="*", default=["gfx1010", "gfx1100"], metavar="GPU")
    parser.add_argument("--text", type=Path, default=ROOT / "LICENSE", help="what is scored")
    parser.add_argument("--tokens", type=int, default=512, help="in each chunk of the scored text")
    options = parser.parse_args()
    folder = options.folder.resolve()

    def results() -> Iterator[tuple[bool, str]]:
        builds = [Llama(folder, build) for build in options.builds]
        for llama in builds:
            for kind in options.formats:
                yield from check_real_model(
                    llama, model(folder, kind), options.text, options.tokens
                )
        for gpu in options.emulated:
            yield from check_tiny_model(builds[0], model(folder, "tiny"), f"emulated:{gpu}")

    failures = 0
    try:
        for passed, line in results():
            print("ok    " if passed else "FAILED", line, flush=True)
            failures += not passed
    except subprocess.CalledProcessError as error:
        sys.exit(f"{error}\n{error.stderr[-3000:]}")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
