"""A matrix product in Triton, whose half-precision form uses the tensor cores' instructions."""

import torch
import triton
import triton.language as tl

TILE = tl.constexpr(32)


@triton.jit
def multiply(a, b, c, rows, columns, depth):
    row = tl.program_id(0) * TILE + tl.arange(0, TILE)[:, None]
    column = tl.program_id(1) * TILE + tl.arange(0, TILE)[None, :]
    total = tl.zeros((TILE, TILE), tl.float32)
    for start in range(0, depth, TILE):
        across = start + tl.arange(0, TILE)[None, :]
        down = start + tl.arange(0, TILE)[:, None]
        left = tl.load(a + row * depth + across, (row < rows) & (across < depth), 0)
        right = tl.load(b + down * columns + column, (down < depth) & (column < columns), 0)
        total = tl.dot(left, right, total, input_precision="ieee")
    tl.store(c + row * columns + column, total, (row < rows) & (column < columns))


def product(a, b):
    (rows, depth), columns = a.shape, b.shape[1]
    c = torch.empty(rows, columns, device=a.device)
    grid = (triton.cdiv(rows, TILE.value), triton.cdiv(columns, TILE.value))
    multiply[grid](a, b, c, rows, columns, depth)
    return c
