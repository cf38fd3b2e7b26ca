#!/usr/bin/env python3
"""Times ResNet-50's convolutions in PyTorch, on "cuda" and on its CPU back end.

Run it under `cudaway run --device cpu`. It counts processor time on one thread, which other load
on the machine changes little.
"""

import os
import time
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import torch  # type: ignore[import-not-found, unused-ignore]

PASSES = ("Forward", "Backward-data", "Backward-filter")


class Layer(NamedTuple):
    channels: int
    filters: int
    side: int
    taps: int
    stride: int = 1


def layers() -> Counter[Layer]:
    found = [Layer(3, 64, 224, 7, 2)]
    channels, side = 64, 56
    for width, blocks in ((64, 3), (128, 4), (256, 6), (512, 3)):
        for block in range(blocks):
            stride = 2 if block == 0 and width > 64 else 1
            found += [Layer(channels, width, side, 1), Layer(width, width, side, 3, stride)]
            if block == 0:
                found.append(Layer(channels, 4 * width, side, 1, stride))
            channels, side = 4 * width, side // stride
            found.append(Layer(width, channels, side, 1))
    return Counter(found)


def milliseconds(call: Callable[[], object]) -> float:
    start = time.process_time()
    call()
    torch.cuda.synchronize()
    return (time.process_time() - start) * 1e3


def best_time(layer: Layer, which: str, batch: int, device: str) -> float:
    x = torch.rand(batch, layer.channels, layer.side, layer.side).to(device)
    w = torch.rand(layer.filters, layer.channels, layer.taps, layer.taps).to(device)
    settings = ([layer.stride] * 2, [layer.taps // 2] * 2, [1, 1], False, [0, 0], 1)
    y = torch.convolution(x, w, None, *settings)
    torch.cuda.synchronize()

    def run() -> object:
        if which == "Forward":
            return torch.convolution(x, w, None, *settings)
        wanted = [which == "Backward-data", which == "Backward-filter", False]
        return torch.ops.aten.convolution_backward(y, x, w, None, *settings, wanted)

    return min(milliseconds(run) for _ in range(3))


def main() -> None:
    os.environ["CUDAWAY_CPU_THREADS"] = "1"
    torch.set_num_threads(1)
    print("| Pass | Batch | CUDAway, ms | PyTorch, ms | Ratio of speeds |\n|---|--:|--:|--:|--:|")
    for which in PASSES:
        for batch in (1, 8):
            ours = theirs = 0.0
            for layer, count in layers().items():
                ours += count * best_time(layer, which, batch, "cuda")
                theirs += count * best_time(layer, which, batch, "cpu")
            print(f"| {which} | {batch} | {ours:,.0f} | {theirs:,.0f} | {theirs / ours:.2f} |")


if __name__ == "__main__":
    main()
