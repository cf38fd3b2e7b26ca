"""Draws docs/benchmarks.png from the first table of docs/benchmarks.md."""

import importlib
import re

from sides import ROOT

PEERS = {"PoCL": "#9aa5b1", "Intel's runtime": "#1f6fb2"}


def main() -> None:
    pyplot = importlib.import_module("matplotlib.pyplot")
    page = (ROOT / "docs/benchmarks.md").read_text()
    found = re.findall(r"^\| (\w+) \| \S+ ms \| (\S+) \| (\S+) \|$", page, re.M)
    rows = sorted(found, key=lambda row: float(row[2]))
    figure, axes = pyplot.subplots(figsize=(7, 6.5), layout="constrained")
    for column, (peer, colour) in enumerate(PEERS.items(), start=1):
        ratios = [float(row[column]) for row in rows]
        axes.scatter(ratios, [row[0] for row in rows], color=colour, label=peer, zorder=3)
    axes.axvline(1, color="black", linewidth=1)
    axes.set_xscale("log")
    ticks = 0.25, 0.5, 1, 2, 4, 8, 16
    axes.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
    axes.minorticks_off()
    axes.set_xlabel("CUDAway's speed, as a multiple of the peer's")
    axes.grid(color="#e5e8eb")
    axes.legend(loc="lower right")
    figure.savefig(ROOT / "docs/benchmarks.png", dpi=90)


if __name__ == "__main__":
    main()
