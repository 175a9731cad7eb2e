"""`tailwave analyze` on small and growing traces, and beside its peers."""

import shutil
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path

from synthetic_traces import Totals, write_kineto, write_nsys
from timing import ROOT, Bench, Command, Cost, read_rows, row

HTA = """
import sys
from hta.trace_analysis import TraceAnalysis
analysis = TraceAnalysis(trace_dir=sys.argv[1])
analysis.get_temporal_breakdown(visualize=False)
analysis.get_gpu_kernel_breakdown(visualize=False)
analysis.get_comm_comp_overlap(visualize=False)
analysis.get_cuda_kernel_launch_stats(ranks=list(analysis.t.traces), visualize=False)
"""


def check_totals(bench: Bench, expected: Totals) -> None:
    (device,) = read_rows(bench.out / "devices.csv")
    found = Totals(**{name: int(device[name]) for name in asdict(expected)})
    if found != expected:
        raise SystemExit(f"wrong totals: {found}, not {expected}")


def beside(bench: Bench, given: str, trace: Path, name: str, peer: Command) -> None:
    ours, theirs = bench.measure(bench.tailwave("analyze", trace), peer)
    ratio = theirs.seconds / ours.seconds
    row("analyze", given, ours, f"{name}: {theirs} ({ratio:.1f}x)")


def made_up(bench: Bench, write: Callable[[Path], Totals], repetitions: int) -> Cost:
    trace = bench.scratch / "trace"
    totals = write(trace)
    (cost,) = bench.measure(bench.tailwave("analyze", trace), repetitions=repetitions)
    check_totals(bench, totals)
    return cost


def small(bench: Bench) -> None:
    for given, name in {
        "A small PyTorch trace": "hotspots/encoder-256.json.gz",
        "A small Nsight Systems export": "causes/thrust.sqlite",
        "A small recording": "recordings/connections.twr",
    }.items():
        command = bench.tailwave("analyze", ROOT / "tests/data" / name)
        row("analyze", given, *bench.measure(command, repetitions=21))


def peers(bench: Bench) -> None:
    if bench.hta_python and bench.trace:
        folder = bench.scratch / "in"
        folder.mkdir()
        trace = Path(shutil.copy(bench.trace, folder))
        beside(bench, trace.name, trace, "HTA", [bench.hta_python, "-c", HTA, folder])
    if bench.nsys:
        trace = bench.scratch / "trace.sqlite"
        totals = write_nsys(trace, 10**6, streams=4)
        reports = "cuda_kern_exec_sum,cuda_gpu_kern_sum"
        stats: Command = [bench.nsys, "stats", "-r", reports, trace]
        beside(bench, "SQLite, 1M kernels", trace, "`nsys stats`", stats)
        check_totals(bench, totals)


def growth(bench: Bench) -> None:
    writers: dict[str, Callable[..., Totals]] = {
        "JSON, {} kernels on one stream": partial(
            write_kineto, streams=1, range_names=13
        ),
        "JSON, {} kernels, 7,000 streams and range names": partial(
            write_kineto, streams=7000, range_names=7000
        ),
        "SQLite, {} kernels on 7,000 streams": partial(write_nsys, streams=7000),
    }
    for given, write in writers.items():
        tenth, whole = (
            made_up(bench, partial(write, count=n), 5) for n in (130_000, 1_300_000)
        )
        ratio = whole.seconds / tenth.seconds
        row("analyze", given.format("1.3M"), whole, f"A tenth: {tenth} ({ratio:.1f}x)")


def huge(bench: Bench) -> None:
    write = partial(write_kineto, count=5_500_000, streams=4, range_names=100)
    row("analyze", "5 GB of JSON, 5.5M kernels", made_up(bench, write, 1))


def analyze(bench: Bench) -> None:
    for part in (small, peers, growth):
        part(bench)
