"""PyTorch, Triton and CuPy hotspots for replay_accuracy.py: four tasks each.

python_hotspots.py CASE              the program, with "task" ranges
python_hotspots.py --truth CASE...   its times in µs as written and rewritten, as JSON

Both warm up, print "ready" and wait for a line, so that many can start at once.
"""

import ctypes
import json
import statistics
import sys
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import partial

import torch  # type: ignore[import-not-found]
from hotspot_cases import FAMILIES, Branch, rand

DRIVER = ctypes.CDLL("libcuda.so.1")
Results = list[object]


def triton_rows(rows: int) -> Branch:
    from triton_kernels import row_softmax

    x = rand(rows, 8192)
    return lambda: row_softmax(x)


def cupy_work(name: str, size: int) -> Branch:
    import cupy  # type: ignore[import-not-found]

    x = cupy.random.rand(size, dtype=cupy.float32)
    if name == "fft":
        return lambda: cupy.abs(cupy.fft.fft(x.reshape(-1, 4096)))
    if name == "cumsum":
        return lambda: cupy.cumsum(x.reshape(16, -1), axis=1)
    return lambda: cupy.tanh(x * x + 1).sum()


def make(case: str) -> Branch:
    family, size = case.rsplit("-", 1)
    if family.startswith("cupy-"):
        return cupy_work(family.removeprefix("cupy-"), int(size))
    return (triton_rows if family == "triton" else FAMILIES[family][0])(int(size))


class Hotspot:
    def __init__(self, case: str) -> None:
        self.cupy = case.startswith("cupy-")
        self.branches = [make(case) for _ in range(4)]
        self.origin, *self.streams = (torch.cuda.Stream() for _ in range(5))
        for _ in range(3):
            [branch() for branch in self.branches]
        torch.cuda.synchronize()

    def cupy_on(self, stream: torch.cuda.Stream) -> AbstractContextManager[object]:
        if not self.cupy:
            return nullcontext()
        return sys.modules["cupy"].cuda.ExternalStream(stream.cuda_stream)

    def as_written(self) -> Results:
        results = []
        for branch in self.branches:
            torch.cuda.nvtx.range_push("task")
            results.append(branch())
            torch.cuda.nvtx.range_pop()
        return results

    def on_origin(self) -> Results:
        with torch.cuda.stream(self.origin), self.cupy_on(self.origin):
            return [branch() for branch in self.branches]

    def forked(self) -> Results:
        origin = torch.cuda.current_stream()
        results = []
        for branch, stream in zip(self.branches, self.streams, strict=True):
            stream.wait_stream(origin)
            with torch.cuda.stream(stream), self.cupy_on(stream):
                results.append(branch())
        for stream in self.streams:
            origin.wait_stream(stream)
        return results

    def graph_us(self, work: Callable[[], Results]) -> float:
        """Launches through the driver, so that Python adds as little as it can."""
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph, stream=self.origin, capture_error_mode="relaxed"):
            results = work()
        stream = ctypes.c_void_p(self.origin.cuda_stream)
        launch = partial(
            DRIVER.cuGraphLaunch, ctypes.c_void_p(graph.raw_cuda_graph_exec()), stream
        )
        microseconds = median_us(launch, stream)
        del results
        return microseconds

    def truth(self) -> dict[str, float]:
        self.on_origin()
        return {
            "stay-serial": median_us(self.as_written),
            "streams": median_us(self.forked),
            "graph": self.graph_us(self.on_origin),
            "streams+graph": self.graph_us(self.forked),
        }


def median_us(
    work: Callable[[], object], stream: ctypes.c_void_p | None = None
) -> float:
    wait = partial(DRIVER.cuStreamSynchronize, stream)
    times = []
    for _ in range(61):
        start = time.perf_counter()
        work()
        wait()
        times.append(time.perf_counter() - start)
    return statistics.median(times) * 1e6


def main() -> None:
    torch.set_grad_enabled(False)
    hotspots = {case: Hotspot(case) for case in sys.argv[1:] if case != "--truth"}
    print("ready", flush=True)
    input()
    for case, hotspot in hotspots.items():
        if "--truth" in sys.argv:
            try:
                print(json.dumps({case: hotspot.truth()}), flush=True)
            except RuntimeError as error:
                print(f"{case}: {error}", file=sys.stderr)
        else:
            median_us(hotspot.as_written)


if __name__ == "__main__":
    main()
