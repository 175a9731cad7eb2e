"""Times whole processes, and prints the rows of the table of speeds."""

import csv
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
Command = list[str | Path]


@dataclass
class Cost:
    seconds: float
    mib: float

    def __str__(self) -> str:
        return f"{self.seconds:.3g} s, {self.mib:.0f} MiB"


def timed(command: Command) -> tuple[float, str]:
    """Its seconds, and what it printed."""
    start = time.perf_counter()
    done = subprocess.run(
        command, input="", capture_output=True, text=True, check=False
    )
    if done.returncode != 0:
        raise SystemExit(f"{command} ended with {done.returncode}:\n{done.stderr}")
    return time.perf_counter() - start, done.stdout


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def row(command: str, given: str, cost: object, beside: object = "") -> None:
    print(f"| `{command}` | {given} | {cost} | {beside} |", flush=True)


@dataclass
class Bench:
    """The programs to time, and a folder for their files. A missing peer is None."""

    binaries: Path
    scratch: Path
    nsys: str | None
    hta_python: str | None
    trace: Path | None

    @property
    def out(self) -> Path:
        return self.scratch / "out"

    def tailwave(self, command: str, *words: str | Path) -> Command:
        return [self.binaries / "tailwave", command, "-o", self.out, "--force", *words]

    def measure(self, *commands: Command, repetitions: int = 5) -> list[Cost]:
        """Medians of interleaved runs. GNU time's peak leaves out this process's own."""
        peak = self.scratch / "peak"
        runs: list[list[Cost]] = [[] for _ in commands]
        for _ in range(repetitions):
            for command, costs in zip(commands, runs, strict=True):
                seconds, _ = timed(["time", "-f%M", f"-o{peak}", *command])
                costs.append(Cost(seconds, int(peak.read_text()) / 1024))
        return [
            Cost(
                statistics.median(c.seconds for c in costs),
                statistics.median(c.mib for c in costs),
            )
            for costs in runs
        ]
