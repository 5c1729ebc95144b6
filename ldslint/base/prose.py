"""Wording that any stage may need."""

from collections.abc import Sequence


def series(words: Sequence[str], conjunction: str) -> str:
    """Such as `a, b or c`, of one word or more."""
    *others, last = words
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def abridged(words: Sequence[str], most: int) -> str:
    """Such as `a, b and 7 more`. A single further word is named and not counted."""
    if len(words) > most + 1:
        words = [*words[:most], f"{len(words) - most} more"]
    return series(words, "and")


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def percent_text(share: float) -> str:
    return f"{share:.0%}" if share >= 0.01 else "under 1%"
