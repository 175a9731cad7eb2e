"""`tailwave report` and `compare`, on copies of the recorded default suite."""

import gzip
import json
from pathlib import Path
from typing import Any

from timing import ROOT, Bench, row

SUITE = gzip.decompress((ROOT / "reports/h100/run.json.gz").read_bytes()).decode()
Json = dict[str, Any]


def with_rows(suite: Json, rows: int) -> Json:
    """The suite's experiments over and over, each time under other names."""
    experiments: list[Json] = []
    records: list[Json] = []
    blocks: list[Json] = []
    while len(records) < rows:
        first = 0
        for experiment in suite["experiments"]:
            if len(records) < rows:
                name = f"{experiment['workload']}-{len(experiments)}"
                experiments.append({**experiment, "workload": name})
                its_rows = slice(first, first + len(experiment["rows"]))
                records += suite["records"][its_rows]
                blocks += suite["blocks"][its_rows]
                first = its_rows.stop
    return {**suite, "experiments": experiments, "records": records, "blocks": blocks}


def as_text(run: Json) -> str:
    return json.dumps(run, separators=(",", ":")) + "\n"


def store(text: str, folder: Path) -> str:
    folder.mkdir(parents=True)
    (folder / "run.json").write_text(text)
    return str(folder)


def report_and_compare(bench: Bench) -> None:
    suite = json.loads(SUITE)
    for rows in (10, 1000, 10000):
        run = with_rows(suite, rows)
        base, new = (
            store(as_text(run), bench.scratch / f"{side}-{rows}") for side in "ab"
        )
        given = f"{len(run['records']):,} rows"
        row("report", given, *bench.measure(bench.tailwave("report", base)))
        gate = bench.tailwave("compare", base, new, "--max-inconclusive", "100%")
        row("compare", f"{given} a side", *bench.measure(gate))


def history(bench: Bench) -> None:
    name = json.loads(SUITE)["id"]
    runs: list[str] = []
    for count in (10, 1000, 2000):
        for number in range(len(runs), count):
            copy = SUITE.replace(name, f"run-{number}", 1)
            runs.append(store(copy, bench.scratch / "history" / str(number)))
        (cost,) = bench.measure(bench.tailwave("report", *runs), repetitions=3)
        row("report", f"History of {count:,} default suites", cost)
