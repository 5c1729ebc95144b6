"""Results as JSON values, and back. The JSON output and the cache share these shapes."""

from collections.abc import Mapping
from typing import Any

from ldslint.base.diagnostics import Diagnostic, Edit, Fix, KernelSummary, Place, Related
from ldslint.base.source import Position

Record = Mapping[str, Any]


def place_record(place: Place) -> dict[str, Any]:
    start, end = place.location, place.end_location
    return {
        "filename": place.filename,
        "location": {"row": start.row, "column": start.column},
        "end_location": {"row": end.row, "column": end.column},
    }


def diagnostic_record(diagnostic: Diagnostic) -> dict[str, Any]:
    return {
        "code": diagnostic.code,
        "severity": diagnostic.severity,
        "message": diagnostic.message,
        **place_record(diagnostic.place),
        "kernel": diagnostic.kernel,
        "target": diagnostic.target,
        "related": [{**place_record(r.place), "message": r.message} for r in diagnostic.related],
        "details": dict(diagnostic.details),
        "label": diagnostic.label,
        "notes": list(diagnostic.notes),
        "help": diagnostic.help,
        "fix": _fix_record(diagnostic.fix) if diagnostic.fix else None,
    }


def kernel_record(kernel: KernelSummary) -> dict[str, Any]:
    return {
        "name": kernel.name,
        **place_record(kernel.place),
        "local_size": list(kernel.local_size),
        "local_size_from": kernel.local_size_from,
        "language": kernel.language,
        "instance": kernel.instance,
        "uses_local": kernel.uses_local,
        "assumptions": list(kernel.assumptions),
        "lds_bytes": kernel.lds_bytes,
        "accesses": kernel.accesses,
        "exact": kernel.exact,
        "races": kernel.races,
        "variant": kernel.variant,
    }


def diagnostic_from(record: Record) -> Diagnostic:
    return Diagnostic(
        **_pick(record, "code severity message kernel target details label help"),
        place=_place_from(record),
        related=tuple(Related(_place_from(r), r["message"]) for r in record["related"]),
        notes=tuple(record["notes"]),
        fix=_fix_from(record["fix"]) if record["fix"] else None,
    )


def kernel_from(record: Record) -> KernelSummary:
    return KernelSummary(
        **_pick(record, "name language instance variant local_size_from"),
        **_pick(record, "uses_local lds_bytes accesses exact races"),
        place=_place_from(record),
        local_size=tuple(record["local_size"]),
        assumptions=tuple(record["assumptions"]),
    )


def _fix_record(fix: Fix) -> dict[str, Any]:
    edits = [{**place_record(edit.place), "content": edit.content} for edit in fix.edits]
    return {"applicability": fix.applicability, "message": fix.message, "edits": edits}


def _fix_from(record: Record) -> Fix:
    edits = tuple(Edit(_place_from(edit), edit["content"]) for edit in record["edits"])
    return Fix(record["applicability"], record["message"], edits)


def _place_from(record: Record) -> Place:
    start, end = Position(**record["location"]), Position(**record["end_location"])
    return Place(record["filename"], start, end)


def _pick(record: Record, keys: str) -> dict[str, Any]:
    return {key: record[key] for key in keys.split()}
