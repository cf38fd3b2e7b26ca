# The everyday commands. Those but `make` itself first install what Debian lacks.
.PHONY: all run test test-hip lint clean packages

all: build/build.ninja
	cmake --build build

run: packages cccl build/build.ninja
	cmake --build build --target path_tracer_program
	build/examples/path_tracer build/picture.png

test: packages windows-packages cccl all
	ctest --test-dir build --output-on-failure --parallel "$$(nproc)"

test-hip: packages all
	tests/device/real_drivers/check hip clang++-22

lint: packages all
	scripts/lint

clean:
	rm -rf build

packages:
	scripts/install-packages scripts/packages.txt

build/build.ninja:
	cmake -B build -G Ninja

# The checks that are too long for every change, a file for each part.
include $(wildcard make/*.mk)

# Packages must be there before CMake looks for them. Ninja uses every core in any case.
.NOTPARALLEL:
