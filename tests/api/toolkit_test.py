"""Compares our headers and libraries with those of NVIDIA's toolkit, where that is installed.

One program prints every constant, layout and signature that our headers declare. Built against
either set of headers, it must print the same.
"""

import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
LIBRARIES = Path(os.environ.get("CUDAWAY_BUILD", SOURCE / "build")) / "lib/cudaway"
COMPILER = (os.environ.get("CXX", "clang++-22"), "-x", "c++", "-w")
TOOLKIT = Path(shutil.which("nvcc") or "/usr/local/cuda/bin/nvcc").resolve().parents[1]
INCLUDES = "".join(
    f"#include <{name}.h>\n"
    for name in ("cuda", "cudaProfiler", "cuda_runtime_api", "cuda_profiler_api")
)
MATH_INCLUDES = "".join(
    f"#include <{name}.h>\n" for name in ("cublas_v2", "cublasLt", "cufftXt", "curand", "cusparse")
)
PROFILER_INCLUDES = "#include <cupti.h>\n"
DNN_INCLUDES = "#include <cudnn.h>\n"
# The math libraries include C++ overloads of the runtime, and have three of their own.
OVERLOADED = re.compile(r"TYPE\((cuda[A-Z]|cublasGemm\w*Ex\))")
OUR_NAME = re.compile(
    r"cu|CU(?!DAWAY)|dim3|u?(char|short|int|long|longlong)[1-4](_..a)?$|(float|double)[1-4]"
)
PRELUDE = """
#include <cstddef>
#include <cstdio>
#include <typeinfo>
#define VALUE(x) std::printf("%s = %lld\\n", #x, (long long)(x));
#define TYPE(x) std::printf("%s: %s\\n", #x, typeid(x).name());
"""


def output(*command, text=None):
    result = subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True)
    return result.stdout


def toolkit_version():
    header = TOOLKIT / "include/cuda.h"
    found = header.exists() and re.search(r"#define CUDA_VERSION (\d+)", header.read_text())
    return int(found[1]) if found else None


def has_cudnn():
    header = TOOLKIT / "include/cudnn_version.h"
    return header.exists() and "#define CUDNN_MINOR 19\n" in header.read_text()


def members(record, prefix=""):
    """The paths of a record's fields, and of those in its unnamed structures."""
    unnamed = {}
    for child in record.get("inner", []):
        if child["kind"] == "CXXRecordDecl" and "name" not in child:
            unnamed = child
        elif child["kind"] == "FieldDecl":
            if "name" in child:
                yield prefix + child["name"]
            yield from members(unnamed, prefix + child["name"] + "." if "name" in child else prefix)
            unnamed = {}


def probes(node):
    kind, name = node.get("kind"), node.get("name", "")
    if kind in ("TranslationUnitDecl", "LinkageSpecDecl", "EnumDecl"):
        children = node.get("inner", [])
        for child, after in zip(children, [*children[1:], {}], strict=False):
            # CUPTI's records have no names but those of their typedefs.
            if child["kind"] == "CXXRecordDecl" and after.get("name", "").startswith("CUpti_"):
                child.setdefault("name", after["name"])
            yield from probes(child)
    elif not OUR_NAME.match(name):
        return
    elif kind == "EnumConstantDecl":
        yield f"VALUE({name})"
    elif kind == "FunctionDecl":
        yield f"TYPE({name})"
    elif kind == "TypedefDecl":
        yield f"TYPE({name}*)"  # The type may be incomplete.
    elif kind == "CXXRecordDecl" and node.get("completeDefinition"):
        yield f"VALUE(sizeof({name})) VALUE(alignof({name}))"
        for member in members(node):
            yield f"VALUE(offsetof({name}, {member})) VALUE(sizeof((({name}*)0)->{member}))"


def probe_program(includes):
    ours = (*COMPILER, f"-I{SOURCE / 'include'}", "-")
    tree = json.loads(output(*ours, "-fsyntax-only", "-Xclang", "-ast-dump=json", text=includes))
    macros = output(*ours, "-E", "-dM", text=includes)
    numbers = re.findall(r"^#define ((?:cu|CU)\w+) [-(\d]", macros, re.MULTILINE)
    renamed = re.findall(r"^#define (cu[A-Z]\w+) cu", macros, re.MULTILINE)
    lines = [*probes(tree), *(f"VALUE({x})" for x in numbers), *(f"TYPE({x})" for x in renamed)]
    lines = [x for x in lines if includes == INCLUDES or not OVERLOADED.match(x)]
    return includes + PRELUDE + "int main() {\n" + "\n".join(lines) + "\n}\n"


def facts(program, include):
    with tempfile.TemporaryDirectory() as folder:
        output(*COMPILER, f"-I{include}", "-", "-o", f"{folder}/probe", text=program)
        return set(output(f"{folder}/probe").splitlines())


def exports(library):
    rows = map(str.split, output("nm", "-D", "--defined-only", library).splitlines())
    return {name for _, kind, name in rows if kind in "TW"}


@unittest.skipUnless(toolkit_version() == 13000, "the CUDA 13.0 toolkit is not installed")
class Toolkit(unittest.TestCase):
    def assert_same_facts(self, includes, least):
        program = probe_program(includes)
        ours = facts(program, SOURCE / "include")
        self.assertGreater(len(ours), least)
        self.assertEqual(ours, facts(program, TOOLKIT / "include"))

    def test_constants_layouts_and_signatures_match(self):
        for includes, least in (INCLUDES, 4000), (MATH_INCLUDES, 2000), (PROFILER_INCLUDES, 3000):
            with self.subTest(includes):
                self.assert_same_facts(includes, least)

    def test_the_same_symbols_are_exported_with_the_same_versions(self):
        names = "cudart.so.13", "cublas.so.13", "cufft.so.12", "curand.so.10", "cusparse.so.12"
        pairs = [("libcuda.so.1", "stubs/libcuda.so"), *((f"lib{name}",) * 2 for name in names)]
        for ours, theirs in pairs:
            with self.subTest(ours):
                self.assertEqual(exports(LIBRARIES / ours), exports(TOOLKIT / "lib64" / theirs))

    @unittest.skipUnless(has_cudnn(), "the toolkit lacks cuDNN 9.19")
    def test_cudnn_declares_and_exports_the_same(self):
        self.assert_same_facts(DNN_INCLUDES, 2000)
        name = "libcudnn.so.9"
        whole = exports(TOOLKIT / "lib64" / name)
        self.assertEqual(exports(LIBRARIES / name), whole)

        # NVIDIA's parts also export what they share among themselves.
        public = {symbol.partition("@")[0] for symbol in whole}
        for part in TOOLKIT.glob("lib64/libcudnn_*.so.9"):
            with self.subTest(part.name):
                theirs = {x for x in exports(part) if x.partition("@")[0] in public}
                self.assertLessEqual(theirs, exports(LIBRARIES / part.name))


if __name__ == "__main__":
    unittest.main(verbosity=2)
