"""Records PyTorch code that plants the causes, one range each, on a GPU.

The part of a range's name before the slash is its right first finding.
Usage: python bench/record_causes.py FOLDER
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path

import torch  # type: ignore[import-not-found]
from torch.profiler import ProfilerActivity, profile, record_function  # type: ignore[import-not-found]

Task = Callable[[int], object]
STREAMS = [torch.cuda.Stream() for _ in range(24)]


def spin(microseconds: int) -> object:
    return torch.cuda._sleep(microseconds * 1980)


def each(task: Task, count: int = 4) -> object:
    for i in range(count):
        with torch.cuda.stream(STREAMS[i]):
            task(i)
    return None


def forked(task: Task) -> object:
    origin = torch.cuda.current_stream()
    each(lambda i: (STREAMS[i].wait_stream(origin), task(i)))
    return [origin.wait_stream(stream) for stream in STREAMS[:4]]


def server() -> None:
    for _ in range(4):
        forked(lambda _: spin(800))
        torch.cuda.synchronize()
        time.sleep(0.004)


def planted() -> dict[str, Callable[[], object]]:
    wide, big, small = (
        torch.randn(n, device="cuda") for n in ((16, 262_144), 50_000_000, 100)
    )
    host = torch.randn(4_000_000)
    model = torch.nn.Sequential(*(torch.nn.Linear(64, 64) for _ in range(5))).cuda()
    batch = torch.randn(8, 64, device="cuda")

    def chained(i: int) -> object:
        return STREAMS[i].wait_stream(STREAMS[i - 1]), spin(400), wide.softmax(-1)

    def allocating(_: int) -> object:
        return (
            spin(900),
            torch.empty(30_000_000, device="cuda").numel(),
            torch.cuda.empty_cache(),
        )

    return {
        "none/fork-join": lambda: [
            forked(lambda _: (spin(500), spin(500))) for _ in range(3)
        ],
        "none/server": server,
        "host-sync/item": lambda: each(lambda _: (spin(600), small.sum().item())),
        "host-sync/one-stream-item": lambda: [
            (spin(600), small[0].item()) for _ in range(4)
        ],
        "pageable-copy/cpu": lambda: each(
            lambda _: (host.to("cuda", non_blocking=True), spin(300))
        ),
        "event-wait/chain": lambda: each(chained),
        "one-stream/sleep": lambda: [spin(300) for _ in range(8)],
        "gpu-full/forked": lambda: forked(lambda _: [big.sin() for _ in range(4)]),
        "launch-bound/tiny": lambda: forked(lambda _: [small + 1 for _ in range(20)]),
        "launch-bound/backward": lambda: model(batch).sum().backward(),
        "allocation/empty-cache": lambda: each(allocating),
        "connections/24": lambda: each(lambda _: [spin(900) for _ in range(5)], 24),
    }


def main() -> None:
    cases = planted()
    for work in cases.values():
        work()
        torch.cuda.synchronize()
    for name, sync_events in (("planted", False), ("planted-sync-events", True)):
        config = torch._C._profiler._ExperimentalConfig(
            enable_cuda_sync_events=sync_events
        )
        activities = [ProfilerActivity.CPU, ProfilerActivity.CUDA]
        with profile(activities=activities, experimental_config=config) as profiler:
            spin(1)
            for label, work in cases.items():
                torch.cuda.synchronize()
                time.sleep(0.02)
                with record_function(label):
                    work()
                    torch.cuda.synchronize()
        profiler.export_chrome_trace(str(Path(sys.argv[1]) / f"{name}.json.gz"))


if __name__ == "__main__":
    main()
