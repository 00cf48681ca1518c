#!/usr/bin/env python3
"""Validates the input on stdin: exit 42 if it is valid, and 43 if it is not.

`judge export` wrote this from the problem's input.spec, whose rules are at the end of the file.
`--bounds NAME` holds the input to the tighter bounds of that group.
"""

from __future__ import annotations

import re
import sys
from typing import Callable, Iterator, Sequence

MAX_COUNT = 10**8
NUMBER = re.compile(rb"(-?)(0|[1-9][0-9]{0,39})(?:\.([0-9]{1,18}))?(?![^\x00- ])")
LINE_END = 10
SPACE = 32


class Invalid(Exception):
    def __init__(self, offset: int, cause: str) -> None:
        super().__init__(cause)
        self.offset = offset


class Letters:
    """An alphabet. The letters of `once` must come exactly once."""

    def __init__(self, free: bytes, once: bytes) -> None:
        self.run = re.compile(b"[%s]*" % b"".join(b"\\x%02x" % it for it in free + once))
        self.once = once


class Components:
    """Which vertices are connected."""

    def __init__(self) -> None:
        self.parents: dict[int, int] = {}

    def root(self, vertex: int) -> int:
        while vertex in self.parents:
            parent = self.parents[vertex]
            self.parents[vertex] = self.parents.get(parent, parent)
            vertex = self.parents[vertex]
        return vertex

    def join(self, u: int, v: int) -> bool:
        u, v = self.root(u), self.root(v)
        if u != v:
            self.parents[u] = v
        return u != v


def has_cycle(arcs: Sequence[tuple[int, int]]) -> bool:
    targets: dict[int, list[int]] = {}
    waiting: dict[int, int] = {}
    for u, v in arcs:
        targets.setdefault(u, []).append(v)
        waiting[v] = waiting.get(v, 0) + 1
    ready = [u for u in targets if u not in waiting]
    while ready:
        for v in targets.get(ready.pop(), []):
            waiting[v] -= 1
            if waiting[v] == 0:
                ready.append(v)
    return any(waiting.values())


class Reader:
    """One space between tokens, LF after each line, and numbers in their plain form."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.at = 0
        # Whether a token of this line has been read.
        self.started = False
        self.totals: dict[int, int] = {}
        # How often the last `until` block came.
        self.repetitions = 0

    def require(self, holds: bool, cause: str) -> None:
        if not holds:
            raise Invalid(self.at, cause)

    def expected(self, what: str) -> Invalid:
        rest = self.data[self.at:self.at + 20]
        found = repr(rest)[1:] if rest else "the end of the input"
        return Invalid(self.at, f"expected {what}, found {found}")

    def peek(self, ahead: int = 0) -> int:
        """A byte, or -1 past the end."""
        return self.data[self.at + ahead] if self.at + ahead < len(self.data) else -1

    def start_token(self, what: str) -> None:
        if self.started:
            if self.peek() != SPACE:
                raise self.expected(f"a space and {what}")
            self.at += 1
        self.started = True

    def end_line(self) -> None:
        if self.peek() != LINE_END:
            raise self.expected("the end of the line")
        self.at += 1
        self.started = False

    def count(self, count: int) -> int:
        return self.within("a count", count, 0, MAX_COUNT)

    def within(self, what: str, value: int, low: int, high: int, decimals: int = 0) -> int:
        if not low <= value <= high:
            unit = f"e-{decimals}" if decimals else ""
            raise Invalid(self.at, f"{what} is {value}{unit}, outside {low}{unit}..{high}{unit}")
        return value

    def number(self, what: str, low: int, high: int, decimals: int = 0) -> int:
        """A real, and its bounds, are times ten to the power `decimals`."""
        self.start_token(what)
        found = NUMBER.match(self.data, self.at)
        if found is None:
            raise self.expected(what)
        sign, whole, fraction = found.groups(b"")
        value = int(sign + whole + fraction.ljust(decimals, b"0"))
        if len(fraction) > decimals or (sign and value == 0):
            raise self.expected(what)
        self.within(what, value, low, high, decimals)
        self.at = found.end()
        return value

    def numbers(
        self, count: int, what: str, low: int, high: int, decimals: int = 0, rules: str = ""
    ) -> Iterator[int]:
        distinct, is_sorted = "distinct" in rules, "sorted" in rules
        seen, previous = set(), low
        for _ in range(self.count(count)):
            value = self.number(what, low, high, decimals)
            if is_sorted:
                self.require(previous <= value, "the list must be sorted")
                previous = value
            if distinct:
                self.require(value not in seen, "the numbers must be distinct")
                seen.add(value)
            yield value

    def add(self, index: int, term: int, limit: int, cause: str) -> None:
        self.totals[index] = self.totals.get(index, 0) + term
        self.require(self.totals[index] <= limit, cause)

    def words(self, count: int, words: Sequence[bytes]) -> None:
        for _ in range(self.count(count)):
            self.start_token("a word")
            for word in words:
                if self.data.startswith(word, self.at) and self.peek(len(word)) <= SPACE:
                    self.at += len(word)
                    break
            else:
                raise self.expected(" or ".join(repr(word)[1:] for word in words))

    def parents(self, vertices: int, first: int) -> None:
        for earlier in range(self.count(vertices - 1)):
            self.number("a parent", first, first + earlier)

    def letters(self, letters: Letters) -> bytes:
        found = letters.run.match(self.data, self.at)
        text = found.group() if found else b""
        self.at += len(text)
        if self.peek() > SPACE:
            raise self.expected("a letter of the alphabet")
        return text

    def each_once(self, letters: Letters, text: bytes) -> None:
        for letter in letters.once:
            self.require(text.count(letter) == 1, f"there must be exactly one {chr(letter)!r}")

    def string(self, what: str, low: int, high: int, letters: Letters) -> int:
        text = b""
        # An empty word at the end of its line has no space before it.
        if self.peek() != LINE_END:
            self.start_token("a word")
            text = self.letters(letters)
            if not text:
                raise self.expected("a word")
        self.each_once(letters, text)
        return self.within(what, len(text), low, high)

    def grid(self, rows: int, columns: int, letters: Letters) -> None:
        start = self.at
        self.count(columns)
        for _ in range(self.count(rows)):
            self.within("the row's length", len(self.letters(letters)), columns, columns)
            self.end_line()
        self.each_once(letters, self.data[start:self.at])

    def edges(self, vertices: int, count: int, first: int, rules: str) -> Iterator[None]:
        """Yields where an edge's weights are due."""
        last = first + self.count(vertices) - 1
        directed, acyclic, connected = (it in rules for it in ("directed", "acyclic", "connected"))
        loops, multi, ordered = (it in rules for it in ("loops", "multi", "ordered"))
        is_forest = acyclic and not directed
        components, seen, arcs = Components(), set(), []
        for _ in range(self.count(count)):
            u, v = self.number("a vertex", first, last), self.number("a vertex", first, last)
            joins = (connected or is_forest) and components.join(u, v)
            self.require(loops or u != v, "the edge is a loop")
            self.require(not ordered or u <= v, "the edge has its greater vertex first")
            if is_forest:
                self.require(joins, "the edge closes a cycle")
            elif not multi:
                key = u * MAX_COUNT + v if directed or u < v else v * MAX_COUNT + u
                self.require(key not in seen, "the edge repeats an earlier one")
                seen.add(key)
            if acyclic and directed:
                arcs.append((u, v))
            yield None
            self.end_line()
        is_whole = len(components.parents) >= vertices - 1
        self.require(is_whole or not connected, "the graph is not connected")
        self.require(not has_cycle(arcs), "the graph has a cycle")

    def repeat(self, count: int) -> Iterator[None]:
        for _ in range(self.count(count)):
            start = self.at
            yield None
            # A round that reads nothing learns nothing, so all the others would be the same.
            if self.at == start:
                return

    def until(self, terminator: bytes) -> Iterator[None]:
        """An empty terminator is the end of the input."""
        rounds = 0
        while not (self.data.startswith(terminator, self.at) if terminator else self.peek() < 0):
            if self.peek() < 0:
                raise self.expected("the line " + repr(terminator)[1:])
            yield None
            rounds += 1
        self.at += len(terminator)
        self.repetitions = rounds

    def distinct(self, seen: set[tuple[int, ...]], values: tuple[int, ...]) -> None:
        if values in seen:
            raise Invalid(self.at - 1, "the line repeats an earlier one")
        seen.add(values)

    def either(self, count: int, failures: list[Invalid]) -> Iterator[int]:
        """Each choice in turn, from the same place. If all fail, blames the furthest."""
        start, totals = self.at, self.totals
        for choice in range(count):
            self.at, self.started, self.totals = start, False, dict(totals)
            yield choice
        raise max(failures, key=lambda failure: failure.offset)


def complaint(rules: Callable[[Reader], None], data: bytes) -> str | None:
    reader = Reader(data)
    try:
        rules(reader)
        if reader.peek() >= 0:
            raise reader.expected("the end of the input")
    except Invalid as invalid:
        return f"line {data.count(LINE_END, 0, invalid.offset) + 1}: {invalid}"
    return None


def main(rules: Callable[[Reader], None], groups: dict[str, Callable[[Reader], None]]) -> None:
    named = [groups[name] for flag, name in zip(sys.argv, sys.argv[1:]) if flag == "--bounds"]
    data = sys.stdin.buffer.read()
    for each in named or [rules]:
        cause = complaint(each, data)
        if cause is not None:
            print(cause, file=sys.stderr)
            sys.exit(43)
    sys.exit(42)
