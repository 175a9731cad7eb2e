"""Records hotspots on a GPU: a Kineto trace of four serial branches, and their true speed-up.

Usage: python bench/record_hotspots.py FOLDER
"""

import csv
import gzip
import json
import statistics
import sys
import tempfile
import time
import traceback
from collections.abc import Callable
from pathlib import Path

import torch  # type: ignore[import-not-found]
from hotspot_cases import Branch, cases
from torch.profiler import ProfilerActivity, profile, record_function  # type: ignore[import-not-found]

TASKS = 4
REPETITIONS = 21
KEPT = {
    "kernel",
    "gpu_memcpy",
    "gpu_memset",
    "cuda_runtime",
    "cuda_driver",
    "user_annotation",
}


def serially(branches: list[Branch]) -> list[object]:
    results = []
    for branch in branches:
        with record_function("branch"):
            results.append(branch())
    return results


def forked(branches: list[Branch], streams: list[torch.cuda.Stream]) -> list[object]:
    origin = torch.cuda.current_stream()
    results = []
    for branch, stream in zip(branches, streams, strict=True):
        stream.wait_stream(origin)
        with torch.cuda.stream(stream):
            results.append(branch())
    for stream in streams:
        origin.wait_stream(stream)
    return results


def wall_us(work: Callable[[], object]) -> float:
    samples = []
    for _ in range(REPETITIONS):
        torch.cuda.synchronize()
        start = time.perf_counter()
        work()
        torch.cuda.synchronize()
        samples.append((time.perf_counter() - start) * 1e6)
    return statistics.median(samples)


def graph_us(work: Callable[[], object]) -> float:
    graph = torch.cuda.CUDAGraph()
    graph.capture_begin()
    try:
        results = work()
    finally:
        graph.capture_end()
    start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    samples = []
    for _ in range(REPETITIONS):
        # The GPU is kept waiting while the host launches, so that only device time is measured.
        torch.cuda._sleep(1_000_000)
        start.record()
        graph.replay()
        end.record()
        torch.cuda.synchronize()
        samples.append(float(start.elapsed_time(end)) * 1e3)
    del results
    return statistics.median(samples)


def save_trace(work: Callable[[], object], path: Path) -> None:
    with profile(activities=[ProfilerActivity.CPU, ProfilerActivity.CUDA]) as profiler:
        work()
        torch.cuda.synchronize()
    with tempfile.TemporaryDirectory() as folder:
        profiler.export_chrome_trace(f"{folder}/trace.json")
        whole = json.loads(Path(f"{folder}/trace.json").read_text())
    kept = {
        "deviceProperties": whole["deviceProperties"],
        "traceEvents": [
            event for event in whole["traceEvents"] if event.get("cat") in KEPT
        ],
    }
    path.write_bytes(gzip.compress(json.dumps(kept).encode(), mtime=0))


def measure(
    branches: list[Branch], streams: list[torch.cuda.Stream], trace: Path
) -> list[float]:
    def plain() -> list[object]:
        return [branch() for branch in branches]

    def parallel() -> list[object]:
        return forked(branches, streams)

    times = [timer(work) for timer in (wall_us, graph_us) for work in (plain, parallel)]
    save_trace(lambda: serially(branches), trace)
    return [*(round(each, 1) for each in times), round(times[2] / times[3], 3)]


def main() -> None:
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    origin, *streams = (torch.cuda.Stream() for _ in range(TASKS + 1))
    times = [
        f"{mode}_{how}_us"
        for mode in ("eager", "graph")
        for how in ("serial", "4_streams")
    ]
    with (folder / "truth.csv").open("w", buffering=1) as file:
        truth = csv.writer(file, lineterminator="\n")
        truth.writerow(["case", "set", *times, "graph_speedup"])
        for name, group, make in cases():
            torch.cuda.empty_cache()
            try:
                with torch.no_grad(), torch.cuda.stream(origin):
                    branches = [make() for _ in range(TASKS)]
                    row = measure(branches, streams, folder / f"{name}.json.gz")
                truth.writerow([name, group, *row])
            except RuntimeError:
                print(f"{name} failed", file=sys.stderr)
                traceback.print_exc()


if __name__ == "__main__":
    main()
