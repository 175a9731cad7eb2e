"""The Triton kernel of python_hotspots.py."""

import torch  # type: ignore[import-not-found]
import triton  # type: ignore[import-not-found]
import triton.language as tl  # type: ignore[import-not-found]


@triton.jit
def softmax_kernel(source: tl.tensor, target: tl.tensor, width: tl.constexpr) -> None:
    columns = tl.program_id(0) * width + tl.arange(0, width)
    row = tl.load(source + columns)
    for _ in range(24):
        row = tl.exp(row - tl.max(row, 0))
        row = row / tl.sum(row, 0)
    tl.store(target + columns, row)


def row_softmax(x: torch.Tensor) -> torch.Tensor:
    result = torch.empty_like(x)
    softmax_kernel[(x.shape[0],)](x, result, x.shape[1], num_warps=8)
    return result
