"""Times `tailwave analyze` as a whole process, beside its peers and on growing traces.

Usage: python bench/analyze_speed.py hta TRACE --python PYTHON_WITH_HTA
       python bench/analyze_speed.py nsys [--nsys PROGRAM]
       python bench/analyze_speed.py growth
       python bench/analyze_speed.py huge
"""

import argparse
import csv
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

from synthetic_traces import Totals, write_kineto, write_nsys

TAILWAVE = Path(__file__).resolve().parent.parent / "build/bin/tailwave"
HTA = """
import sys
from hta.trace_analysis import TraceAnalysis
analysis = TraceAnalysis(trace_dir=sys.argv[1])
analysis.get_temporal_breakdown(visualize=False)
analysis.get_gpu_kernel_breakdown(visualize=False)
analysis.get_comm_comp_overlap(visualize=False)
analysis.get_cuda_kernel_launch_stats(ranks=list(analysis.t.traces), visualize=False)
"""


@dataclass
class Cost:
    seconds: float
    mib: float

    def __str__(self) -> str:
        return f"{self.seconds:.3f} s, {self.mib:.0f} MiB"


def measure(
    commands: list[list[str]], scratch: Path, repetitions: int = 5
) -> list[Cost]:
    """Medians of interleaved runs. GNU time gives a peak that leaves out this process's own."""
    peak = scratch / "peak"
    runs: list[list[Cost]] = [[] for _ in commands]
    for _ in range(repetitions):
        for command, costs in zip(commands, runs, strict=True):
            start = time.perf_counter()
            timed = ["time", "-f%M", f"-o{peak}", *command]
            subprocess.run(timed, check=True, capture_output=True)
            costs.append(
                Cost(time.perf_counter() - start, int(peak.read_text()) / 1024)
            )
    return [
        Cost(
            statistics.median(c.seconds for c in costs),
            statistics.median(c.mib for c in costs),
        )
        for costs in runs
    ]


def analyze(trace: Path, scratch: Path) -> list[str]:
    return [str(TAILWAVE), "analyze", str(trace), "-o", str(scratch / "out"), "--force"]


def check_totals(expected: Totals, scratch: Path) -> None:
    with (scratch / "out/devices.csv").open(newline="") as file:
        (row,) = csv.DictReader(file)
    found = Totals(**{name: int(row[name]) for name in asdict(expected)})
    if found != expected:
        raise SystemExit(f"wrong totals: {found}, not {expected}")


def beside(name: str, peer: list[str], trace: Path, scratch: Path) -> None:
    ours, theirs = measure([analyze(trace, scratch), peer], scratch)
    print(f"tailwave: {ours}\n{name}: {theirs}")
    print(
        f"{theirs.seconds / ours.seconds:.1f}x as fast, in {ours.mib / theirs.mib:.0%} of the memory"
    )


def alone(
    label: str, write: Callable[[Path], Totals], scratch: Path, repetitions: int = 5
) -> Cost:
    trace = scratch / "trace"
    totals = write(trace)
    (cost,) = measure([analyze(trace, scratch)], scratch, repetitions)
    check_totals(totals, scratch)
    print(
        f"{label}, {totals.kernels} kernels, {trace.stat().st_size / 1e6:.0f} MB: {cost} "
        f"({cost.mib * 2**20 / totals.kernels:.0f} bytes a kernel), exact totals"
    )
    return cost


def growth(scratch: Path) -> None:
    writers: dict[str, Callable[..., Totals]] = {
        "JSON, 1 stream, 10 range names": partial(
            write_kineto, streams=1, range_names=10
        ),
        "JSON, 5000 streams and range names": partial(
            write_kineto, streams=5000, range_names=5000
        ),
        "SQLite, 5000 streams": partial(write_nsys, streams=5000),
    }
    for label, write in writers.items():
        small, large = (
            alone(label, partial(write, count=n), scratch) for n in (10**5, 10**6)
        )
        print(f"ten times the input: {large.seconds / small.seconds:.1f} times as long")


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("benchmark", choices=["hta", "nsys", "growth", "huge"])
    parser.add_argument("trace", nargs="?", type=Path)
    parser.add_argument("--python", default="python3")
    parser.add_argument("--nsys", default="nsys")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        if options.benchmark == "hta":
            (scratch / "in").mkdir()
            trace = Path(shutil.copy(options.trace, scratch / "in"))
            beside(
                "HTA", [options.python, "-c", HTA, str(trace.parent)], trace, scratch
            )
        elif options.benchmark == "nsys":
            trace = scratch / "trace.sqlite"
            totals = write_nsys(trace, 10**6, streams=4)
            reports = "cuda_kern_exec_sum,cuda_gpu_kern_sum"
            beside(
                "nsys",
                [options.nsys, "stats", "-r", reports, str(trace)],
                trace,
                scratch,
            )
            check_totals(totals, scratch)
        elif options.benchmark == "growth":
            growth(scratch)
        else:
            write = partial(write_kineto, count=5_500_000, streams=4, range_names=100)
            alone("JSON", write, scratch, repetitions=1)


if __name__ == "__main__":
    main()
