"""What the process beside libclang is asked, and what it answers."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ldslint.languages.cuda.pieces import Piece
from ldslint.languages.cuda.tree import Function, Problem

Triple = tuple[int, int, int]
MOST_THREADS = "__most_threads"  # a constant put at the start of a kernel with `__launch_bounds__`


class Launcher(NamedTuple):
    """A function that launches the kernel in its first argument, by the numbers of the others."""

    grid: int
    block: int
    bytes: int
    arguments: int | None = None  # where the kernel's own start


@dataclass(frozen=True)
class Request:
    arguments: Sequence[str]  # for clang
    prelude: str
    launchers: Mapping[str, Launcher]
    tokens: Sequence[str]  # each with a blank after it, unless it has to touch the next
    pieces: Sequence[Piece]
    # The kernels by the numbers of their pieces, each with the instances that a comment names.
    kernels: Mapping[int, Sequence[str]]
    leading: frozenset[int]  # the host's pieces that name a kernel, or another of them
    device: frozenset[int]  # the pieces that a kernel may reach
    own: frozenset[int]  # the kernels that get a guessed instance if they have no other
    with_group: frozenset[int]  # the kernels that seem to use shared memory or a barrier
    guesses: int


@dataclass(frozen=True)
class Launch:
    """Each part is there only if it is a constant."""

    at: int = field(compare=False)
    block: Triple | None = None
    grid: Triple | None = None
    bytes: int | None = None
    arguments: tuple[tuple[str, int], ...] = ()


class Guess(NamedTuple):
    name: str
    kind: Literal["size", "value", "type", "function", "parameter"]
    at: int
    value: str | None = None


class Entry(NamedTuple):
    """One instance of a kernel, with one of its launches."""

    piece: int
    function: Function | None  # None if clang has no body for it
    launch: Launch | None = None
    guesses: tuple[Guess, ...] = ()  # at its template's parameters
    left_out: int = 0  # further instances of its kernel, past the limit


class Unit(NamedTuple):
    entries: Sequence[Entry] = ()
    problems: Sequence[Problem] = ()
    guesses: Sequence[Guess] = ()  # at undefined names
