"""A PyTorch model with four independent branches, before and after its rewrite.

tailwave replay --range branch -- python four_branches.py
python four_branches.py --rewritten
"""

import sys
import time
from collections.abc import Callable

import torch  # type: ignore[import-not-found]

WIDTH = 2048
torch.set_grad_enabled(False)
branches = [
    torch.nn.Sequential(
        torch.nn.Linear(WIDTH, WIDTH), torch.nn.GELU(), torch.nn.Softmax(-1)
    ).to("cuda", torch.bfloat16)
    for _ in range(4)
]
streams = [torch.cuda.Stream() for _ in branches]
batch = torch.randn(64, WIDTH, device="cuda", dtype=torch.bfloat16)


def forward() -> list[torch.Tensor]:
    outputs = []
    for branch in branches:
        with torch.cuda.nvtx.range("branch"):
            outputs.append(branch(batch))
    return outputs


def forward_on_streams() -> list[torch.Tensor]:
    origin = torch.cuda.current_stream()
    outputs = []
    for branch, stream in zip(branches, streams, strict=True):
        stream.wait_stream(origin)  # Fork.
        with torch.cuda.stream(stream):
            outputs.append(branch(batch))
    for stream in streams:
        origin.wait_stream(stream)  # Join.
    return outputs


def show_time(name: str, work: Callable[[], object]) -> None:
    times = []
    for _ in range(201):
        start = time.perf_counter()
        work()
        torch.cuda.synchronize()
        times.append(time.perf_counter() - start)
    print(f"{name}: {sorted(times)[100] * 1e6:.0f} us")


show_time("as written", forward)
if "--rewritten" in sys.argv:
    show_time("streams", forward_on_streams)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        outputs = forward_on_streams()  # Each replay reads `batch` and fills these.
    show_time("streams in a graph", graph.replay)
