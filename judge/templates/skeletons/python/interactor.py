"""Talks to the solution on stdin and stdout. Its first argument is the input file."""

import sys

WRONG, JURY_ERROR = 1, 3


def require(holds: bool, otherwise: int, why: str) -> None:
    if not holds:
        print(why, file=sys.stderr)
        sys.exit(otherwise)


require(False, JURY_ERROR, "this interactor is still the skeleton")  # Delete when written.
number = int(open(sys.argv[1]).read())
print(number, flush=True)
require(sys.stdin.buffer.readline().split() == [b"%d" % number], WRONG, f"expected {number}")
