"""Times every command as a whole process, on small and large inputs, beside its peer.

Prints a Markdown table. With no PART it runs all that this machine can. The largest
inputs need 6 GB in the temporary folder, and the parts that need no GPU need GNU time.
"""

import argparse
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import speed_analyze
import speed_gpu
import speed_stored
from timing import ROOT, Bench, row

Parts = dict[str, Callable[[Bench], None]]


def start(bench: Bench) -> None:
    for word in ("--help", "list"):
        row(
            word,
            "",
            *bench.measure([bench.binaries / "tailwave", word], repetitions=21),
        )


ANYWHERE: Parts = {
    "start": start,
    "analyze": speed_analyze.analyze,
    "huge": speed_analyze.huge,
    "stored": speed_stored.report_and_compare,
    "history": speed_stored.history,
}
ON_A_GPU: Parts = {
    "run": speed_gpu.run,
    "workload": speed_gpu.workload_file,
    "costs": speed_gpu.costs,
    "plan": speed_gpu.plan,
    "replay": speed_gpu.replay,
    "trace": speed_gpu.trace,
    "trace-sizes": speed_gpu.trace_sizes,
}


def main() -> None:
    parts = ANYWHERE | ON_A_GPU
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument(
        "--bin", type=Path, default=ROOT / "build/bin", help="the programs' folder"
    )
    parser.add_argument(
        "--nsys", default=shutil.which("nsys"), help="by default from the PATH"
    )
    parser.add_argument(
        "--hta-python", help="a Python that has Holistic Trace Analysis"
    )
    parser.add_argument("--trace", type=Path, help="a PyTorch trace for both to read")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"unknown parts: {', '.join(unknown)}")
    chosen = options.parts or (parts if shutil.which("nvidia-smi") else ANYWHERE)
    if left_out := [name for name in parts if name not in chosen]:
        print(f"Not timed: {', '.join(left_out)}", file=sys.stderr)
    if not (options.nsys and options.hta_python and options.trace):
        print("A peer is timed only if it is there: see --help", file=sys.stderr)

    print("| Command | Input | tailwave | Beside it |\n|---|---|---|---|")
    for name in chosen:
        with tempfile.TemporaryDirectory() as folder:
            peers = options.nsys, options.hta_python, options.trace
            parts[name](Bench(options.bin.resolve(), Path(folder), *peers))


if __name__ == "__main__":
    main()
