"""Chooses a file's language, and sets up the analysis that the rules need."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING

from ldslint.base.diagnostics import Diagnostic
from ldslint.languages.cuda.language import (
    CUDA,
    HIP,
    NEEDS_EXTRA,
    dialect_of,
    has_own_suffix,
    is_installed,
)
from ldslint.languages.opencl.language import OPENCL as OPENCL
from ldslint.languages.protocol import Language
from ldslint.languages.suffixes import has_kernel_suffix
from ldslint.rules import all_rules

if TYPE_CHECKING:
    from ldslint.analysis.pipeline import Analyzer


LANGUAGES: dict[str, Language] = {each.name: each for each in (OPENCL, CUDA, HIP)}


def language_of(filename: str, text: str = "", stated: str | None = None) -> Language:
    return LANGUAGES[stated or dialect_of(filename, text) or OPENCL.name]


def language_of_finding(found: Diagnostic) -> str:
    return str(found.details.get("language", OPENCL.name))


def has_source_suffix(filename: str) -> bool:
    """Whether its name alone says that it is meant for a GPU."""
    return has_kernel_suffix(filename) or has_own_suffix(filename)


def lacking_extra(language: Language) -> str | None:
    """What to install, if the language cannot be read without it."""
    return None if language is OPENCL or is_installed() else NEEDS_EXTRA


def spoken(text: str, language: str) -> str:
    return LANGUAGES[language].words.say(text)


def analyzer_for(
    language: Language, selected: Collection[str] = (), *, only_traces: bool = False
) -> Analyzer:
    """Every rule's faults are sought, selected or not, since a fix must add none of them."""
    from ldslint.analysis.pipeline import Analyzer

    rules = all_rules()
    seekers = tuple(rule.faults.seek for rule in rules if rule.faults and rule.faults.seek)
    extras = frozenset(rule.needs for rule in rules if rule.needs and rule.name in selected)
    return Analyzer(language, seekers, extras, only_traces)
