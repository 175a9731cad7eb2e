"""Replays hotspots and compares each answer with a real rewrite. Needs a GPU.

Usage: python bench/replay_accuracy.py BIN-FOLDER OUTPUT-FOLDER [CASE...]
"""

import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

from timing import read_rows

Times = dict[str, float]
Process = subprocess.Popen[str]

# A name that ends in "+" runs with PyTorch's expandable segments.
LIBRARIES = {
    "cub-sort-100k": "CUB",
    "cub-sort-1M": "CUB",
    "cub-sort-10M": "CUB",
    "cub-scan-10M": "CUB",
    "thrust-sort-2M": "Thrust",
    "gemm-f32-1100": "cuBLAS",
    "gemm-f64-512": "cuBLAS",
    "gemm-bf16-4096": "cuBLAS",
    "mlp-64": "cuBLAS",
    "conv-f32-4": "cuDNN",
    "conv-bf16-128+": "cuDNN",
    "attention-8-2304": "cuDNN",
    "fft-600": "cuFFT",
    "cupy-fft-1048576": "cuFFT",
    "sort-200000+": "PyTorch",
    "cumsum-32": "PyTorch",
    "softmax-16": "PyTorch",
    "embedding-30000": "PyTorch",
    "encoder-256": "PyTorch",
    "topk-16": "PyTorch",
    "sin-50000000": "PyTorch",
    "triton-32": "Triton",
    "triton-1000": "Triton",
    "cupy-cumsum-4000000": "CuPy",
    "cupy-sum-20000000": "CuPy",
}
SCRIPT = [sys.executable, str(Path(__file__).with_name("python_hotspots.py"))]


def is_cpp(case: str) -> bool:
    return case.startswith(("cub-", "thrust-"))


def start(command: list[str], expandable: bool = False) -> Process:
    allocator = {"PYTORCH_CUDA_ALLOC_CONF": f"expandable_segments:{expandable}"}
    return subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | allocator,
    )


def replay(binaries: Path, out: Path, case: str) -> Process:
    program = [str(binaries / "cub-hotspots")] if is_cpp(case) else SCRIPT
    options = [
        "--range",
        "task",
        "--streams",
        "4",
        "--max-time",
        "0.3",
        "--timeout",
        "100",
    ]
    return start(
        [str(binaries / "tailwave"), "replay", *options, "-o", str(out / case)]
        + ["--", *program, case.rstrip("+")],
        expandable=case.endswith("+"),
    )


def measure(binaries: Path, out: Path, cases: list[str]) -> dict[str, Times]:
    """Python processes start side by side, and then have the GPU one at a time."""
    in_python = sorted((case for case in cases if not is_cpp(case)), reverse=True)
    waiting = {case: replay(binaries, out, case) for case in in_python}
    rewrites = [
        start([*SCRIPT, "--truth", *(case.rstrip("+") for case in in_python[i::3])])
        for i in range(min(3, len(in_python)))
    ]
    for process in [*waiting.values(), *rewrites]:
        assert process.stdout is not None
        process.stdout.readline()

    lines = [
        line for each in rewrites for line in each.communicate("\n")[0].splitlines()
    ]
    for case in cases:
        if is_cpp(case):
            truth = start([str(binaries / "cub-hotspots"), case, "--truth"])
            lines += truth.communicate()[0].splitlines()
        began = time.perf_counter()
        (waiting.get(case) or replay(binaries, out, case)).communicate("\n")
        print(f"{case}: {time.perf_counter() - began:.1f} s", file=sys.stderr)
    return {name: times for line in lines for name, times in json.loads(line).items()}


def report(out: Path, cases: list[str], truth: dict[str, Times]) -> None:
    print("| Hotspot | Library | As written, µs: replay | real | Graph speed-up: replay | rewrite | Error | Verdict | Its gain: replay | rewrite |")  # fmt: skip
    print("|---|---|--:|--:|--:|--:|--:|---|--:|--:|")
    errors, gains = [], []
    for case in cases:
        real = truth.get(case.rstrip("+"))
        if real is None or not (out / case / "results.csv").exists():
            print(f"| {case} | {LIBRARIES.get(case, '')} | not measured |")
            continue
        rows = {
            (row["launch"], row["streams"]): row
            for row in read_rows(out / case / "results.csv")
        }
        verdict = read_rows(out / case / "verdicts.csv")[0]
        replayed = float(rows["graph", "4"]["speedup"] or "nan")
        rewritten = real["graph"] / real["streams+graph"]
        gain = real["stay-serial"] / real.get(verdict["verdict"], real["stay-serial"])
        errors.append(abs(replayed / rewritten - 1))
        gains.append((real["stay-serial"] / min(real.values()), gain))
        print(
            f"| {case} | {LIBRARIES.get(case, '')}"
            f" | {float(rows['as-written', '1']['median_us']):.0f} | {real['stay-serial']:.0f}"
            f" | {replayed:.2f} | {rewritten:.2f} | {errors[-1]:.1%} | {verdict['verdict']}"
            f" | {float(verdict['speedup_vs_serial_live'] or 1):.2f} | {gain:.2f} |"
        )
    worthwhile = [(best, gain) for best, gain in gains if best >= 1.1]
    print(
        f"\n{len(errors)} of {len(cases)} replayed. Graph speed-up error:"
        f" median {statistics.median(errors):.1%}, worst {max(errors):.1%}."
        f" {len(worthwhile)} can gain 10%; the verdict gives"
        f" {sum(gain >= 0.9 * best and gain >= 1.05 for best, gain in worthwhile)} of them"
        f" nine tenths of the best speed, and makes {sum(gain < 1 for _, gain in gains)} slower."
    )


def main() -> None:
    binaries, out = Path(sys.argv[1]), Path(sys.argv[2])
    cases = sys.argv[3:] or list(LIBRARIES)
    truth = measure(binaries, out, cases)
    out.mkdir(exist_ok=True)
    (out / "truth.json").write_text(json.dumps(truth))
    report(out, cases, truth)


if __name__ == "__main__":
    main()
