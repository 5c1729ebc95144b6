"""Which work-items run a piece of code."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ldslint.engine.terms.term import Lanes, Term


class Guard(NamedTuple):
    """The work-items whose bit is set in `mask` and for which every condition holds."""

    mask: int
    conditions: tuple[Term, ...] = ()

    def meet(self, other: Guard) -> Guard:
        return Guard(self.mask & other.mask, self.conditions + other.beyond(self))

    def beyond(self, other: Guard) -> tuple[Term, ...]:
        """The conditions that `other` lacks."""
        return tuple([c for c in self.conditions if c not in other.conditions])

    @property
    def first_item(self) -> int:
        """The lowest number of a work-item that it lets pass."""
        return (self.mask & -self.mask).bit_length() - 1

    def covers(self, other: Guard) -> bool:
        """Whether each work-item that passes `other` plainly passes this guard too."""
        return not other.mask & ~self.mask and all(c in other.conditions for c in self.conditions)


NOBODY = Guard(0)
ALWAYS = Guard(-1)


@lru_cache(maxsize=4096)
def mask_lanes(mask: int, items: int) -> Lanes:
    packed = (mask & (1 << items) - 1).to_bytes((items + 7) // 8, "little")
    return np.unpackbits(np.frombuffer(packed, np.uint8), count=items, bitorder="little").view(bool)


def lanes_mask(lanes: Lanes) -> int:
    return int.from_bytes(np.packbits(lanes != 0, bitorder="little").tobytes(), "little")
