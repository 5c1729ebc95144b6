"""How much local memory a kernel needs, as far as that is known."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ldslint.engine.trace import Region, Trace


def known_sizes(trace: Trace | None) -> dict[Region, int]:
    """The parts of `Trace.lds_bytes`, without the arguments whose size nobody stated."""
    if trace is None:
        return {}
    used = {site.region for site in trace.sites} | {copy.region for copy in trace.copies}
    return {r: r.size for r in trace.regions if r.size and (r.is_argument or r in used)}
