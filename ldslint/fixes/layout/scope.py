"""What one layout covers: an array or a struct's member, its twins, and their accesses."""

from __future__ import annotations

from typing import NamedTuple

from ldslint.analysis.results import FileAnalysis, KernelAnalysis
from ldslint.base.prose import series
from ldslint.costs.shares import Shares
from ldslint.costs.sites import SiteCost, site_costs
from ldslint.engine.terms.guards import mask_lanes
from ldslint.engine.terms.valuation import Valuation
from ldslint.engine.trace import Region, Site, Trace
from ldslint.fixes.bench import Bench
from ldslint.fixes.layout.layouts import ArrayShape
from ldslint.fixes.layout.roots import Root, member_root
from ldslint.fixes.layout.structs import check_member
from ldslint.fixes.layout.subject import Subject
from ldslint.fixes.layout.twins import with_twins
from ldslint.fixes.layout.workload import Workload
from ldslint.hardware.description import Target
from ldslint.ir.types import Array, Field, Struct, is_guessed
from ldslint.languages.cfamily.edits.refusal import Refusal


class Scope(NamedTuple):
    kernels: list[KernelAnalysis]  # of all the roots
    roots: list[Root]  # the array with the conflict comes first
    member: Field | None
    shape: ArrayShape
    costs: list[SiteCost]  # in the first root's kernel

    @property
    def names(self) -> str:
        bench, suffix = self.roots[0].bench, f".{self.member.name}" if self.member else ""
        in_order = sorted(
            self.roots, key=lambda root: (root.bench is not bench, root.region.number)
        )
        return series([*dict.fromkeys(f"`{r.region.name}{suffix}`" for r in in_order)], "and")

    @property
    def traces(self) -> list[Trace]:
        return list(dict.fromkeys(root.bench.trace for root in self.roots))

    def sites(self, *, own: bool) -> list[Site]:
        """Those of its arrays, or of the kernels' other arrays."""
        regions = {root.region for root in self.roots}
        return [s for trace in self.traces for s in trace.sites if (s.region in regions) == own]

    def workload(self) -> Workload:
        shares = Shares(site_costs(self.traces[0], self.costs[0].target))
        size = max(self.shape.size, *(cost.site.region.size or 0 for cost in self.costs))
        return Workload(self.costs, size, shares, self.member.offset if self.member else 0)

    def subject(self) -> Subject:
        """Raises `Refusal`."""
        bench, region = self.roots[0].bench, self.roots[0].region
        unclear = [gap for trace in self.traces for gap in trace.gaps if gap.hides_effects]
        for gap in filter(None, (*(kernel.skipped for kernel in self.kernels), *unclear)):
            raise Refusal("part of the kernel was not understood", gap.span)
        if is_guessed(self.shape.element) and region.is_argument:
            raise Refusal("its type is unknown")
        if self.member is None:
            return Subject(self.roots, self.shape)
        check_member(root := member_root(bench, region, self.member))
        return Subject([root], self.shape)

    def added_to(self, trace: Trace, added: int) -> int:
        """If the first array grows by so many bytes, each of its twins does in proportion."""
        sizes = (root.region.size or 1 for root in self.roots if root.bench.trace is trace)
        return added * sum(sizes) // (self.roots[0].region.size or 1)


def scope_of(
    analysis: FileAnalysis, kernel: KernelAnalysis, region: Region, target: Target
) -> Scope | None:
    """None if the region is no array, and holds none."""
    root = Root.of(Bench(kernel), region)
    everything = site_costs(root.bench.trace, target)
    member = _costliest_member(region, everything)
    shape = ArrayShape.of_type(member.type) if member else ArrayShape.of(region)
    if not (shape.counts and shape.size):
        return None
    roots = [root] if member else with_twins(root, analysis.kernels)
    regions, traces = {each.region for each in roots}, {each.bench.trace for each in roots}
    kernels = [kernel, *(k for k in analysis.kernels if k.trace in traces and k is not kernel)]
    return Scope(kernels, roots, member, shape, [c for c in everything if c.site.region in regions])


def _costliest_member(region: Region, costs: list[SiteCost]) -> Field | None:
    """Of a variable that is one struct, the array in which most cycles are wasted."""
    if region.is_argument or not isinstance(region.type, Struct):
        return None
    arrays = [field for field in region.type.fields.values() if isinstance(field.type, Array)]
    wasted = dict.fromkeys(arrays, 0)
    for cost in (cost for cost in costs if cost.site.region is region and cost.worst):
        assert cost.worst
        access = cost.worst.instruction.access
        values = Valuation(cost.launch.items, lambda leaf: leaf.nearest(0)).value(access.address)
        assert values is not None
        byte = int(values[mask_lanes(access.guard.mask, cost.launch.items)][0])
        for field in arrays:
            if 0 <= byte - field.offset < field.type.size:
                wasted[field] += cost.totals.wasted_cycles
    return max(arrays, key=wasted.__getitem__, default=None)
