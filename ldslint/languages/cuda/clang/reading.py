"""Parses a program until nothing more can be mended, and finds the instances of its kernels.

Each round declares the undefined names that the last one met, leaves out the parts of launches
that it could not read, and in the end guesses instances for the templates that still have none.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Literal, NamedTuple

from ldslint.base import limits
from ldslint.languages.cuda import tree
from ldslint.languages.cuda.clang import declarations as kinds
from ldslint.languages.cuda.clang import instances
from ldslint.languages.cuda.clang.bodies import Bodies
from ldslint.languages.cuda.clang.callees import Callees
from ldslint.languages.cuda.clang.host import Host
from ldslint.languages.cuda.clang.library import Clang, Cursor
from ldslint.languages.cuda.clang.sites import sites_in
from ldslint.languages.cuda.clang.text import Rewrite, Text, Word
from ldslint.languages.cuda.clang.undefined import Undefined
from ldslint.languages.cuda.pieces import SHARED, Piece, Texts
from ldslint.languages.cuda.tree import Function, Problem
from ldslint.languages.cuda.unit import MOST_THREADS, Guess, Launch, Request

# The kinds of cursor that hold further declarations.
_SCOPES = (kinds.UNEXPOSED, kinds.STRUCT, kinds.CLASS, kinds.NAMESPACE, kinds.LINKAGE)
_LACKS_KEYWORD = re.compile(r"(?:missing|use) 'template' keyword")  # nvcc does without it.
_MOST_ROUNDS, _MOST_HOST_INSTANCES = 4, 2

Uses = dict[Function, list[Launch]]  # the instances of one kernel
Part = Literal["all", "host", "device"]  # of the program; the functions of the rest are emptied


class Found(NamedTuple):
    """The mappings go by the numbers of the kernels' pieces."""

    filled: Callable[[Function], Function]  # copies a body out of clang
    uses: dict[int, Uses]
    left_out: Counter[int]  # instances that were not looked at
    guessed: dict[int, list[Guess]]  # at the parameters of templates
    guesses: list[Guess]  # at undefined names
    problems: list[Problem]


class Reading:
    def __init__(self, clang: Clang, request: Request, part: Part = "all") -> None:
        self._clang, self._request, self._pieces, self._part = clang, request, request.pieces, part
        self._texts = texts = Texts([token.strip() for token in request.tokens])
        self._starts = [piece.first for piece in self._pieces]
        self._sites = [
            site
            for site in sites_in(texts, request.launchers)
            if self._pieces[self._piece_at(site.first)].name_at != site.first
        ]
        self._undefined = Undefined(texts, request.guesses)
        self._leading = {
            piece.first if piece.name_at is None else piece.name_at: piece
            for piece in map(self._pieces.__getitem__, sorted(request.leading))
        }
        self._dropped_instances = 0  # explicit ones
        self._rewrites = dict(self._fixed_rewrites()) | dict(self._emptied())
        self._guessed: dict[int, list[Guess]] = {}
        self._tail = "".join(
            instances.probe(texts, piece, f"{n}_{rank}", instances.stated_lists(texts, piece, text))
            for n, stated in request.kernels.items()
            for piece in [self._pieces[n]]
            for rank, text in enumerate(stated)
        )

    def _piece_at(self, token: int) -> int:
        return bisect_right(self._starts, token) - 1

    def _name(self, piece: Piece) -> str:
        return "" if piece.name_at is None else self._texts[piece.name_at]

    def _emptied(self) -> Iterator[tuple[int, Rewrite]]:
        """The bodies that would only cost time."""
        for number, piece in enumerate(self._pieces):
            if piece.is_kernel:
                is_needed = number in self._request.kernels and self._part != "host"
            else:
                is_host = number in self._request.leading and not piece.is_device
                is_needed = not is_host or self._part != "device"
            if piece.body and not is_needed:
                yield piece.body, Rewrite(piece.end, ["{}"])

    def _fixed_rewrites(self) -> Iterator[tuple[int, Rewrite]]:
        texts, counts = self._texts, Counter[str]()
        kernels = {self._name(self._pieces[number]) for number in self._request.kernels}
        for piece in self._leading.values():
            if instances.is_explicit_instance(texts, piece):
                counts[name := self._name(piece)] += 1
                most = limits.INSTANCES if name in kernels else _MOST_HOST_INSTANCES
                if counts[name] <= most and self._part != "device":
                    yield piece.first, instances.explicit_instance(texts, piece)
                else:
                    self._dropped_instances += 1
                    yield piece.first, Rewrite(piece.end, ())
        for at in (at for at, text in enumerate(texts.all) if text == "alignas"):
            if SHARED in texts.all[texts.statement_around(at)[0] : at]:  # nvcc takes it there.
                yield at, Rewrite(at + 1, ["_Alignas"])
        for piece in (self._pieces[number] for number in self._request.kernels):
            head = texts.all[piece.first : piece.body]
            if "__launch_bounds__" in head and piece.body:
                opens = piece.first + head.index("__launch_bounds__") + 1
                for run in texts.split(opens + 1, texts.after(opens) - 1)[:1]:
                    words: list[Word] = [f"{{ const int {MOST_THREADS} =", *range(*run), ";"]
                    yield piece.body, Rewrite(piece.body + 1, words)

    @contextmanager
    def settled(self) -> Iterator[Found]:
        """clang's tree, from which `filled` copies, lasts as long as the context."""
        request, rounds = self._request, 0
        while True:
            rewrites = self._rewrites | {site.first: site.rewrite() for site in self._sites}
            prelude = request.prelude + self._undefined.declarations
            text = Text(prelude, request.tokens, rewrites, self._tail)
            with self._clang.parsed(text.code, request.arguments) as unit:
                errors = list(self._clang.errors(unit))
                problems = [
                    Problem(text.token_at(at), m, k == "Parse Issue") for at, m, k in errors
                ]
                rounds += 1
                if rounds < _MOST_ROUNDS and self._mend_device(problems):
                    continue
                bodies = Bodies(self._clang, text, [error[:2] for error in errors])
                host = self._followed(bodies, self._clang.getTranslationUnitCursor(unit))
                uses = self._by_piece(host)
                may_mend = rounds < _MOST_ROUNDS and self._part != "device"
                if may_mend and self._mend_host(host, problems, uses):
                    continue
                if self._part == "host" or not self._guess_instances(uses):
                    unseen = (self._dropped_instances + host.passed_over) * (self._part != "device")
                    generic = (n for n in request.kernels if self._pieces[n].is_generic)
                    left_out = Counter(dict.fromkeys(generic, unseen))
                    guesses = list(self._undefined.guesses.values())
                    filled = Callees(bodies, self._texts).filled
                    yield Found(filled, uses, left_out, self._guessed, guesses, problems)
                    return

    def _mend_device(self, problems: list[Problem]) -> bool:
        """Whether another round may read more of the device's code."""
        needed = [each for each in problems if self._piece_at(each.at) in self._request.device]
        places = {each.at for each in needed if _LACKS_KEYWORD.match(each.message)}
        places -= self._rewrites.keys()
        self._rewrites |= {at: Rewrite(at + 1, ["template", at]) for at in places}
        return self._undefined.learn(needed) or bool(places)

    def _declared(self, bodies: Bodies, scope: Cursor) -> Iterator[tuple[int, Cursor]]:
        for cursor in self._clang.children(scope):
            at = bodies.declarations.place(cursor)
            if cursor.kind in _SCOPES and (at != tree.IN_PRELUDE or cursor.kind == kinds.NAMESPACE):
                if at != tree.IN_PRELUDE or self._clang.name(cursor) in self._namespaces:
                    yield from self._declared(bodies, cursor)
            elif cursor.kind == kinds.VARIABLE or (at >= 0 and cursor.kind in kinds.FUNCTIONS):
                yield at, cursor

    @property
    def _namespaces(self) -> set[str]:
        return {name for n in self._request.kernels for name in self._pieces[n].namespaces}

    def _followed(self, bodies: Bodies, top: Cursor) -> Host:
        host = Host(bodies, self._texts, self._sites, self._leading)
        leading, roots = set(self._leading.values()), []
        for at, cursor in self._declared(bodies, top):
            piece = self._pieces[self._piece_at(at)] if at >= 0 else None
            if cursor.kind == kinds.VARIABLE:
                if piece in leading or self._clang.name(cursor).startswith(instances.PROBE):
                    initial = bodies.declarations.variable(cursor).initial
                    if initial:
                        host.value(initial)
            elif piece and piece.body and piece.is_kernel:
                host.uses.setdefault(bodies.declarations.function(cursor), [])
            elif piece and piece.body and piece in leading:
                roots.append(bodies.declarations.function(cursor))
        # Callers come after what they call, and pass it the constants that they know.
        for root in [root for root in roots if root.name == "main"] + roots[::-1]:
            if root not in host.called:
                host.call(root)
        while uncalled := [each for each in host.named if each not in host.called]:
            for root in uncalled:
                host.call(root)
        launched = {kernel.at for kernel, launches in host.uses.items() if launches}
        if any(self._pieces[n].name_at not in launched for n in self._request.own):
            # Constants may have steered the host past these.
            again = Host(bodies, self._texts, self._sites, self._leading)
            for root in sorted(host.called, key=lambda each: -each.at):
                if root.at in self._leading:
                    again.call(root)
            host.uses |= {k: found for k, found in again.uses.items() if k.at not in launched}
            host.resolved |= again.resolved
            host.untyped |= again.untyped
        return host

    def _by_piece(self, host: Host) -> dict[int, Uses]:
        uses: dict[int, Uses] = defaultdict(dict)
        for kernel, launches in host.uses.items():
            uses[self._piece_at(kernel.at)][kernel] = launches
        return uses

    def _mend_host(self, host: Host, problems: list[Problem], uses: dict[int, Uses]) -> bool:
        """Whether another round may find a launch for a kernel that has none."""
        wanted = self._request.own & self._request.with_group
        if all(any(uses[number].values()) for number in wanted):
            return False
        places = sorted({*(problem.at for problem in problems), *host.untyped})
        is_worth = False
        for site in self._sites:
            inside = [at for at in places if site.first <= at < site.end]
            is_worth |= site.give_up(inside, is_resolved=site in host.resolved)
        if all(site in host.resolved for site in self._sites):
            return is_worth
        # One error ends the instantiation of a whole function, and so loses its launches.
        leading = set(self._leading.values())
        for at in (problem.at for problem in problems if problem.at >= 0):
            piece, (start, end) = self._pieces[self._piece_at(at)], self._texts.statement_around(at)
            if piece in leading and piece.is_generic and piece.body and piece.body < start:
                is_plain = self._texts[end] == ";" and self._texts[start] != "for"
                has_site = any(start < site.end and site.first <= end for site in self._sites)
                if is_plain and not has_site and start not in self._rewrites:
                    self._rewrites[start], is_worth = Rewrite(end, ()), True
        return is_worth

    def _guess_instances(self, uses: dict[int, Uses]) -> bool:
        lacking = [n for n in self._request.own if not uses[n] and n not in self._guessed]
        before = self._tail
        for number in sorted(lacking):
            piece = self._pieces[number]
            if piece.is_generic:
                lists, guesses = instances.guessed_lists(self._texts, piece, self._request.guesses)
                self._guessed[number] = guesses
                self._tail += instances.probe(self._texts, piece, str(number), lists)
        return self._tail != before
