#!/usr/bin/env python3
"""Writes docs/support.md from the tables of symbols and of instructions.

With --check it writes nothing, and fails if the page is out of date.
"""

import re
import sys
import textwrap
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs/support.md"
INSTRUCTIONS = ROOT / "src/compiler/lift/instructions"
HEADING = """# What is supported

`scripts/support_page.py` writes this page from the tables in the source. What is not supported
fails with its name. [API](api.md) and [PTX](ptx.md) have the limits of what works.
"""
# The rows of cuBLAS that stand for a routine in several types, and each type's letter.
LETTERS = {
    "NARROW": [""],
    "BOTH": [""],
    "REAL": ["S", "D"],
    "COMPLEX": ["C", "Z"],
    "ALL": ["S", "D", "C", "Z"],
    "ALL_NARROW": ["S", "D", "C", "Z"],
}


def paragraph(title: str, names: set[str]) -> str:
    words = " ".join(f"`{name}`" for name in sorted(names))
    return f"\n### {title} ({len(names)})\n\n{textwrap.fill(words, 100)}\n" if names else ""


def section(title: str, working: set[str], missing: set[str]) -> str:
    return f"\n## {title}\n" + paragraph("Working", working) + paragraph("Not supported", missing)


def instructions() -> str:
    """A family's file ends with its rows, and table.cpp names the gaps."""
    working: set[str] = set()
    for file in INSTRUCTIONS.glob("*.cpp"):
        for rows in re.findall(r"^Rows \w+\(\) \{.*?^\}", file.read_text(), re.S | re.M):
            working.update(re.findall(r'\{"(\w+)",', rows))
    table = (INSTRUCTIONS / "table.cpp").read_text()
    gaps = re.findall(r'\{((?:"[\w ]+"\s*)+),', table.partition("gaps[]")[2].partition("};")[0])
    return section("PTX instructions", working, set(re.findall(r"\w+", " ".join(gaps))))


def library(folder: Path) -> str:
    """A function counts once for all its revisions, and works if the newest does."""
    text = "".join(file.read_text() for file in sorted(folder.glob("symbols*.def")))
    works: dict[str, bool] = {}
    rows = [
        (symbol, kind)
        for kind, name in re.findall(r"^([A-Z_]+)\((\w+)", text, re.M)
        for symbol in ([f"cublas{x}{name}" for x in LETTERS[kind]] if kind in LETTERS else [name])
    ]
    for symbol, kind in sorted(rows):
        if not symbol.startswith("_"):
            works[re.sub(r"(_v\d)?(_ptsz|_ptds|_64)?$", "", symbol)] = not kind.startswith(
                "MISSING"
            )
    working = {name for name in works if works[name]}
    return section(f"The `{folder.name}` library", working, set(works) - working)


def main() -> int:
    folders = sorted({file.parent for file in ROOT.glob("src/api/*/symbols*.def")})
    page = HEADING + instructions() + "".join(map(library, folders))
    if sys.argv[1:] != ["--check"]:
        PAGE.write_text(page)
    elif not PAGE.exists() or PAGE.read_text() != page:
        print(f"{PAGE} is out of date; run scripts/support_page.py", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
