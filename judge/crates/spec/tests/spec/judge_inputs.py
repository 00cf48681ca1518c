"""Runs many standalone validators in one process.

A line of stdin is `load HEX`, a validator, or `NAME HEX`, an input for its function of that name.
For each input, it prints `valid` or the complaint.
"""

import sys
from typing import Any

program: dict[str, Any] = {}
for line in sys.stdin:
    name, _, content = line.strip().partition(" ")
    if name == "load":
        program = {"__name__": "validator"}
        exec(bytes.fromhex(content), program)
    else:
        print(ascii(program["complaint"](program[name], bytes.fromhex(content)) or "valid")[1:-1])
