"""Scores the speed-up estimate against hotspots whose true gain was measured.

Usage: python bench/score_estimate.py [FOLDER] [--each]
"""

import argparse
import statistics
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from timing import ROOT, read_rows

WORTHWHILE = 1.1


@dataclass
class Case:
    name: str
    group: str
    truth: float
    eager: float
    estimate: float
    low: float
    high: float
    host_bound: bool

    @property
    def error(self) -> float:
        return abs(self.estimate / self.truth - 1)


def read_cases(folder: Path) -> list[Case]:
    with tempfile.TemporaryDirectory() as out:
        command = [
            str(ROOT / "build/bin/tailwave"),
            "analyze",
            str(folder),
            "--range",
            "branch",
        ]
        subprocess.run([*command, "-o", out], check=True, stdout=subprocess.DEVNULL)
        found = {row["file"]: row for row in read_rows(Path(out) / "opportunities.csv")}
    cases = []
    for truth in read_rows(folder / "truth.csv"):
        row = found[truth["case"] + ".json.gz"]
        cases.append(
            Case(
                name=truth["case"],
                group=truth.get("set", "all"),
                truth=float(truth["graph_speedup"]),
                eager=float(truth["eager_serial_us"])
                / float(truth["eager_4_streams_us"]),
                estimate=float(row["estimated_speedup"]),
                low=float(row["speedup_low"]),
                high=float(row["speedup_high"]),
                host_bound=row["host_bound"] == "true",
            )
        )
    return cases


def summary(cases: list[Case]) -> str:
    gaining = [case for case in cases if case.truth >= WORTHWHILE]
    held = sum(case.low <= case.truth <= case.high for case in cases)
    sided = sum(
        (case.estimate >= WORTHWHILE) == (case.truth >= WORTHWHILE) for case in cases
    )
    host = sum(case.host_bound == (case.eager < 1.05) for case in gaining)
    return (
        f"{len(cases)} cases. Median error {statistics.median(c.error for c in cases):.1%}, "
        f"{statistics.median(c.error for c in gaining):.1%} of the {len(gaining)} that gain 10%, "
        f"worst {max(c.error for c in cases):.0%}. Low and high hold {held} "
        f"(high/low {statistics.median(c.high / c.low for c in cases):.2f}). "
        f"Right side of 1.1x: {sided}. host_bound right: {host} of {len(gaining)}."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folder", nargs="?", type=Path, default=ROOT / "tests/data/hotspots"
    )
    parser.add_argument("--each", action="store_true", help="print every case too")
    options = parser.parse_args()
    cases = read_cases(options.folder)
    for group in sorted({case.group for case in cases}):
        chosen = [case for case in cases if case.group == group]
        for case in chosen if options.each else []:
            print(
                f"{group} {case.name}: true {case.truth:.2f}, estimated {case.estimate:.2f} "
                f"({case.low:.2f} to {case.high:.2f}); eager {case.eager:.2f}, "
                f"host_bound {case.host_bound}"
            )
        print(f"{group}: {summary(chosen)}")


if __name__ == "__main__":
    main()
