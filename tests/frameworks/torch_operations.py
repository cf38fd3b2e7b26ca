"""PyTorch's op_db on "cuda" beside its CPU back end. Run it under `cudaway run`.

A case is an operation in a type: forward and backward in float32, and forward in half and bfloat16.
It agrees, is wrong, or ends in an error. One whose result is random or uninitialised, or that the
CPU back end lacks, only runs, and counts for neither side.
"""

import argparse
import collections
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

LEAST_SHARE = 0.99
SOLVER = re.compile("cusolver|cusparse", re.IGNORECASE)


def results_in(file):
    """By case. The last line of a case counts."""
    lines = file.read_text().splitlines() if file.exists() else []
    return {row["case"]: row for row in map(json.loads, lines)}


def cases(options):
    from torch_samples import TOLERANCES, database

    operations = database.op_db
    operations = random.Random(options.seed).sample(
        operations, round(len(operations) * options.share)
    )
    for operation in sorted(operations, key=lambda each: each.full_name):
        for dtype in TOLERANCES:
            name = f"{operation.full_name} {str(dtype).removeprefix('torch.')}"
            if dtype in operation.supported_dtypes("cuda") and re.search(options.only, name):
                yield name, operation, dtype


def work(options):
    """Goes on from where the last worker stopped, until its device is lost."""
    import torch
    from torch_samples import check

    warnings.simplefilter("ignore")
    torch.set_num_threads(1)
    done = results_in(options.results)
    with options.results.open("a", buffering=1) as file:
        for name, operation, dtype in cases(options):
            if name in done:
                continue
            row = {"case": name, "outcome": "error", "detail": "the process ended"}
            print(json.dumps(row), file=file)
            start = time.monotonic()
            torch.manual_seed(options.seed)
            outcome, detail = check(operation, dtype, options.samples)
            row |= {"outcome": outcome, "detail": detail, "seconds": time.monotonic() - start}
            print(json.dumps(row), file=file)
            torch.cuda.synchronize()


def summarise(results):
    counts = collections.Counter()
    for name, row in results.items():
        needs_solver = row["outcome"] == "error" and SOLVER.search(row["detail"])
        counts["need cuSOLVER or cuSPARSE" if needs_solver else row["outcome"]] += 1
        if row["outcome"] in ("wrong", "differs", "error") and not needs_solver:
            print(f"{row['outcome']:7} {name}: {' '.join(row['detail'].split())}")
    judged = counts["agrees"] + counts["wrong"] + counts["differs"] + counts["error"]
    share = counts["agrees"] / max(judged, 1)
    print(f"{share:.2%} of {judged} cases agree; {dict(counts)}")
    return share >= LEAST_SHARE and counts["wrong"] == 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--share", type=float, default=1, help="of the operations")
    parser.add_argument("--seed", type=int, default=0, help="which picks that share")
    parser.add_argument("--samples", type=int, default=8, help="of each case")
    parser.add_argument("--only", default="", help="a pattern for the cases' names")
    parser.add_argument("--results", type=Path, help="a file to keep them in, and to go on from")
    parser.add_argument("--worker", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.worker:
        return work(options)
    with tempfile.TemporaryDirectory() as folder:
        file = options.results or Path(folder, "results")
        command = [sys.executable, "-B", *sys.argv, "--worker", "--results", os.fspath(file)]
        count = len(results_in(file))
        while subprocess.run(command).returncode != 0:
            if count == (count := len(results_in(file))):
                sys.exit("The worker fails before it starts a case.")
        return 0 if summarise(results_in(file)) else 1


if __name__ == "__main__":
    sys.exit(main())
