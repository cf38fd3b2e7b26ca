# conda-forge's CUDA build of PyTorch, which these install in build/pytorch.
.PHONY: test-pytorch bench-pytorch

test-pytorch: packages all
	tests/frameworks/torch_check.py

bench-pytorch: packages all
	tests/frameworks/torch_check.py --parts
	build/pytorch/bin/python -B bench/torch_times.py
