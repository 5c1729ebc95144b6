"""A measured figure beside its target."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    work: str
    value: float
    unit: str
    bound: float
    is_floor: bool = False
    basis: str = ""  # what the value was worked out from

    def __str__(self) -> str:
        is_met = self.value >= self.bound if self.is_floor else self.value <= self.bound
        value = f"{self.value:.{2 if self.value < 100 else 0}f} {self.unit}"
        target = f"at {'least' if self.is_floor else 'most'} {self.bound:g}"
        verdict = "met" if is_met else "MISS"
        return f"{self.work:<52} {value:<14} {target:<13} {verdict:<5} {self.basis}".rstrip()


def slowdown(work: str, ours: float, theirs: float, most: float) -> Figure:
    return Figure(work, ours / theirs, "x time", most, basis=_basis(ours, theirs))


def speedup(work: str, ours: float, theirs: float, least: float) -> Figure:
    return Figure(work, theirs / ours, "x speed", least, is_floor=True, basis=_basis(ours, theirs))


def _basis(ours: float, theirs: float) -> str:
    return f"{ours:.3f} s beside {theirs:.3f} s"
