"""What a size is taken to be where the source does not say."""

import re

from ldslint.languages.protocol import ODD_GUESSES

_EXPONENT = re.compile(r"LOG|SHIFT|BITS", re.IGNORECASE)
_MARGIN = re.compile(r"RADIUS|PAD|HALO|APRON|BORDER|GHOST", re.IGNORECASE)
# The first set's guesses; the others halve and double them.
_MARGIN_SIZE, _WHOLE_SIZE, _FACTOR_SIZE, _EXPONENT_SIZE = 2, 64, 16, 4


def guessed_size(name: str, rank: int, number: int, *, is_alone: bool) -> int:
    """In the set of guesses with this `number`, after `rank` other sizes have been guessed.

    `is_alone`: it sizes a whole array or group, and is not one factor among several.
    """
    # Sizes rise along the names in one set and fall in the next, since a fault may only mean
    # that the guesses contradict each other.
    rank = min(rank, 2)
    doublings = -1 if number == ODD_GUESSES else (0, 1, rank - 1, 2 - rank)[number]
    if _EXPONENT.search(name):
        return _EXPONENT_SIZE + doublings
    usual = _WHOLE_SIZE if is_alone else _FACTOR_SIZE
    size = int((_MARGIN_SIZE if _MARGIN.search(name) else usual) * 2**doublings)
    return size | 1 if number == ODD_GUESSES else size
