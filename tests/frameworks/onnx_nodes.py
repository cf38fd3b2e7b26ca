"""Runs ONNX's node tests on the CUDA provider alone, for onnx_check.py.

It reads the tests' folders from its input, and adds a line to a file for each.
"""

import ctypes
import json
import math
import re
import sys
import time
from pathlib import Path

import numpy
import onnx
import onnxruntime
from onnx import TensorProto, numpy_helper

# What ONNX Runtime says, before any kernel is made, of a graph that the provider does not take.
NOT_TAKEN = re.compile(
    "fallback to CPU EP has been explicitly disabled|Could not find an implementation for"
    "|Provider type for .* is not set|Load model from .* failed"
)
# What the provider's own host code says of an attribute or a type that it lacks, on any GPU.
DECLINED = re.compile(
    "Batchwise recurrent operations|Training mode does not support BN opset"
    "|Only kNone and kQK output modes|Unimplemented 'to' argument|Unsupported quantization type"
)
# Their expected outputs are NumPy's random numbers.
RANDOM = re.compile("test_(bernoulli.*|training_dropout(_default)?(_mask)?)")
# The types that NumPy lacks, by the start of their names, with their widths.
NARROW_BITS = {
    "BFLOAT16": 16,
    "FLOAT8": 8,
    "FLOAT4": 4,
    "INT4": 4,
    "UINT4": 4,
    "INT2": 2,
    "UINT2": 2,
}


def narrow_bits(element_type: int) -> int | None:
    name = TensorProto.DataType.Name(element_type)
    return next((bits for start, bits in NARROW_BITS.items() if name.startswith(start)), None)


def read(file: Path, declared: onnx.TypeProto):
    """An array, a list of them, None, or the TensorProto of a type that NumPy lacks."""
    if declared.HasField("sequence_type"):
        return numpy_helper.to_list(onnx.SequenceProto.FromString(file.read_bytes()))
    if declared.HasField("optional_type"):
        return numpy_helper.to_optional(onnx.OptionalProto.FromString(file.read_bytes()))
    tensor = onnx.load_tensor(str(file))
    if not narrow_bits(declared.tensor_type.elem_type):
        return numpy_helper.to_array(tensor)
    # Older tests store bfloat16 as integers.
    tensor.data_type = declared.tensor_type.elem_type
    return tensor


def as_value(data) -> onnxruntime.OrtValue:
    if not isinstance(data, TensorProto):
        return onnxruntime.OrtValue.ortvalue_from_numpy(data)
    width = math.ceil(narrow_bits(data.data_type) / 8)
    packed = data.raw_data or numpy.array(data.int32_data).astype(f"u{width}").tobytes()
    room = numpy.zeros(data.dims, f"u{width}")
    ctypes.memmove(room.ctypes.data, packed, len(packed))
    return onnxruntime.OrtValue.ortvalue_from_numpy_with_onnx_type(room, data.data_type)


def result_of(value: onnxruntime.OrtValue):
    bits = narrow_bits(value.element_type())
    if not bits:
        return value.numpy()
    raw = ctypes.string_at(value.data_ptr(), math.ceil(math.prod(value.shape()) * bits / 8))
    return TensorProto(data_type=value.element_type(), dims=value.shape(), raw_data=raw)


def infer(session: onnxruntime.InferenceSession, inputs: dict, expected: list) -> list:
    if not any(isinstance(data, TensorProto) for data in [*inputs.values(), *expected]):
        return session.run(None, inputs)
    values = {name: as_value(data) for name, data in inputs.items()}
    return [result_of(value) for value in session.run_with_ort_values(None, values)]


def compare(found, expected) -> None:
    """With the tolerances of ONNX's own runner."""
    relative = 1e-3
    if isinstance(expected, TensorProto):
        relative = 2**-6 if expected.data_type == TensorProto.BFLOAT16 else relative
        found, expected = (numpy_helper.to_array(each).astype("f4") for each in (found, expected))
    if isinstance(expected, list):
        assert len(found) == len(expected), f"{len(found)} results, for {len(expected)}"
        for pair in zip(found, expected, strict=True):
            compare(*pair)
    elif expected is None:
        assert found is None, "a result, where none is expected"
    elif expected.dtype.kind == "f":
        assert (found.shape, found.dtype) == (expected.shape, expected.dtype), "shape or type"
        numpy.testing.assert_allclose(found, expected, rtol=relative, atol=1e-7)
    else:
        numpy.testing.assert_array_equal(found, expected, strict=True)


def check(test: Path) -> None:
    settings = onnxruntime.SessionOptions()
    settings.add_session_config_entry("session.disable_cpu_ep_fallback", "1")
    settings.intra_op_num_threads = 1
    file = str(test / "model.onnx")
    session = onnxruntime.InferenceSession(
        file, settings, ["CUDAExecutionProvider"], enable_fallback=0
    )
    session.disable_fallback()
    graph = onnx.load(file).graph
    for data in sorted(test.glob("test_data_set_*")):
        inputs = {
            each.name: read(data / f"input_{index}.pb", each.type)
            for index, each in enumerate(graph.input)
        }
        expected = [
            read(data / f"output_{index}.pb", each.type) for index, each in enumerate(graph.output)
        ]
        found = infer(session, inputs, expected)
        if not RANDOM.fullmatch(test.name):
            compare(found, expected)


def outcome_of(test: Path) -> tuple[str, str]:
    try:
        check(test)
    except AssertionError as mismatch:
        return "wrong", str(mismatch)
    except Exception as error:
        if NOT_TAKEN.search(str(error)):
            return "not taken", str(error)
        return "declined" if DECLINED.search(str(error)) else "error", str(error)
    return "random" if RANDOM.fullmatch(test.name) else "passes", ""


def main() -> None:
    onnxruntime.set_default_logger_severity(4)
    with open(sys.argv[1], "a", buffering=1) as results:
        for test in map(Path, sys.stdin.read().splitlines()):
            start = time.monotonic()
            outcome, detail = outcome_of(test)
            row = {"test": test.name, "outcome": outcome, "detail": detail}
            print(json.dumps(row | {"seconds": time.monotonic() - start}), file=results)
            if outcome == "error":
                break


if __name__ == "__main__":
    main()
