"""Runs a real model on ONNX Runtime's CUDA provider and on its CPU provider, for onnx_check.py."""

import json
import sys
import tempfile
from pathlib import Path

import huggingface_hub
import numpy
import onnxruntime
import safetensors.numpy
from onnx import TensorProto, helper, numpy_helper

# The largest error, as a share of the largest output.
TOLERANCE = 1e-3
# A later run reuses the plans and the memory of the first.
RUNS = 2
# ONNX Runtime keeps arithmetic on shapes for its CPU provider, but must keep none of these.
HEAVY = "Conv", "Gemm", "MatMul", "Pool", "Softmax", "Normalization", "Attention"
VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"


def fetched(folder: Path, repository: str, name: str) -> Path:
    file = folder / repository / name
    if not file.exists():
        huggingface_hub.hf_hub_download(repository, name, local_dir=folder / repository)
    return file


def resnet18_graph(weights: dict) -> bytes:
    """He, Zhang, Ren and Sun, "Deep residual learning for image recognition", 2016."""
    nodes = []

    def add(operator: str, *inputs: str, **attributes) -> str:
        nodes.append(helper.make_node(operator, inputs, [f"value{len(nodes)}"], **attributes))
        return nodes[-1].output[0]

    def convolve(x: str, convolution: str, norm: str, stride: int = 1) -> str:
        filters = f"{convolution}.weight"
        x = add("Conv", x, filters, strides=[stride] * 2, pads=[weights[filters].shape[2] // 2] * 4)
        parts = "weight", "bias", "running_mean", "running_var"
        return add("BatchNormalization", x, *(f"{norm}.{part}" for part in parts))

    x = add("Relu", convolve("images", "conv1", "bn1", 2))
    x = add("MaxPool", x, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
    for block in (f"layer{layer}.{index}" for layer in range(1, 5) for index in range(2)):
        shrinks = f"{block}.downsample.0.weight" in weights
        y = add("Relu", convolve(x, f"{block}.conv1", f"{block}.bn1", 2 if shrinks else 1))
        y = convolve(y, f"{block}.conv2", f"{block}.bn2")
        if shrinks:
            x = convolve(x, f"{block}.downsample.0", f"{block}.downsample.1", 2)
        x = add("Relu", add("Add", x, y))
    x = add("Gemm", add("Flatten", add("GlobalAveragePool", x)), "fc.weight", "fc.bias", transB=1)

    used = {name for node in nodes for name in node.input}
    graph = helper.make_graph(
        nodes,
        "resnet18",
        [helper.make_tensor_value_info("images", TensorProto.FLOAT, ["batch", 3, 224, 224])],
        [helper.make_tensor_value_info(x, TensorProto.FLOAT, ["batch", 1000])],
        [numpy_helper.from_array(array, name) for name, array in weights.items() if name in used],
    )
    opsets = [helper.make_opsetid("", 17)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString()


def resnet18(folder: Path, random: numpy.random.Generator):
    file = fetched(folder, "timm/resnet18.a1_in1k", "model.safetensors")
    images = random.standard_normal((2, 3, 224, 224), numpy.float32)
    return resnet18_graph(safetensors.numpy.load_file(file)), {"images": images}


def minilm(folder: Path, random: numpy.random.Generator):
    tokens = random.integers(1000, 30000, (2, 24))
    mask = (numpy.arange(24) < [[24], [13]]).astype(numpy.int64)
    inputs = {"input_ids": tokens, "attention_mask": mask, "token_type_ids": 0 * tokens}
    return str(fetched(folder, "Xenova/all-MiniLM-L6-v2", "onnx/model.onnx")), inputs


def piper(folder: Path, _: numpy.random.Generator):
    settings = json.loads(fetched(folder, "rhasspy/piper-voices", f"{VOICE}.json").read_text())
    phonemes = [settings["phoneme_id_map"][each][0] for each in "_".join("^həlˈoʊ wˈɜːld$")]
    # The providers draw different noise, so both of its scales are zero.
    scales = numpy.array([0, 1, 0], numpy.float32)
    inputs = {"input": numpy.array([phonemes]), "input_lengths": numpy.array([len(phonemes)])}
    return str(fetched(folder, "rhasspy/piper-voices", VOICE)), inputs | {"scales": scales}


def on_cuda(model: str | bytes, inputs: dict) -> tuple[numpy.ndarray, dict[str, list[str]]]:
    """The first output of each run, and the operators that each provider ran."""
    with tempfile.TemporaryDirectory() as folder:
        settings = onnxruntime.SessionOptions()
        settings.enable_profiling, settings.profile_file_prefix = True, f"{folder}/profile"
        session = onnxruntime.InferenceSession(model, settings, ["CUDAExecutionProvider"])
        session.disable_fallback()
        outputs = numpy.stack([session.run(None, inputs)[0] for _ in range(RUNS)])
        events = json.loads(Path(session.end_profiling()).read_text())
    ran: dict[str, list[str]] = {"CUDAExecutionProvider": [], "CPUExecutionProvider": []}
    for event in events:
        if event["cat"] == "Node" and "provider" in event["args"]:
            ran[event["args"]["provider"]].append(event["args"]["op_name"])
    return outputs, ran


def main() -> int:
    name, folder = sys.argv[1:]
    onnxruntime.set_default_logger_severity(3)
    prepare = {"resnet18": resnet18, "minilm": minilm, "piper": piper}[name]
    model, inputs = prepare(Path(folder), numpy.random.default_rng(0))
    expected = onnxruntime.InferenceSession(model, None, ["CPUExecutionProvider"]).run(
        None, inputs
    )[0]
    found, ran = on_cuda(model, inputs)
    if found[0].shape != expected.shape:
        sys.exit(f"{name}: the output is {found[0].shape}, and must be {expected.shape}")
    error = abs(found - expected).max() / abs(expected).max()
    kept = {each for each in ran["CPUExecutionProvider"] if any(kind in each for kind in HEAVY)}
    count = len(ran["CUDAExecutionProvider"]) // RUNS
    print(f"{name}: {count} nodes on the CUDA provider, and an error of {error:.1e}")
    if kept:
        print(f"{name}: the CPU provider ran {sorted(kept)}")
    return 0 if error <= TOLERANCE and count > 0 and not kept else 1


if __name__ == "__main__":
    sys.exit(main())
