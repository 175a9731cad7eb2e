"""Large made-up traces whose totals are known, for timing `analyze`."""

import random
import shutil
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from timing import ROOT

TEMPLATE = ROOT / "tests/data/causes/launch-bound.sqlite"
EPOCH_NS = 1_712_195_495_505_582_988
LAUNCH_NS = 3000
NAME = (
    "void at::native::vectorized_elementwise_kernel<4, at::native::Functor{}<float>, "
    "std::array<char*, 3ul> >(int, at::native::Functor<float>, std::array<char*, 3ul>)"
)
DEVICE = (
    '{"id": 0, "name": "NVIDIA H100", "computeMajor": 9, "computeMinor": 0, "warpSize": 32, '
    '"maxThreadsPerBlock": 1024, "maxThreadsPerMultiprocessor": 2048, "regsPerBlock": 65536, '
    '"regsPerMultiprocessor": 65536, "sharedMemPerBlock": 49152, "numSms": 132, '
    '"sharedMemPerBlockOptin": 232448, "sharedMemPerMultiprocessor": 233472}'
)


@dataclass
class Totals:
    """As in devices.csv."""

    kernels: int = 0
    kernel_sum_ns: int = 0
    busy_ns: int = 0


def launches(
    count: int, streams: int, totals: Totals
) -> Iterator[tuple[int, int, int, int, int]]:
    """Each kernel's number, stream, launch time, start and end, in order of start."""
    generator = random.Random(count)
    ready = [0] * streams
    start = drained = 0
    for i in range(1, count + 1):
        launch = 8000 * i
        stream = generator.randrange(streams)
        start = max(start, launch + 5000, ready[stream])
        end = ready[stream] = start + generator.randrange(1000, 9000)
        totals.kernels += 1
        totals.kernel_sum_ns += end - start
        totals.busy_ns += max(0, end - max(start, drained))
        drained = max(drained, end)
        yield i, 13 + stream, launch, start, end


def event(
    category: str, name: str, thread: int, start: int, end: int, args: str = ""
) -> str:
    ts, dur = EPOCH_NS + start, end - start
    return (
        f'  {{\n    "ph": "X", "cat": "{category}", "name": "{name}", "pid": 0, "tid": {thread},\n'
        f'    "ts": {ts // 1000}.{ts % 1000:03}, "dur": {dur // 1000}.{dur % 1000:03},\n'
        f'    "args": {{{args}}}\n  }},\n'
    )


def write_kineto(path: Path, count: int, streams: int, range_names: int) -> Totals:
    """Every four launches lie in a range, which has one of `range_names` names."""
    totals = Totals()
    with path.open("w") as file:
        file.write(f'{{"deviceProperties": [{DEVICE}], "traceEvents": [\n')
        for i, stream, launch, start, end in launches(count, streams, totals):
            link = f'"External id": {i}, "correlation": {i}'
            shape = (
                f'{link}, "device": 0, "context": 1, "stream": {stream}, "shared memory": 0, '
                f'"registers per thread": 32, "grid": [{1 << i % 13}, 1, 1], "block": [128, 1, 1]'
            )
            if i % 4 == 1:
                name = f"layer {i // 4 % range_names} forward"
                file.write(
                    event("user_annotation", name, 1, launch - 500, launch + 30_000)
                )
            file.write(
                event("cpu_op", "aten::add", 1, launch - 200, launch + 4000, link)
            )
            file.write(event("kernel", NAME.format(i % 50), stream, start, end, shape))
            file.write(
                event(
                    "cuda_runtime",
                    "cudaLaunchKernel",
                    1,
                    launch,
                    launch + LAUNCH_NS,
                    link,
                )
            )
        file.write("{}]}\n")
    return totals


def write_nsys(path: Path, count: int, streams: int) -> Totals:
    """Repeats a real export's last kernel and its launch call, at other times."""
    totals = Totals()
    shutil.copyfile(TEMPLATE, path)
    database = sqlite3.connect(path)
    database.execute("create temp table launch (id, stream, called, began, ended)")
    database.executemany(
        "insert into launch values (?,?,?,?,?)", launches(count, streams, totals)
    )
    last = "(select max(correlationId) from CUPTI_ACTIVITY_KIND_KERNEL)"
    (model,) = database.execute(f"select {last}").fetchone()
    for table, changed in {
        "CUPTI_ACTIVITY_KIND_KERNEL": {
            "start": "began",
            "end": "ended",
            "streamId": "stream",
        },
        "CUPTI_ACTIVITY_KIND_RUNTIME": {
            "start": "called",
            "end": f"called + {LAUNCH_NS}",
        },
    }.items():
        names = [row[1] for row in database.execute(f"pragma table_info({table})")]
        values = ",".join(
            {**changed, "correlationId": "id"}.get(name, name) for name in names
        )
        database.executescript(
            f"create temp table model as select * from {table} where correlationId = {model};"
            f"delete from {table}; insert into {table} select {values} from launch, model;"
            "drop table model;"
        )
    database.executescript(
        "delete from CUPTI_ACTIVITY_KIND_MEMSET; delete from NVTX_EVENTS;"
    )
    database.close()
    return totals
