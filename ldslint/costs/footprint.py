"""How much local memory a kernel needs, as far as that is known."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ldslint.engine.trace import Region, Trace


def known_sizes(trace: Trace | None) -> dict[Region, int]:
    """The parts of `Trace.lds_bytes`, without the arguments whose size nobody stated."""
    return {region: region.size for region in trace.regions_in_use if region.size} if trace else {}
