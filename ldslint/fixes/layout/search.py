"""Ranks the layouts of one array, and offers those that can be written into the source."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from math import ceil, gcd
from typing import NamedTuple

from ldslint.analysis.results import FileAnalysis, KernelAnalysis
from ldslint.costs.pitches import padded_pitch, pitches_of
from ldslint.costs.sites import SiteCost
from ldslint.engine.trace import Region, Site, Trace
from ldslint.fixes.candidate import Candidate
from ldslint.fixes.layout import wording
from ldslint.fixes.layout.layouts import (
    PIECE,
    ArrayShape,
    Layout,
    Padding,
    StructPadding,
    Swizzle,
    interleavings,
    layouts_of,
)
from ldslint.fixes.layout.neighbours import KEPT_ALIGNMENT, has_one_size, has_only_plain_neighbours
from ldslint.fixes.layout.paths import Tile, Use
from ldslint.fixes.layout.rewriter import ways_to_write
from ldslint.fixes.layout.scope import Scope, scope_of
from ldslint.fixes.layout.structs import padded_struct
from ldslint.fixes.layout.subject import Rewrite, Subject
from ldslint.fixes.layout.workload import Cost
from ldslint.fixes.remedy import is_size_guessed
from ldslint.hardware.description import WORD, Target
from ldslint.hardware.occupancy import occupancy
from ldslint.ir.types import Struct, element_of
from ldslint.languages.cfamily.edits.refusal import Refusal

# Costs come from a sample, so those that are this close count as equal.
_TIE = 1.02
# An edit must save this share of the array's wasted cycles to be worth reading.
_LEAST_SAVING = 0.25
# Below this share of all its cycles, arithmetic in every index may cost more than it saves.
_SURE_SAVING = 0.1


class _Option(NamedTuple):
    layout: Layout
    cost: Cost


def layout_candidates(
    analysis: FileAnalysis, kernel: KernelAnalysis, region: Region, target: Target
) -> Iterator[Candidate]:
    """Best first. Where no layout can be written, the one candidate is advice."""
    scope = scope_of(analysis, kernel, region, target) if kernel.trace else None
    if scope is None:
        return iter(())
    if any(cost.least == 1 and pitches_of(cost) for cost in scope.costs):
        return iter(())  # the host chooses the layout, and the rule says how
    return _Search(scope).candidates()


class _Search:
    def __init__(self, scope: Scope) -> None:
        self._scope, self._shape, self._names = scope, scope.shape, scope.names
        self._bench, self._region = scope.roots[0].bench, scope.roots[0].region
        self._target, self._workload = scope.costs[0].target, scope.workload()
        self._sliced = [cost for cost in scope.costs if cost.usual > 1]
        sites = scope.sites(own=True)
        self._widest = max(max(site.width, (site.vector or site.type).size) for site in sites)
        self._others_align = max(map(_undeclared_alignment, scope.sites(own=False)), default=1)
        self._align = max(site.alignment[0] for site in sites)
        self._now = self._workload.cost()
        self._refusals: dict[Layout, Refusal] = {}

    def candidates(self) -> Iterator[Candidate]:
        options = self._options()
        # Where a layout fails its trial, a weaker one of its kind would only fail again.
        kinds: set[tuple[type, bool, bool]] = set()
        pending = options
        while pending:
            tied = [each for each in pending if each.cost.cycles <= _TIE * pending[0].cost.cycles]
            pending = pending[len(tied) :]
            written = [(each, rewrite) for each in tied for rewrite in self._rewrites(each.layout)]
            for option, rewrite in sorted(written, key=_effort):
                layout = option.layout
                is_rotation = isinstance(layout, Swizzle) and not layout.keys
                kind = type(layout), is_rotation, rewrite.is_by_rows
                if kind not in kinds:
                    kinds.add(kind)
                    yield self._candidate(option, rewrite)
        if not kinds:
            yield from self._advice(options)

    @cached_property
    def _subject(self) -> Subject | Refusal:
        try:
            return self._scope.subject()
        except Refusal as refusal:
            return refusal

    def _options(self) -> list[_Option]:
        subject, now = self._subject, self._now
        pitches = subject.pitches if isinstance(subject, Subject) else set()
        banks = self._target.banking("load", WORD).banks
        layouts = layouts_of(self._shape, pitches, WORD * banks)
        if self._sliced:
            layouts += interleavings(self._shape, {*pitches, *map(self._slice_of, self._sliced)})
        options = self._costed(layouts)
        swizzles = (o.cost for o in options if isinstance(o.layout, Swizzle))
        if self._widest >= PIECE >= self._shape.element.size and all(c.wasted for c in swizzles):
            options += self._costed(self._solved(pitches, banks))
        most = now.cycles - _LEAST_SAVING * now.wasted
        better = [o for o in options if o.cost.cycles <= most and o.cost.cycles < now.cycles]
        return sorted(better, key=lambda option: option.cost.cycles)

    def _costed(self, layouts: Iterable[Layout]) -> list[_Option]:
        aligned = filter(self._keeps_alignment, layouts)
        return [_Option(layout, self._workload.cost(layout)) for layout in aligned]

    def _solved(self, pitches: set[int], banks: int) -> Iterator[Layout]:
        from ldslint.fixes.layout.solving import solved_swizzle

        shape, phases = self._shape, self._workload.phases()
        widths = (
            {*pitches, WORD * banks // shape.element.size} if shape.is_flat else shape.counts[-1:]
        )
        return filter(None, (solved_swizzle(shape, each, banks, phases) for each in sorted(widths)))

    def _slice_of(self, cost: SiteCost) -> int:
        """The elements from one work-item's slice to the next."""
        assert cost.worst
        by_ids = (factor for term, factor in cost.worst.instruction.base if not term.kinds)
        return gcd(*by_ids) // self._shape.element.size

    def _rewrites(self, layout: Layout) -> Iterator[Rewrite]:
        for way in self._ways(layout):
            try:
                rewrite = way()
                added = {
                    t: self._scope.added_to(t, rewrite.added_bytes) for t in self._scope.traces
                }
                if isinstance(layout, StructPadding):  # which counts every array of the struct
                    added = {self._bench.trace: rewrite.added_bytes}
                rewrite = rewrite._replace(added_bytes=added[self._bench.trace])
                if not all(self._keeps_occupancy(size, trace) for trace, size in added.items()):
                    raise Refusal("fewer groups would fit a compute unit")
                if self._may_push_at_another_size(layout):
                    doubts = rewrite.doubt, "at another size, it may misalign other arrays"
                    rewrite = rewrite._replace(doubt="; ".join(filter(None, doubts)))
            except Refusal as refusal:
                self._refusals[layout] = refusal
            else:
                yield rewrite

    def _ways(self, layout: Layout) -> list[Callable[[], Rewrite]]:
        if isinstance(layout, StructPadding):
            return [lambda: self._pad_struct(layout)]
        if isinstance(self._subject, Refusal):
            self._refusals[layout] = self._subject
            return []
        return list(ways_to_write(self._subject, layout))

    def _pad_struct(self, layout: StructPadding) -> Rewrite:
        struct = self._shape.element
        assert isinstance(struct, Struct)
        changes = padded_struct(self._bench.program, struct, layout.extra)
        alike = sum(
            size
            for each, size in self._bench.trace.known_sizes.items()
            if element_of(each.type) is struct
        )
        return Rewrite(changes, alike // struct.size * layout.extra)

    def _keeps_occupancy(self, added: int, trace: Trace) -> bool:
        used, items = trace.known_bytes, trace.launch.items
        for target in self._scope.kernels[0].targets if added else ():
            old, new = (occupancy(target, items, size) for size in (used, used + added))
            if used + added > target.max_group_bytes or (old and new and new.groups < old.groups):
                return False
        return True

    def _candidate(self, option: _Option, rewrite: Rewrite) -> Candidate:
        layout, degree = option.layout, option.cost.degree
        action = wording.action(self._names, layout, is_by_rows=rewrite.is_by_rows)
        help_text = wording.effect(action, option.cost, rewrite.added_bytes)
        help_text += self._price(option.cost)
        if not self._shape.is_flat and (usual := self._usual_padding_leaves()) > degree:
            pitch = self._shape.counts[-1] + 1
            help_text = f"a row pitch of {pitch} would leave {usual}-way; {help_text}"
        adds_arithmetic = isinstance(layout, Swizzle) or not rewrite.is_by_rows
        is_doubtful = adds_arithmetic and option.cost.cycles > (1 - _SURE_SAVING) * self._now.cycles
        if is_doubtful:
            help_text += "; time it, since it saves little and lengthens every index"
        if rewrite.doubt:
            help_text += f"; {rewrite.doubt}"
        rests_on_guess = any(
            is_size_guessed(kernel) or kernel.holes for kernel in self._scope.kernels
        )
        is_unsafe = bool(rewrite.doubt) or is_doubtful or rests_on_guess
        if self._sliced:
            degree = max(degree, ceil(option.cost.data_degree))
        return Candidate(action, tuple(rewrite.changes), help_text, degree, is_unsafe)

    def _price(self, cost: Cost) -> str:
        if cost.growing_cycles <= _TIE * self._now.growing_cycles:
            return ""
        return "; it slows a loop that grows with an argument, and pays only while that is short"

    def _usual_padding_leaves(self) -> int:
        """0 if that padding would misalign an access."""
        usual = Padding(self._shape, self._shape.counts[-1], 1, self._shape.last_level)
        return self._workload.cost(usual).degree if self._keeps_alignment(usual) else 0

    def _keeps_alignment(self, layout: Layout) -> bool:
        """Of its own accesses, and of the arrays that a compiler may place behind it."""
        if layout.granule % max([self._align, *(use.align for use in self._written_uses)]):
            return False
        sizes = (ArrayShape.of(root.region).size for root in self._scope.roots[1:])
        growths = [layout.added_bytes, *(layout.added_bytes * n // self._shape.size for n in sizes)]
        growth = gcd(*growths)
        if growth % self._others_align:
            return False
        return growth % KEPT_ALIGNMENT == 0 or not self._may_push

    @property
    def _written_uses(self) -> list[Use]:
        """They include those that no run reaches."""
        return self._subject.uses.all if isinstance(self._subject, Subject) else []

    @cached_property
    def _may_push(self) -> bool:
        """Whether another object may owe its alignment to this one's size."""
        roots = self._scope.roots
        steps = (step for use in self._written_uses for step in use.steps)
        if len(roots) > 1 and any(isinstance(step.expr, Tile) for step in steps):
            return True
        own = {root.region for root in roots}
        return not all(has_only_plain_neighbours(root, own) for root in roots)

    def _may_push_at_another_size(self, layout: Layout) -> bool:
        if not layout.added_bytes or layout.granule % KEPT_ALIGNMENT == 0 or not self._may_push:
            return False
        is_in_struct = isinstance(layout, StructPadding) or self._scope.member is not None
        return is_in_struct or not all(map(has_one_size, self._scope.roots))

    def _keeps_vectors(self, layout: Layout) -> bool:
        """Whether neighbours that the source moves as one vector stay neighbours."""
        if isinstance(layout, StructPadding) or self._widest <= self._shape.element.size:
            return True
        is_whole_rows = isinstance(layout, Padding) and not layout.is_within_rows
        return is_whole_rows or layout.granule % self._widest == 0

    def _advice(self, options: list[_Option]) -> Iterator[Candidate]:
        # A skew suits only some values of a pitch that the host chooses.
        if padded := padded_pitch(max(self._scope.costs, key=lambda cost: cost.least)):
            action, text = wording.pitch_advice(self._names, padded)
            yield Candidate(action, help=text, degree=padded.degree)
            return
        options = [each for each in options if self._keeps_vectors(each.layout)]
        if self._region.size:
            options = [
                o for o in options if self._keeps_occupancy(o.layout.added_bytes, self._bench.trace)
            ]
        if not options:
            yield Candidate("", help=wording.no_layout(self._names))
            return
        # Advice is followed by hand, where a padding is easier to get right than a swizzle.
        tied = [each for each in options if each.cost.cycles <= _TIE * options[0].cost.cycles]
        layout, cost = min(tied, key=lambda o: (not o.layout.added_bytes, o.layout.added_bytes))
        is_by_rows = isinstance(layout, StructPadding) or not layout.is_within_rows
        action = wording.action(self._names, layout, is_by_rows=is_by_rows)
        text = wording.advice(action, cost, self._region, layout, self._refusals[layout])
        yield Candidate(action, help=text + self._price(cost), degree=cost.degree)


def _undeclared_alignment(site: Site) -> int:
    """What it needs of its array's start, if the declaration does not see to that."""
    region, needed = site.region, site.alignment[0]
    is_kept = region.is_argument or (region.variable.align or region.type.align) >= needed
    return 1 if is_kept else needed


def _effort(written: tuple[_Option, Rewrite]) -> tuple[bool, int, int, int]:
    option, rewrite = written
    size = sum(len(text) for _, text in rewrite.changes)
    return bool(rewrite.doubt), option.cost.degree, size, rewrite.added_bytes
