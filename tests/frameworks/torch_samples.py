"""Runs one entry of PyTorch's op_db on "cuda", beside the CPU back end."""

import math

import torch
from torch.testing._internal import common_methods_invocations as database
from torch.utils._pytree import tree_leaves, tree_map

# Relative, and also absolute where the typical value is at most 1. The narrow types get about eight
# units in the last place.
TOLERANCES = {torch.float32: 1e-4, torch.float16: 8e-3, torch.bfloat16: 6e-2}
UNINITIALISED = ("empty", "new_empty", "resize_")
# PyTorch's two back ends round these differently, by up to this much. They count as misses.
ROUNDS_APART = {
    # The gradient adds logarithms near 10,000, where floats are 0.001 apart.
    ("logcumsumexp", torch.float32): 0.005,
}
# They return positions, and either of two equal values may be named. Each gives the values named.
POSITIONS = {
    "argsort": lambda x, result, dim=-1, *_, **__: x.gather(dim, result),
    "sort": lambda x, result, dim=-1, *_, **__: (result[0], x.gather(dim, result[1])),
    "topk": lambda x, result, k, dim=-1, *_, **__: tuple(
        values.sort(dim)[0] for values in (result[0], x.gather(dim, result[1]))
    ),
    "kthvalue": lambda x, result, k, *rest, **named: chosen(x, result, *rest, **named),
    "median": lambda *words, **named: chosen(*words, **named),
    "nanmedian": lambda *words, **named: chosen(*words, **named),
    "mode": lambda *words, **named: chosen(*words, **named),
}

# The wrapper hides that an operation draws random numbers.
database.wrapper_set_seed = lambda operation, *words, **named: operation(*words, **named)


class Disagreement(Exception):
    def __init__(self, message, largest=math.inf):
        super().__init__(message)
        self.largest = largest


def chosen(x, result, dim=-1, keepdim=False):
    if isinstance(result, torch.Tensor) or x.dim() == 0:
        return result
    positions = result[1] if keepdim else result[1].unsqueeze(dim)
    return result[0], x.gather(dim, positions)


def moved(item, device, narrow=None):
    """A copy with the same strides. Numbers of the type `narrow` become doubles."""
    if item is narrow and narrow is not None:
        return torch.double
    if not isinstance(item, torch.Tensor):
        return item
    dtype = torch.double if item.dtype == narrow else item.dtype
    copy = item.detach()
    if item.layout != torch.strided or item.is_conj() or item.is_neg():
        copy = copy.to(device, dtype, copy=True)
    else:
        whole = copy.new_empty(0).set_(item.untyped_storage()).to(dtype, copy=True).to(device)
        copy = whole.as_strided(item.shape, item.stride(), item.storage_offset())
    return copy.requires_grad_(item.requires_grad)


def arguments_on(device, operation, sample, narrow):
    words, named = tree_map(
        lambda item: moved(item, device, narrow),
        ((sample.input, *sample.args), sample.kwargs),
        is_leaf=lambda item: isinstance(item, torch.Size),
    )
    if "device" in named or operation.is_factory_function:
        named["device"] = device
    if operation.name == "tensor_split":  # Its positions must be on the CPU.
        words = (words[0], *sample.args)
    # PyTorch sorts each row of indices alone, so a repeat in another row is scaled by two blocks at
    # once. That race is its own. In order, the repeats are neighbours, and it finds them.
    if operation.name.startswith("nn.functional.embedding") and "max_norm" in named:
        words = (words[0], words[1].flatten().sort()[0].view_as(words[1]))
    return words, named


def evaluate(device, operation, sample, narrow=None):
    """The results and then the gradients, all on the CPU."""
    words, named = arguments_on(device, operation, sample, narrow)
    if device == "cpu" and operation.name.startswith("jiterator"):
        result = operation.ref(*words, **named)
    else:
        result = operation(*words, **named)
    inputs = [x for x in tree_leaves((words, named)) if getattr(x, "requires_grad", False)]
    outputs = tree_leaves(sample.output_process_fn_grad(result)) if inputs else []
    outputs = [x for x in outputs if getattr(x, "requires_grad", False)]
    gradients = ()
    if outputs:
        generator = torch.Generator().manual_seed(1)
        weights = [
            torch.rand(x.shape, generator=generator).to(x.dtype).to(x.device) for x in outputs
        ]
        outputs = [x.to_dense() for x in outputs]
        gradients = torch.autograd.grad(outputs, inputs, weights, allow_unused=True)
    torch.cuda.synchronize()  # A result on the CPU may be on its way.
    result, gradients = tree_map(on_cpu, (result, gradients))
    if operation.name in POSITIONS:
        result = POSITIONS[operation.name](on_cpu(words[0]), result, *sample.args, **sample.kwargs)
    return tree_leaves((result, gradients))


def on_cpu(item):
    return item.detach().cpu().to_dense() if isinstance(item, torch.Tensor) else item


def numbers_of(item):
    """As real doubles."""
    tensor = torch.as_tensor(item).resolve_conj()
    return (torch.view_as_real(tensor.cdouble()) if tensor.is_complex() else tensor).double()


def compare(ours, peers, tolerance):
    """Each number must be near that of one of the peers. Integers must be equal."""
    if not isinstance(ours, torch.Tensor | float | complex):
        if ours not in peers:
            raise Disagreement(f"{ours!r}, not {peers[0]!r}")
        return
    tensor = torch.as_tensor(ours)
    tolerance *= tensor.is_floating_point() or tensor.is_complex()
    found = numbers_of(tensor)
    agrees = torch.zeros(found.shape, dtype=torch.bool)
    for peer in peers:
        expected = numbers_of(torch.as_tensor(peer).to(tensor.dtype))
        if expected.shape != found.shape:
            continue
        sizes = expected[expected.isfinite()].abs()
        typical = max(1, float(sizes.median())) if sizes.numel() else 1
        agrees |= found.isclose(expected, tolerance, tolerance * typical, equal_nan=True)
    if not agrees.all():
        wanted = numbers_of(peers[0])[~agrees][:3].tolist()
        raise Disagreement(
            f"{(~agrees).sum()} of {agrees.numel()}: {found[~agrees][:3].tolist()}, not {wanted}",
            float((found - numbers_of(peers[0]))[~agrees].abs().max()),
        )


def layout_of(results):
    return [tuple(x.shape) if isinstance(x, torch.Tensor) else () for x in results]


def peers_of(operation, sample, dtype):
    """The CPU back end's results in this type and in double, as far as it has them."""
    peers = []
    for narrow in None, dtype:
        try:
            peers.append(evaluate("cpu", operation, sample, narrow))
        except (RuntimeError, TypeError, NotImplementedError):
            continue
    return peers


def check_sample(operation, sample, dtype):
    """Whether the values could be compared."""
    state = torch.get_rng_state()
    peers = peers_of(operation, sample, dtype)
    is_random = not torch.equal(state, torch.get_rng_state())
    ours = evaluate("cuda", operation, sample)
    if not peers:
        return False
    # Outside training, the CPU back end leaves the saved statistics empty.
    if "batch_norm" in operation.name:
        ours = [
            x[:0] if x is not None and not y.numel() else x
            for x, y in zip(ours, peers[0], strict=True)
        ]
    if layout_of(ours) != layout_of(peers[0]):
        raise Disagreement(f"the shapes are {layout_of(ours)}, not {layout_of(peers[0])}")
    if is_random or operation.name.startswith(UNINITIALISED):
        return False
    for index, result in enumerate(ours):
        compare(result, [peer[index] for peer in peers], TOLERANCES[dtype])
    return True


def check(operation, dtype, count):
    """The outcome and its detail, for `count` samples that are spread over all."""
    differentiates = dtype == torch.float32 and operation.supports_autograd
    differentiates &= dtype in operation.supported_backward_dtypes("cuda")
    samples = list(operation.sample_inputs("cpu", dtype, requires_grad=differentiates))
    picks = sorted({(2 * n + 1) * len(samples) // (2 * count) for n in range(count) if samples})
    compared, errors, differences = 0, [], []
    for pick in picks:
        try:
            compared += check_sample(operation, samples[pick], dtype)
        except Disagreement as disagreement:
            if not disagreement.largest <= ROUNDS_APART.get((operation.name, dtype), -1):
                return "wrong", f"sample {pick}: {disagreement}"
            differences.append(f"sample {pick}: {disagreement}")
        except Exception as error:
            errors.append(f"sample {pick}: {type(error).__name__}: {str(error)[:300]}")
    if errors:
        return "error", errors[0]
    if differences:
        return "differs", differences[0]
    return "agrees" if compared else "runs", f"{compared} of {len(picks)} samples compared"
