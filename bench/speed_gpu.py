"""The commands that need a GPU."""

import sys
from collections import defaultdict
from pathlib import Path
from statistics import median

from timing import ROOT, Bench, Command, read_rows, row, timed


def seconds_of(command: Command, repetitions: int) -> str:
    times = [timed(command)[0] for _ in range(repetitions)]
    spread = f" ({min(times):.3g} to {max(times):.3g})" if repetitions > 1 else ""
    return f"{median(times):.3g} s{spread}"


def precision(bench: Bench) -> str:
    rows = [each for each in read_rows(bench.out / "results.csv") if each["samples"]]
    precise = sum(
        float(each["ci_high_us"]) - float(each["ci_low_us"])
        <= 0.02 * float(each["median_us"])
        for each in rows
    )
    return f"{precise} of {len(rows)} rows within 1%"


def run(bench: Bench) -> None:
    for words, repetitions in {
        "sort -p n=10k,100k,1M,10M --tasks 4 --streams 1,2,4 --launch gated": 5,
        "reduce -p n=7k --tasks 3": 3,
        "sort -p n=300M -p type=u32-pairs --launch gated": 1,
        "spin -p waves=0.3 --tasks 1000 --streams 128": 1,
        "": 1,
    }.items():
        cost = seconds_of(bench.tailwave("run", *words.split()), repetitions)
        row(
            "run",
            f"`{words}`" if words else "The default suite",
            cost,
            precision(bench),
        )


def workload_file(bench: Bench) -> None:
    source = ROOT / "examples/workload/my_hotspot.cu"
    command = ["env", f"XDG_CACHE_HOME={bench.scratch}", *bench.tailwave("run", source)]
    for given in ("A workload file, compiled", "The same, from the cache"):
        row("run", given, seconds_of(command, 1))


def costs(bench: Bench) -> None:
    row("costs", "`launch`", seconds_of(bench.tailwave("costs", "launch"), 1))
    row("costs", "All probes", seconds_of(bench.tailwave("costs"), 1))


def replay(bench: Bench) -> None:
    for keys, repetitions in {70_000: 1, 10_000_000: 3, 150_000_000: 1}.items():
        program = bench.binaries / "four-sorts"
        command = bench.tailwave("replay", "--range", "sort", "--", program, str(keys))
        row("replay", f"Four sorts of {keys:,} keys", seconds_of(command, repetitions))
    program = bench.binaries / "dependences"
    options = ["--range", "task", "--tasks", "128"]
    command = bench.tailwave("replay", *options, "--", program, "slices128")
    row("replay", "128 tasks of 20 µs", seconds_of(command, 3))


def plan(bench: Bench) -> None:
    """From a saved step to the report, which leaves out the program's own start."""
    saved = bench.scratch / "step.twc"
    script = Path(__file__).with_name("plan_programs.py")
    steps: Command = ["--range", "step", "--", bench.binaries / "steps"]
    programs: dict[str, Command] = {
        "300 operations": [*steps, "blocks75"],
        "3,000 operations": [*steps, "blocks750"],
        "GoogLeNet": ["--", sys.executable, script, "googlenet", "loop"],
    }
    for given, program in programs.items():
        timed(bench.tailwave("plan", "--save", saved, *program))
        row("plan", given, seconds_of(bench.tailwave("plan", saved), 1))


def launches(bench: Bench, count: int, tool: Command) -> dict[str, float]:
    """The seconds, and the program's own `launch_us` and `peak_mib`."""
    seconds, printed = timed([*tool, bench.binaries / "launches", str(count)])
    _, launch_us, _, peak_mib = printed[printed.index("launch_us") :].split()[:4]
    return {
        "seconds": seconds,
        "launch_us": float(launch_us),
        "peak_mib": float(peak_mib),
    }


def megabytes(*files: Path) -> str:
    return f"{sum(file.stat().st_size for file in files) / 1e6:.3g} MB"


def trace(bench: Bench) -> None:
    """Nine interleaved rounds."""
    export = bench.scratch / "report.sqlite"
    tools: dict[str, Command] = {"none": [], "tailwave": bench.tailwave("trace", "--")}
    if bench.nsys:
        options = "profile -t cuda -s none --cpuctxsw=none -f true --export sqlite -o"
        tools["nsys"] = [bench.nsys, *options.split(), export.with_suffix("")]
    rounds = defaultdict(list)
    for _ in range(9):
        for name, tool in tools.items():
            for figure, value in launches(bench, 300_000, tool).items():
                rounds[name, figure].append(value)

    def summary(name: str, size: str) -> str:
        seconds, launch_us = (
            median(rounds[name, each]) for each in ("seconds", "launch_us")
        )
        return f"{seconds:.3g} s, {launch_us:.2f} µs a launch, {size}"

    peer = f"`nsys`: {summary('nsys', megabytes(export))}. " if bench.nsys else ""
    untraced = f"Untraced: {median(rounds['none', 'launch_us']):.2f} µs a launch"
    ours = summary("tailwave", megabytes(*bench.out.iterdir()))
    row("trace", "300,000 launches", ours, peer + untraced)


def trace_sizes(bench: Bench) -> None:
    untraced = launches(bench, 1000, [])
    for count in (1000, 10_000_000):
        traced = launches(bench, count, bench.tailwave("trace", "--"))
        (device,) = read_rows(bench.out / "devices.csv")
        row(
            "trace",
            f"{count:,} launches",
            f"{traced['seconds']:.3g} s, {megabytes(*bench.out.iterdir())}",
            f"{count - int(device['kernels'])} lost, "
            f"{traced['peak_mib'] - untraced['peak_mib']:.0f} MiB added to the program",
        )
