"""Occupancy, as text and as JSON."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ldslint.app.output.table import table_lines
from ldslint.base.frozen import frozen
from ldslint.base.prose import plural
from ldslint.costs.wording import idle_hardware
from ldslint.hardware.description import Target
from ldslint.hardware.occupancy import (
    Occupancy,
    allocated_bytes,
    occupancy,
    resident_groups,
    waves_in,
)

if TYPE_CHECKING:
    from ldslint.analysis.results import KernelAnalysis

_RESOURCES = {
    "lds": "local memory",
    "waves": "wave slots",
    "groups": "group slots",
    "registers": "registers",
    "group-size": "the largest group size",
}


@frozen
class Demand:
    """What one work-group asks of a target."""

    target: Target
    items: int
    lds_bytes: int
    registers: int | None
    compute_units: int | None
    unsized: tuple[str, ...] = ()  # local arguments that are not in `lds_bytes`

    @classmethod
    def of(cls, kernel: KernelAnalysis, target: Target) -> Demand | None:
        """None if the kernel could not be run."""
        trace, settings = kernel.trace, kernel.settings
        if trace is None:
            return None
        unsized = tuple(region.name for region in trace.regions if region.size is None)
        stated = settings.registers, settings.compute_units
        return cls(target, kernel.launch.items, trace.known_bytes, *stated, unsized)

    @property
    def occupancy(self) -> Occupancy | None:
        return occupancy(self.target, self.items, self.lds_bytes, self.registers)

    @property
    def groups_on_device(self) -> int | None:
        return resident_groups(
            self.target, self.items, self.lds_bytes, self.compute_units, self.registers
        )


def occupancy_record(demand: Demand) -> dict[str, Any]:
    found = demand.occupancy
    return {
        "target": demand.target.name,
        "groups_per_unit": found and found.groups,
        "waves_per_unit": found and found.waves,
        "max_waves_per_unit": found and found.max_waves,
        "limited_by": found and found.limited_by,
        "limits": found.limits if found else {},
        "allocated_bytes": allocated_bytes(demand.target, demand.lds_bytes),
        "bytes_to_shed": found and found.bytes_to_shed,
        "peak_share": found and round(found.peak_share, 4),
        "resident_groups": demand.groups_on_device,
        "unsized_arguments": list(demand.unsized),
    }


def occupancy_lines(demand: Demand) -> list[str]:
    target, found = demand.target, demand.occupancy
    rows = [("local memory", _memory(demand))]
    if demand.unsized:
        names = ", ".join(f"`{name}`" for name in demand.unsized)
        rows.append(("", f"without {names}, so the rest is at best; see --local-arg"))
    if found is None:
        reason = (
            "it has no real local memory" if target.is_emulated else "its capacity is not known"
        )
        return table_lines([*rows, ("resident", f"unknown for {target.name}: {reason}")])

    groups = plural(found.groups, "group")
    waves = plural(waves_in(target, demand.items), "wave")
    others = [f"{_RESOURCES[k]} {n}" for k, n in found.limits.items() if k != found.limited_by]
    rows += [
        (
            "resident",
            f"{groups} of {waves} on a {target.unit}: {found.waves} of {found.max_waves} waves",
        ),
        ("limited by", f"{_limit(found)} (others allow: {', '.join(others) or 'any'})"),
    ]
    if found.bytes_to_shed:
        rows.append(("next step", f"{found.bytes_to_shed} bytes fewer make room for another group"))
    if idle := idle_hardware(found):
        rows.append(("idle", idle))
    if demand.compute_units:
        total = plural(demand.groups_on_device or 0, "group")
        rows.append(("device", f"{total} on {plural(demand.compute_units, target.unit)}"))
    if "registers" not in found.limits:
        reason = f"{target.name} has no figure" if demand.registers else "see --registers"
        rows.append(("registers", f"not counted; {reason}"))
    if found.groups > 1 and demand.lds_bytes:
        rows.append(("conflicts", "one group's bank conflicts never depend on another's"))
    return table_lines(rows)


def _memory(demand: Demand) -> str:
    allocated = allocated_bytes(demand.target, demand.lds_bytes)
    rounding = f", allocated as {allocated}" if allocated > demand.lds_bytes > 0 else ""
    return f"{demand.lds_bytes} bytes a group{rounding}"


def _limit(found: Occupancy) -> str:
    text = _RESOURCES[found.limited_by]
    if found.limited_by == "group-size":
        return f"{text}, {found.target.max_group_size}"
    if found.limited_by == "lds" and not found.groups:
        return f"{text}: a group may have {found.target.max_group_bytes} bytes"
    return text
