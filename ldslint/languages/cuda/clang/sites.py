"""Finds launches among the tokens, and rewrites them so that their parts fail separately.

Host code names much that is not there, and one unknown argument would lose a whole launch. So each
becomes a row of declarations. A part in which clang finds an error is left out of the next round.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

from ldslint.languages.cuda.clang.text import Rewrite, Word
from ldslint.languages.cuda.pieces import Run, Texts, is_word
from ldslint.languages.cuda.unit import Launcher

GRID, BLOCK, BYTES, KERNEL = "__grid", "__block", "__bytes", "__kernel"
_TYPES = {GRID: "dim3", BLOCK: "dim3", BYTES: "size_t"}


@dataclass(eq=False)
class Site:
    first: int
    end: int
    callee: Run
    parts: dict[str, Run]
    arguments: list[Run]
    # How the kernel is named: by a call, which deduces its template's arguments, or by itself.
    form: Literal["call", "name", "nothing"] = "call"
    result: str = "(void)0"  # A function of the runtime gives a status, which hosts check.
    unreadable: set[Run] = field(default_factory=set)

    def rewrite(self) -> Rewrite:
        words: list[Word] = ["({"]
        for name, run in self.parts.items():
            if run not in self.unreadable:
                words += [f"{_TYPES[name]} {name} =", *range(*run), ";"]
        if self.form == "name":
            words += [f"auto {KERNEL} =", *range(*self.callee), ";"]
        elif self.form == "call":
            words += [*range(*self.callee), "<<<1, 1>>>("]
            for number, run in enumerate(self.arguments):
                words += [","] * bool(number)
                words += ["__anything()"] if run in self.unreadable else range(*run)
            words.append(");")
        # clang drops the whole of `({ })` if its last statement has an error.
        return Rewrite(self.end, [*words, f"{self.result}; }})"])

    def give_up(self, places: list[int], *, is_resolved: bool) -> bool:
        """Leaves out the parts that have errors at these places. False if nothing is to gain."""
        runs = (*self.parts.values(), *self.arguments)
        faulty = {run for run in runs if any(run[0] <= at < run[1] for at in places)}
        faulty -= self.unreadable
        self.unreadable |= faulty
        if is_resolved or self.form == "nothing":
            return False
        if not faulty and places:
            self.form = "name" if self.form == "call" else "nothing"
        return bool(places)


def sites_in(texts: Texts, launchers: Mapping[str, Launcher]) -> Iterator[Site]:
    for at, text in enumerate(texts.all):
        if text in ("<<", "<") and texts[at - 1] != "operator":
            if inside := _after(texts, at, "<<<"):
                yield from _with_chevrons(texts, at, inside)
        elif text in launchers and texts[at + 1] == "(" and at + 1 in texts.partner:
            yield from _with_function(texts, at, launchers[text])


def _after(texts: Texts, at: int, spelling: str) -> int | None:
    """The end of the tokens that spell this here. nvcc also takes `< < <`."""
    ends = range(at + 1, at + len(spelling) + 1)
    return next((end for end in ends if "".join(texts.all[at:end]) == spelling), None)


def _with_chevrons(texts: Texts, at: int, inside: int) -> Iterator[Site]:
    close = inside
    while not (arguments := _after(texts, close, ">>>(")):
        if texts[close] in (";", "}", ""):
            return
        close = texts.after(close)
    parts = dict(zip((GRID, BLOCK, BYTES), texts.split(inside, close), strict=False))
    first, end = _start_of_callee(texts, at), texts.after(arguments - 1)
    yield Site(first, end, (first, at), parts, texts.split(arguments, end - 1))


def _start_of_callee(texts: Texts, at: int) -> int:
    while True:
        if texts[at - 1] in (")", "]"):
            at = texts.partner.get(at - 1, at - 1)
            if texts[at] == "(":
                return at
        if texts[at - 1] in (">", ">>"):
            at = texts.before_angles(at - 1)
        at -= is_word(texts[at - 1]) and texts[at - 1] not in ("else", "return")
        at -= texts[at - 1] == "template"
        if texts.all[at - 2 : at] == [":", ":"]:
            at -= 2
        elif texts[at - 1] in (".", "->"):
            at -= 1
        else:
            return at
        if not is_word(texts[at - 1]) and texts[at - 1] not in (">", ">>", "]"):
            return at


def _with_function(texts: Texts, at: int, launcher: Launcher) -> Iterator[Site]:
    end = texts.after(at + 1)
    runs = texts.split(at + 2, end - 1)
    if len(runs) > launcher.block and not (is_word(texts[at - 1]) and texts[at - 1].endswith("_t")):
        numbers = {GRID: launcher.grid, BLOCK: launcher.block, BYTES: launcher.bytes}
        parts = {name: runs[number] for name, number in numbers.items() if number < len(runs)}
        if launcher.arguments is None:
            yield Site(at, end, runs[0], parts, [], "name", "cudaSuccess")
        else:
            yield Site(at, end, runs[0], parts, runs[launcher.arguments :])
