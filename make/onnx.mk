# ONNX Runtime's CUDA provider on CUDAway. For example:
#   make test-onnx ONNX_OPTIONS='--device emulated:gfx1010 --share 0.1 --models'
.PHONY: test-onnx

test-onnx: packages all
	tests/frameworks/onnx_check.py $(ONNX_OPTIONS)
