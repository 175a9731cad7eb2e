"""Times `tailwave compare` and the history of `tailwave report` as whole processes.

Usage: python bench/compare_speed.py SUITE

SUITE is the run.json of a default suite. The inputs are copies of it, so only the
times that this prints mean anything. The longest history needs 4 GB of disk.
"""

import argparse
import json
import tempfile
from pathlib import Path
from typing import Any

from analyze_speed import TAILWAVE, measure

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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", type=Path)
    suite = json.loads(parser.parse_args().suite.read_text())
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        output = ["-o", str(scratch / "out"), "--force"]
        for rows in (10, 1000, 10000):
            run = with_rows(suite, rows)
            text = as_text(run)
            sides = [store(text, scratch / f"{side}-{rows}") for side in "ab"]
            command = [str(TAILWAVE), "compare", *sides, "--max-inconclusive", "100%"]
            (cost,) = measure([command + output], scratch)
            print(f"compare, {len(run['records'])} rows: {cost}", flush=True)
        runs: list[str] = []
        text = as_text(suite)
        for count in (10, 250, 500, 1000, 2000):
            for number in range(len(runs), count):
                copy = text.replace(suite["id"], f"run-{number}", 1)
                runs.append(store(copy, scratch / "history" / str(number)))
            (cost,) = measure([[str(TAILWAVE), "report", *runs, *output]], scratch, 3)
            print(f"history, {count} runs: {cost}", flush=True)


if __name__ == "__main__":
    main()
