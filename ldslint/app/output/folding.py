"""Groups the diagnostics that a reader would take for repetitions."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from ldslint.app.output.order import gravity_order
from ldslint.base.diagnostics import RANK, Diagnostic


@dataclass(repr=False)
class Fold:
    shown: Diagnostic
    others: list[Diagnostic] = field(default_factory=list)


@dataclass(repr=False)
class MissingName:
    """A macro, type or header that had to be guessed, with the notes that say so."""

    name: str
    kind: str
    option: str
    guesses: list[str] = field(default_factory=list)
    notes: list[Diagnostic] = field(default_factory=list)

    @property
    def files(self) -> list[str]:
        return list(dict.fromkeys(note.place.filename for note in self.notes))


def fold_conflicts(diagnostics: Sequence[Diagnostic]) -> list[Fold]:
    """Put the bank conflicts of one array under the costliest."""
    groups: dict[Hashable, list[Diagnostic]] = {}
    for index, diagnostic in enumerate(diagnostics):
        array = diagnostic.details.get("array") if diagnostic.code == "bank-conflict" else None
        key = (diagnostic.place.filename, diagnostic.kernel, diagnostic.target, array)
        groups.setdefault(key if array else index, []).append(diagnostic)
    folds = []
    for group in groups.values():
        # Severity leads here, so that a note never stands for a conflict that blocks.
        worst = min(group, key=lambda d: (-RANK[d.severity], -_share(d), gravity_order(d)))
        folds.append(Fold(worst, [other for other in group if other is not worst]))
    return folds


def _share(diagnostic: Diagnostic) -> float:
    """Unlike a count of cycles, it gives a loop of unknown length its weight."""
    share: float | None = diagnostic.details.get("share")
    return float(diagnostic.severity != "note") if share is None else share


def fold_missing(diagnostics: Sequence[Diagnostic]) -> tuple[list[Diagnostic], list[MissingName]]:
    """Take out the notes that miss a name that another file misses too, and sort them by name."""
    repeats = Counter(entry["name"] for d in diagnostics for entry in _missing(d))
    kept: list[Diagnostic] = []
    folded: list[Diagnostic] = []
    for diagnostic in diagnostics:
        repeated = any(repeats[entry["name"]] > 1 for entry in _missing(diagnostic))
        (folded if repeated else kept).append(diagnostic)
    if len({note.place.filename for note in folded}) < 2:
        return list(diagnostics), []
    return kept, missing_names(folded)


def missing_names(diagnostics: Iterable[Diagnostic]) -> list[MissingName]:
    """Those that most files miss come first."""
    names: dict[str, MissingName] = {}
    for diagnostic in diagnostics:
        for entry in _missing(diagnostic):
            fresh = MissingName(entry["name"], entry["kind"], entry["option"])
            missing = names.setdefault(entry["name"], fresh)
            missing.notes.append(diagnostic)
            if entry["guess"] is not None and entry["guess"] not in missing.guesses:
                missing.guesses.append(entry["guess"])
    return sorted(names.values(), key=lambda missing: (-len(missing.files), missing.name))


def _missing(diagnostic: Diagnostic) -> Sequence[dict[str, Any]]:
    return diagnostic.details.get("missing", ()) if diagnostic.code == "assumption" else ()
