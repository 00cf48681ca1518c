"""Accepts only an input that keeps the statement's format and bounds."""

import re
import sys

line = sys.stdin.buffer.readline()
assert re.fullmatch(rb"(0|-?[1-9][0-9]*)\n", line), "expected one integer on the line"
assert 1 <= int(line) <= 100, "number is out of bounds"
assert not sys.stdin.buffer.read(), "the input goes on"
