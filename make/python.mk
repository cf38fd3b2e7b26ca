# Python packages that compile at run time or profile, each beside its own results on the CPU.
.PHONY: test-python

ON_CPU := build/bin/cudaway run --device cpu --
ON_RDNA1 := build/bin/cudaway run --device emulated:gfx1010 --

build/python-packages: tests/packages/requirements.txt | packages
	python3 -m pip install --quiet --no-deps --upgrade --target $@ -r $<
	touch $@

# The first line installs PyTorch. CuPy needs NVIDIA's toolkit 13 for its headers.
test-python: packages all build/python-packages
	tests/frameworks/torch_check.py --parts
	$(ON_CPU) build/pytorch/bin/python -B tests/packages/compile_check.py
	$(ON_RDNA1) build/pytorch/bin/python -B tests/packages/compile_check.py -k pointwise -k own_kernel
	$(ON_CPU) build/pytorch/bin/python -B tests/packages/profiler_check.py
	$(ON_RDNA1) build/pytorch/bin/python -B tests/packages/profiler_check.py
	PYTHONPATH=build/python-packages $(ON_CPU) python3 -B tests/packages/xgboost_check.py
	PYTHONPATH=build/python-packages $(ON_CPU) python3 -B tests/packages/cupy_check.py
