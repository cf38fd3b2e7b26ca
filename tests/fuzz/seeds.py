"""Writes the inputs that the fuzzers start from, into the folders elf, image and ptx of FOLDER."""

import argparse
import struct
import subprocess
import sys
from pathlib import Path

CONFORMANCE = Path(__file__).resolve().parents[1] / "conformance/check.py"
# The parts of the grammar that the conformance cases lack.
DIRECTIVES = b""".version 8.5 .target sm_80, debug .address_size 64
.file 1 "a.cu", 7, 9
.weak .const .align 8 .u64 table[][2] = {{generic(text) + 1, -(3 * 4)}, {1 ? 2 : 0xFF00(3)}};
.common .global .attribute(.managed) .v2 .f32 text = {0f3F800000, 1.5e3};
.global .texref image = {filter_mode = nearest};
.func first() .noreturn { trap; } .func second(); .alias second, first;
.entry main(.param .u64 .ptr .global .align 16 out) .maxntid 64, 2 .minnctapersm 2 {
  .loc 1 2 3, function_name label + 4, inlined_at 1 5 6
  .pragma "nounroll"; /* comment */ // comment
  targets: .branchtargets L<2>; any: .callprototype (.param .b32 _) _ (.reg .b32 _);
  L0: @!p brx.idx r, targets;
}
.section .debug_str { label: .b8 65, 0 }
"""
LIBRARY = b"""extern int dlvsym(void);
static int local(void) { return dlvsym(); }
int __cudaRegisterFatBinary(void) { return local(); }
const char names[] = "cudaErrorCudartUnloading cuGetExportTable";
__attribute__((section(".nv_fatbin"))) const char image[] = "image";
"""


def output_of(*command, given=None):
    return subprocess.run(command, input=given, stdout=subprocess.PIPE, check=True).stdout


def modules():
    patterns = (["function|index|regi|call|alloca"], ["--every", "400"])
    text = b"".join(output_of(sys.executable, "-B", CONFORMANCE, "--show", *p) for p in patterns)
    return [DIRECTIVES] + [b".version" + rest for rest in text.split(b".version")[1:]]


def images():
    """Neither compressed form compresses: each is one run of literals."""
    text = b".version 8.5 .target sm_80\0"
    zstd = b"\x28\xb5\x2f\xfd\x20" + bytes([len(text), len(text) << 3 | 1, 0, 0]) + text
    lz4 = bytes([0xF0, len(text) - 15]) + text
    entries = [
        struct.pack("<2HIQ4I4Q", 1, 1, 64, len(data), len(data), 0, 0, 75, 0, flags, 0, len(text))
        + data
        for flags, data in ((0, text), (0x8000, zstd), (0x2000, lz4))
    ]
    bodies = [*entries, b"".join(entries)]
    return [struct.pack("<I2HQ", 0xBA55ED50, 1, 16, len(body)) + body for body in bodies]


def cubin():
    """Its two sections hold their names, and PTX."""
    names, text = b".nv_debug_ptx_txt\0\0", b".version 8.5\0.target sm_80\0"
    header = struct.pack("<16s2HI3QI6H", b"\x7fELF\2\1", 2, 190, 1, 0, 0, 64, 0, 64, 0, 0, 64, 2, 0)
    sections = (len(names) - 1, 192, len(names)), (0, 192 + len(names), len(text))
    table = b"".join(struct.pack("<2I16x2Q24x", name, 1, *place) for name, *place in sections)
    return header + table + names + text


def libraries():
    flags = ("-x", "c", "-", "-shared", "-fPIC", "-nostdlib", "-fuse-ld=lld", "-o", "-")
    return [output_of("clang-22", *flags, given=LIBRARY)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    folder = parser.parse_args().folder
    for name, seeds in (("elf", libraries()), ("image", [*images(), cubin()]), ("ptx", modules())):
        (folder / name).mkdir(parents=True, exist_ok=True)
        for number, seed in enumerate(seeds):
            (folder / name / f"seed{number}").write_bytes(seed)


if __name__ == "__main__":
    main()
