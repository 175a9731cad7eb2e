"""Plans programs, and compares each first change with the same change made in the source.

Usage: python bench/plan_accuracy.py BIN-FOLDER OUTPUT-FOLDER. Needs a GPU and torchvision.
"""

import json
import statistics
import subprocess
import sys
from pathlib import Path

from timing import Command, read_rows, timed

Times = dict[str, float]
Process = subprocess.Popen[str]

IN_PYTHON = ("googlenet", "towers", "lookups", "ensemble", "experts", "training")
IN_CPP = ("fields", "pipeline", "blocks9")
SCRIPT: Command = [sys.executable, Path(__file__).with_name("plan_programs.py")]


def start(command: Command) -> Process:
    pipe = subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True)


def measure_python(plan: dict[str, Command]) -> dict[str, Times]:
    """All start side by side, and then take the GPU in turn."""
    planners = [start([*plan[name], *SCRIPT, name, "loop"]) for name in IN_PYTHON]
    rewrites = {name: start([*SCRIPT, name, "truth"]) for name in IN_PYTHON}
    for process in (*planners, *rewrites.values()):
        assert process.stdout
        process.stdout.readline()
    for process in planners:
        process.communicate("\n")
    return {name: json.loads(p.communicate("\n")[0]) for name, p in rewrites.items()}


def measure_cpp(plan: Command, program: Command) -> Times:
    timed([*plan, *program])
    printed = {
        form: timed([*program, form])[1].split()
        for form in ("written", "forked", "graph", "both")
    }
    same = len({checksum for _, checksum in printed.values()}) == 1
    return {form: float(us) for form, (us, _) in printed.items()} | {"same": same}


def main() -> None:
    binaries, out = (Path(word) for word in sys.argv[1:])
    plan: dict[str, Command] = {
        name: [binaries / "tailwave", "plan", "-o", out / name, "--"]
        for name in IN_PYTHON + IN_CPP
    }
    truths = measure_python(plan)
    for name in IN_CPP:
        truths[name] = measure_cpp(plan[name], [binaries / "steps", name])

    print(
        "| Program | First change | Verdict | Report | Real | Error | Same output "
        "| Step (µs), report | real |\n|---|---|---|--:|--:|--:|---|--:|--:|"
    )
    errors = []
    for name, truth in truths.items():
        verdict = read_rows(out / name / "verdicts.csv")[0]["verdict"]
        written = float(read_rows(out / name / "results.csv")[0]["median_us"])
        change = read_rows(out / name / "changes.csv")[0]
        before, after = (
            ("written", "forked") if verdict == "streams" else ("graph", "both")
        )
        said, real = float(change["speedup_alone"]), truth[before] / truth[after]
        errors.append(abs(said / real - 1))
        print(
            f"| {name} | {change['branches']} branches in `{change['function']}` "
            f"| {verdict} | {said:.2f} | {real:.2f} | {errors[-1]:.1%} "
            f"| {'yes' if truth['same'] else 'no'} "
            f"| {written:.0f} | {truth['written']:.0f} |",
            flush=True,
        )
    print(f"\nError: median {statistics.median(errors):.1%}, worst {max(errors):.1%}")


if __name__ == "__main__":
    main()
