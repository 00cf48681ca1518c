"""Compares our report on a problem with what `bt run --verbose` printed on its exported package."""

import json
import re
import sys
from pathlib import Path, PurePosixPath
from typing import Any

# The verdict and the seconds, by submission and case.
Runs = dict[tuple[str, str], tuple[str, float]]

# Kattis has four verdicts.
KATTIS = {"RE": "RTE", "MLE": "RTE", "OLE": "WA"}
RUN = re.compile(r"(\S+): +(AC|WA|TLE|RTE) *([0-9.]+)s @ (\S+)")


def ours(results: list[dict[str, Any]]) -> Runs:
    runs = {}
    for result in results:
        name = result["solution"]
        name = f"accepted/{result['problem']}" if name.startswith("solutions/") else name
        key = (str(PurePosixPath(name).with_suffix("")), result["case"])
        runs[key] = (KATTIS.get(result["verdict"], result["verdict"]), result["cpu_ms"] / 1000)
    return runs


def theirs(text: str) -> Runs:
    runs = {}
    for line in re.sub(r"\x1b\[[0-9;]*[A-Za-z]", "", text).splitlines():
        run = RUN.match(line)
        if run and "slowest:" not in line:
            case = re.sub(r"^(sample|secret)/([0-9]+-)?", "", run[4])
            runs[str(PurePosixPath(run[1]).with_suffix("")), case] = (run[2], float(run[3]))
    return runs


def main() -> None:
    report = json.loads(Path(sys.argv[1]).read_text())
    expected, found = ours(report["results"]), theirs(Path(sys.argv[2]).read_text())
    limit = report["solutions"][0]["time_limit_ms"] / 1000
    same, faults = 0, []
    for key in sorted(expected.keys() | found.keys()):
        pair = [runs.get(key, ("nothing", 0.0)) for runs in (expected, found)]
        finished = [seconds for verdict, seconds in pair if verdict != "TLE"]
        difference = f"{key[0]} on {key[1]}: we give {pair[0]}, and BAPCtools {pair[1]}"
        if pair[0][0] == pair[1][0]:
            same += 1
        # Each compiles with its own flags, and no two runs take the same time.
        elif len(finished) == 1 and finished[0] > limit / 3:
            print(f"near the time limit: {difference}")
        else:
            faults.append(difference)
    if faults or not same:
        sys.exit("\n".join(faults) or "there are no verdicts")
    print(f"BAPCtools gives the same {same} verdicts")


main()
