"""Compares our report on a problem with what `bt run --verbose` printed on its exported package."""

import json
import re
import sys
from pathlib import Path, PurePosixPath

Verdicts = dict[tuple[str, str], str]

# Kattis has four verdicts.
KATTIS = {"RE": "RTE", "MLE": "RTE", "OLE": "WA"}
RUN = re.compile(r"(\S+): +(AC|WA|TLE|RTE) *[0-9.]+s @ (\S+)")


def ours(text: str) -> Verdicts:
    verdicts = {}
    for result in json.loads(text)["results"]:
        name = result["solution"]
        name = f"accepted/{result['problem']}" if name.startswith("solutions/") else name
        key = (str(PurePosixPath(name).with_suffix("")), result["case"])
        verdicts[key] = KATTIS.get(result["verdict"], result["verdict"])
    return verdicts


def theirs(text: str) -> Verdicts:
    verdicts = {}
    for line in re.sub(r"\x1b\[[0-9;]*[A-Za-z]", "", text).splitlines():
        run = RUN.match(line)
        if run and "slowest:" not in line:
            case = re.sub(r"^(sample|secret)/([0-9]+-)?", "", run[3])
            verdicts[str(PurePosixPath(run[1]).with_suffix("")), case] = run[2]
    return verdicts


def main() -> None:
    expected, found = ours(Path(sys.argv[1]).read_text()), theirs(Path(sys.argv[2]).read_text())
    differences = [
        f"{key[0]} on {key[1]}: we give {expected.get(key)}, and BAPCtools {found.get(key)}"
        for key in sorted(expected.keys() | found.keys())
        if expected.get(key) != found.get(key)
    ]
    if differences or not expected:
        sys.exit("\n".join(differences) or "there are no verdicts")
    print(f"BAPCtools gives the same {len(expected)} verdicts")


main()
