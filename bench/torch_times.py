"""Times PyTorch's CUDA build on the CPU device, beside its own CPU back end.

Start it with that build's Python, and without `cudaway run`.
"""

import importlib
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from sides import BUILD

LAUNCHER = str(BUILD / "bin/cudaway"), "run", "--device", "cpu", "--"
FIRST_KERNEL = "import torch; torch.ones(1, device='cuda').item()"
BATCHES = 1, 8
ROUNDS = 7
# Long enough for the other side's idle threads to stop spinning.
SETTLING_SECONDS = 0.3


def median_seconds(*works: Callable[[], object]) -> list[float]:
    """Of each, in turns, after a first run that fills the caches."""
    times: list[list[float]] = [[] for _ in works]
    for _ in range(1 + ROUNDS):
        for work, own in zip(works, times, strict=True):
            time.sleep(SETTLING_SECONDS)
            start = time.perf_counter()
            work()
            own.append(time.perf_counter() - start)
    return [statistics.median(own[1:]) for own in times]


def time_start() -> None:
    commands = (
        (*LAUNCHER, sys.executable, "-c", FIRST_KERNEL),
        (sys.executable, "-c", "import torch"),
    )
    ours, alone = median_seconds(*(partial(subprocess.run, each, check=True) for each in commands))
    print(f"import torch and a first kernel: {ours:.2f} s; import torch alone: {alone:.2f} s")


def time_resnet() -> None:
    torch: Any = importlib.import_module("torch")
    transformers: Any = importlib.import_module("transformers")
    torch.set_grad_enabled(False)
    load = partial(
        transformers.AutoModelForImageClassification.from_pretrained, "microsoft/resnet-50"
    )
    models = load().cuda(), load()

    def classify(model: Any, images: Any) -> Any:
        return model(images.to(model.device)).logits.cpu()

    print(f"{torch.cuda.get_device_name()}, {torch.get_num_threads()} threads")
    for batch in BATCHES:
        images = torch.randn(batch, 3, 224, 224)
        works = [partial(classify, model, images) for model in models]
        torch.testing.assert_close(works[0](), works[1](), rtol=1e-3, atol=1e-3)
        ours, theirs = median_seconds(*works)
        print(
            f"ResNet-50, batch of {batch}: {ours * 1000:.0f} ms beside {theirs * 1000:.0f} ms, "
            f"{theirs / ours:.2f} of its speed"
        )


def main() -> None:
    if sys.argv[1:] == ["resnet"]:
        time_resnet()
        return
    time_start()
    subprocess.run([*LAUNCHER, sys.executable, "-B", __file__, "resnet"], check=True)


if __name__ == "__main__":
    main()
