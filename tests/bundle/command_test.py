"""`cudaway bundle`, with a stand-in for CMake and Ninja that records calls and makes files."""

import fcntl
import hashlib
import io
import json
import os
import signal
import subprocess
import sys
import tarfile
import unittest
from pathlib import Path

from fixtures import HERE
from harness import CUDAWAY, ProgramTest

BUNDLE = CUDAWAY, "bundle"
ARCHIVE = "bundles/llama-linux-x64-cpu.tar.gz"
STAND_IN = f"""#!{sys.executable}
import os, pathlib, sys, time
open("calls", "a").write("\\n".join(sys.argv[1:]) + "\\n")
if "-B" in sys.argv:
    pathlib.Path(sys.argv[sys.argv.index("-B") + 1]).mkdir(exist_ok=True)
if sys.argv[0].endswith("ninja"):
    print("[1/2] Building a.o", flush=True)
    time.sleep(float(os.environ.get("PAUSE", 0)))
    if "BREAK" in os.environ:
        sys.exit("a.cpp:3:1: error: no such type\\n" + "a note\\n" * 20)
if "--install" in sys.argv:
    stage = pathlib.Path(sys.argv[-1])
    stage.mkdir()
    for name in "llama", "ggml-cpu", "ggml-hip":
        (stage / f"lib{{name}}.so").write_text(name * 1000)
"""
SOURCE = {
    "CMakeLists.txt": "",
    "LICENSE": "",
    "src/llama.cpp": "",
    "include/llama.h": "llama_memory_clear",
    "vendor/nlohmann/json.hpp": "NLOHMANN",
    "ggml/CMakeLists.txt": 'option(GGML_HIP_ROCWMMA_FATTN "" OFF)',
}
ROCM = [
    "include/hipblas/hipblas.h",
    "include/rocwmma/rocwmma.hpp",
    "llvm/bin/clang++",
    "lib/librocblas.so.4",
    "lib/librocblas.so.4.4",
    "lib/librocfft.so.0",
    "lib/rocblas/library/TensileLibrary_fallback.dat",
    "lib/rocblas/library/Kernels.so-000-gfx1030.hsaco",
    "lib/rocblas/library/Lazy_gfx1100.dat",
]


class CommandTest(ProgramTest):
    def setUp(self):
        super().setUp()
        for name, text in SOURCE.items():
            self.write(f"llama/{name}", text)
        for name in ROCM:
            self.write(f"rocm/{name}", "")
        for tool in "cmake", "ninja":
            (self.folder / self.write(f"tools/{tool}", STAND_IN)).chmod(0o755)
        self.settings = {
            "PATH": f"{self.folder}/tools:{os.environ['PATH']}",
            "ROCM_PATH": str(self.folder / "rocm"),
            "ANDROID_NDK_HOME": "",
            "ANDROID_NDK_ROOT": "",
        }

    def bundle(self, *words, status=0, **variables):
        return self.call(*BUNDLE, *words, status=status, **(self.settings | variables))

    def build(self, job="linux-x64-cpu", *words, **options):
        (self.folder / "calls").unlink(missing_ok=True)
        return self.bundle("build", job, "--source", "llama", *words, **options)

    def options_for(self, job, *words):
        self.build(job, *words)
        lines = (self.folder / "calls").read_text().splitlines()
        return dict(line[2:].split("=", 1) for line in lines if line.startswith("-D"))

    def archives(self):
        return sorted(file.name for file in self.folder.glob("bundles/llama-*"))

    def test_list_says_what_each_job_lacks(self):
        jobs = {
            job["name"]: job for job in json.loads(self.bundle("list", "--json").stdout)["jobs"]
        }
        self.assertEqual(len(jobs), 16)
        self.assertTrue(jobs["linux-x64-rocm"]["buildable"])
        self.assertLessEqual({"gfx1010", "gfx1012"}, set(jobs["linux-x64-rocm"]["gpu_targets"]))
        self.assertEqual([lack["tool"] for lack in jobs["android-arm64-cpu"]["missing"]], ["ndk"])
        self.assertRegex(self.bundle("list").stdout, r"macos-arm64-metal +lacks macos")

    def test_wrong_calls_name_their_cause(self):
        for words, status, message in [
            (["linux-x64-cuba"], 2, "Is it linux-x64-cuda?"),
            (["linux-x64-rocm", "--gpu-targets", "gfx1012,gfx9999"], 2, "target 'gfx9999'"),
            (["linux-x64-rocm", "--gpu-targets", ""], 2, "names no target"),
            (["linux-x64-cuda", "--gpu-targets", "gfx1012"], 2, "take a capability"),
            (["linux-x64-cuda", "--gpu-targets", "86-real", "90"], 2, "needs PTX"),
            (["linux-x64-cpu", "--gpu-targets", "gfx1012"], 2, "takes no --gpu-targets"),
            (["linux-x64-cpu", "--source", "rocm"], 1, "is not llama.cpp"),
            (["linux-x64-cpu", "--source", "llama/LICENSE"], 1, "is a file"),
            (["android-arm64-cpu"], 1, "ndk: install Android's NDK"),
        ]:
            with self.subTest(words):
                self.assertIn(message, self.build(*words, status=status).stderr)
        self.write("llama/include/llama.h", "")
        self.assertIn("too old", self.build(status=1).stderr)
        self.assertFalse((self.folder / "bundles").exists())

    def test_rocwmma_needs_the_option_and_matrix_instructions_everywhere(self):
        def choice(*targets):
            options = self.options_for("linux-x64-rocm", "--gpu-targets", *targets)
            self.assertEqual(options["GPU_TARGETS"], ";".join(targets))
            self.assertEqual(options["GGML_BACKEND_DL"], "ON")
            return options.get("GGML_HIP_ROCWMMA_FATTN")

        self.assertEqual(choice("gfx1100", "gfx90a", "gfx1201"), "ON")
        self.assertEqual(choice("gfx1100", "gfx1030"), "OFF")
        self.write("llama/ggml/CMakeLists.txt", "")
        self.assertIsNone(choice("gfx1100"))

    def test_a_rocm_bundle_carries_rocblas_for_its_targets_alone(self):
        result = self.build("linux-x64-rocm", "--gpu-targets", "gfx1012;gfx1030")
        self.assertIn("no code for gfx1012", result.stderr)
        self.bundle("unpack", result.stdout.strip(), "-o", "out")
        manifest = json.loads((self.folder / "out/linux-x64-rocm.manifest.json").read_text())
        self.assertEqual(manifest["rocblas_targets"], ["gfx1030"])
        self.assertEqual(
            [Path(name).name for name in manifest["files"] if "roc" in name],
            ["librocblas.so.4", "Kernels.so-000-gfx1030.hsaco", "TensileLibrary_fallback.dat"],
        )

    def test_a_build_resumes_unless_its_options_change(self):
        self.build()
        kept = self.folder / self.write("bundles/work/linux-x64-cpu/build/a.o", "")
        self.build()
        self.assertTrue(kept.exists())
        self.assertEqual(self.options_for("linux-x64-cpu", "-DGGML_NATIVE=ON")["GGML_NATIVE"], "ON")
        self.assertFalse(kept.exists())

    def test_a_failed_build_shows_the_error_and_keeps_the_old_archive(self):
        self.build()
        before = (self.folder / ARCHIVE).read_bytes()
        self.assertRegex(
            self.build(status=1, BREAK="1").stderr, r"build.log\n.*error: no such type"
        )
        self.assertEqual((self.folder / ARCHIVE).read_bytes(), before)

    def test_an_interrupted_build_leaves_no_archive(self):
        with subprocess.Popen(
            [*BUNDLE, "build", "linux-x64-cpu", "--source", "llama"],
            cwd=self.folder,
            env=os.environ | self.settings | {"PAUSE": "200"},
            stderr=subprocess.PIPE,
            text=True,
        ) as child:
            next(line for line in child.stderr if "1 of 2" in line)
            child.send_signal(signal.SIGTERM)
            self.assertIn("the same command resumes", child.stderr.read())
        self.assertEqual((child.returncode, self.archives()), (130, []))

    def test_a_full_disk_leaves_no_archive(self):
        self.build()
        (self.folder / ARCHIVE).unlink()
        (self.folder / "bundles/work/llama-linux-x64-cpu.tar.gz.part").symlink_to("/dev/full")
        self.assertIn("No space left", self.build(status=1).stderr)
        self.assertFalse((self.folder / ARCHIVE).exists())

    def test_one_job_is_not_built_twice_at_once(self):
        self.build()
        with (self.folder / "bundles/work/linux-x64-cpu/lock").open() as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            self.assertIn("already being built", self.build(status=1).stderr)

    def test_damage_to_an_archive_is_found_before_anything_is_unpacked(self):
        for job in "linux-x64-cpu", "windows-x64-cpu":
            archive = Path(self.build(job).stdout.strip())
            whole = archive.read_bytes()
            checksum = Path(f"{archive}.sha256").read_text()
            self.assertEqual(checksum, f"{hashlib.sha256(whole).hexdigest()}  {archive.name}\n")
            self.assertIn(f"is whole: {job}", self.bundle("verify", archive).stdout)
            for damaged in b"", whole[:-5], whole[:150] + b"????" + whole[154:]:
                archive.write_bytes(damaged)
                result = self.bundle("unpack", archive, "-o", "out", status=1)
                self.assertIn("is damaged", result.stderr)
                self.assertFalse((self.folder / "out").exists())

    def test_verify_names_the_files_of_a_folder_that_changed(self):
        self.bundle("unpack", self.build().stdout.strip(), "-o", "out")
        self.write("out/libllama.so", "other")
        (self.folder / "out/libggml-cpu.so").unlink()
        message = "libggml-cpu.so is missing; libllama.so has the wrong checksum"
        self.assertIn(message, self.bundle("verify", "out", status=1).stderr)

    def test_only_jobs_of_one_platform_and_source_share_a_folder(self):
        first, second = (self.build(f"linux-x64-{kind}").stdout.strip() for kind in ("cpu", "rocm"))
        self.bundle("unpack", first, second, "-o", "out")
        self.assertIn("linux-x64-cpu, linux-x64-rocm", self.bundle("verify", "out").stdout)
        self.write("llama/src/llama.cpp", "newer")
        self.build()
        self.assertIn("in their source", self.bundle("unpack", first, "-o", "out", status=1).stderr)

    def test_an_archive_cannot_write_outside_the_folder(self):
        with tarfile.open(self.folder / "bad.tar.gz", "w:gz") as tar:
            tar.addfile(tarfile.TarInfo("top/../../escaped"), io.BytesIO())
        self.assertIn(
            "leads out", self.bundle("unpack", "bad.tar.gz", "-o", "out", status=1).stderr
        )
        self.assertFalse((self.folder / "escaped").exists())

    def test_an_archive_of_format_1_opens(self):
        self.bundle("unpack", HERE / "format1.tar.gz", "-o", "out")
        self.assertEqual((self.folder / "out/libllama.so").read_text(), "llama" * 1000)

    def test_the_workflow_has_every_job_and_replaces_no_edited_file(self):
        workflow, action = (self.folder / name for name in self.bundle("workflow").stdout.split())
        for job in json.loads(self.bundle("list", "--json").stdout)["jobs"]:
            self.assertIn(f'- job: "{job["name"]}"', workflow.read_text())
        self.assertIn("actions/cache", action.read_text())
        workflow.write_text("mine")
        self.assertIn("--force", self.bundle("workflow", status=1).stderr)
        self.assertEqual(workflow.read_text(), "mine")


if __name__ == "__main__":
    unittest.main()
