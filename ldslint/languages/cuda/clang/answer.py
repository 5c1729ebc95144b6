"""Answers a request: picks the instances of each kernel that are checked, and copies them.

A host may launch hundreds of instances, and clang would make them all. Where that may be so, the
host is first read with empty kernels, and then the chosen instances are read without the host.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from ldslint.base import limits
from ldslint.languages.cuda import tree
from ldslint.languages.cuda.clang.library import Clang
from ldslint.languages.cuda.clang.reading import Found, Reading, Uses
from ldslint.languages.cuda.unit import Entry, Launch, Request, Unit

_MOST_LAUNCHES = 3

_Item = TypeVar("_Item")


def unit_for(clang: Clang, request: Request) -> Unit:
    if _may_have_many_instances(request) and (unit := _in_two_steps(clang, request)):
        return unit
    with Reading(clang, request).settled() as found:
        return _unit(request, found)


def _may_have_many_instances(request: Request) -> bool:
    pieces = request.pieces
    templates = [pieces[number] for number in request.kernels if pieces[number].is_generic]
    if templates and any(pieces[number].is_generic for number in request.leading):
        return True
    mentions = Counter(map(str.strip, request.tokens) if templates else ())
    names = (request.tokens[piece.name_at or 0].strip() for piece in templates)
    return any(mentions[name] > limits.INSTANCES for name in names)


def _in_two_steps(clang: Clang, request: Request) -> Unit | None:
    """None if an instance cannot be named outside the host's code, as one for a local type."""
    with Reading(clang, request, "host").settled() as host:
        chosen = {number: _sample(request, number, host.uses[number]) for number in request.kernels}
    names = {
        number: [kernel.instance for kernel in kernels if kernel.instance]
        for number, kernels in chosen.items()
    }
    with Reading(clang, replace(request, kernels=names), "device").settled() as found:
        for number, kernels in chosen.items():
            made, launched = {each.identity: each for each in found.uses[number]}, host.uses[number]
            if not all(kernel.identity and kernel.identity in made for kernel in kernels):
                return None
            if kernels:
                in_order = (kernel for kernel in launched if kernel in kernels)
                found.uses[number] = {made[each.identity]: launched[each] for each in in_order}
                found.left_out[number] = host.left_out[number] + len(launched) - len(kernels)
        return _unit(request, found)


def _unit(request: Request, found: Found) -> Unit:
    entries = [entry for number in request.kernels for entry in _entries(request, found, number)]
    return Unit(entries, found.problems, found.guesses)


def _entries(request: Request, found: Found, number: int) -> Iterator[Entry]:
    uses, guesses = found.uses[number], tuple(found.guessed.get(number, ()))
    if not uses and number in request.own:
        yield Entry(number, None, guesses=guesses)
    chosen: list[tree.Function] = []
    size = 0
    for kernel in _sample(request, number, uses):
        if size < limits.INSTANCE_NODES or len(chosen) < len(request.kernels[number]):
            reached = tree.reached_from(kernel, found.filled)
            nodes = sum(1 for function in reached for _ in tree.nodes_of(function))
            size += nodes * max(len(_merged(uses[kernel])), 1)
            chosen.append(kernel)
    left_out = len(uses) - len(chosen) + found.left_out[number]
    for kernel in chosen:
        launches: list[Launch | None] = [*_merged(uses[kernel])]
        for launch in launches or [None]:
            yield Entry(number, kernel, launch, guesses, left_out)


def _sample(request: Request, number: int, uses: Uses) -> list[tree.Function]:
    """The instances that a comment names, which are the first, and a sample of the others."""
    kernels, stated = list(uses), len(request.kernels[number])
    most = limits.INSTANCES if number in request.with_group else 1
    return [*kernels[:stated], *_spread(kernels[stated:])][: max(most, stated)]


def _spread(items: Sequence[_Item]) -> list[_Item]:
    """In an order of which each beginning is an even sample."""
    bits = len(items).bit_length()
    return [items[n] for n in sorted(range(len(items)), key=lambda n: f"{n:0{bits}b}"[::-1])]


def _merged(launches: list[Launch]) -> list[Launch]:
    """Of many, one for each size of block, with all that its launches have in common."""
    if len(launches) <= _MOST_LAUNCHES:
        return launches
    by_block: dict[object, Launch] = {}
    for new in launches:
        old = by_block.setdefault(new.block, new)
        by_block[new.block] = replace(
            old,
            grid=old.grid if old.grid == new.grid else None,
            bytes=old.bytes if old.bytes == new.bytes else None,
            arguments=tuple(each for each in old.arguments if each in new.arguments),
        )
    return list(by_block.values())
