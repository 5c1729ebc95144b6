"""Wording and escaping that the formats share."""

import re

from ldslint.app.languages import language_of_finding, spoken
from ldslint.base.diagnostics import Diagnostic, Place
from ldslint.base.settings import shape_text

# Controls, line and paragraph separators, marks that reorder text, and undecodable bytes.
_UNPRINTABLE = r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
_STYLES = {
    "error": "1;31",
    "warning": "1;33",
    "note": "1;36",
    "frame": "1;34",
    "bold": "1",
    "added": "32",
    "removed": "31",
    "hunk": "36",
}
_SIZE_ORIGINS = {
    "attribute": "required",
    "comment": "from a comment",
    "option": "as given",
    "recorded": "as recorded",
    "launch": "as launched",
    "config": "configured",
    "hint": "hinted",
}


def printable(text: str) -> str:
    """The text on one line, with whatever a terminal would act on spelled as an escape."""
    if text.isprintable():
        return text
    return re.sub(_UNPRINTABLE, lambda match: ascii(match[0])[1:-1], text)


def paint(text: str, style: str, color: bool) -> str:
    return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if color else text


def where(place: Place) -> str:
    name = place.filename
    # A CI runner reads a line that starts with `::` as a command.
    prefix = "./" if name.lstrip().startswith("::") else ""
    return f"{prefix}{name}:{place.location.row}:{place.location.column}"


def with_instance(kernel: str, instance: str | None) -> str:
    return f"{kernel}<{instance}>" if instance else kernel


def circumstances(diagnostic: Diagnostic) -> str:
    """Such as "in `transpose` (16x16 work-items, inferred; gcn)"; empty outside kernels."""
    details, facts = diagnostic.details, []
    if size := details.get("local_size"):
        origin = details["local_size_from"]
        items = spoken("work-items", language_of_finding(diagnostic))
        facts.append(f"{shape_text(size)} {items}, {_SIZE_ORIGINS.get(origin, origin)}")
    if diagnostic.target:
        facts.append(diagnostic.target)
    if "variant" in details:
        facts.append(f"variant {details['variant']}")
    kernel = (
        f"in `{with_instance(diagnostic.kernel, details.get('instance'))}`"
        if diagnostic.kernel
        else ""
    )
    return f"{kernel} ({'; '.join(facts)})".lstrip() if facts else kernel


def headline(diagnostic: Diagnostic) -> str:
    """The message with its kernel, for formats that have no line of their own for that."""
    context = circumstances(diagnostic)
    return f"{diagnostic.message}, {context}" if context else diagnostic.message


def remarks(diagnostic: Diagnostic) -> list[str]:
    return [*diagnostic.notes, *([f"help: {diagnostic.help}"] if diagnostic.help else [])]
