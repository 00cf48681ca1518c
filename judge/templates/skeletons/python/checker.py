"""Decides whether an output is right. Called as `checker input output answer`."""

import sys

WRONG, JURY_ERROR = 1, 3


def require(holds: bool, otherwise: int, why: str) -> None:
    if not holds:
        print(why, file=sys.stderr)
        sys.exit(otherwise)


require(False, JURY_ERROR, "this checker is still the skeleton")  # Delete when written.
given, output, answer = (open(path, "rb").read().split() for path in sys.argv[1:4])
require(output == answer, WRONG, "the output is not the answer")
