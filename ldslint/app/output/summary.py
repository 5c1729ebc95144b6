"""Counts: the last line of the terminal formats, and --statistics."""

from collections import Counter

from ldslint.app.batch.report import Report
from ldslint.app.languages import spoken
from ldslint.app.output.folding import fold_conflicts
from ldslint.app.output.text import printable, where
from ldslint.base.diagnostics import RANK, Severity, Verdict
from ldslint.base.prose import percent_text, plural

_COSTLIEST = 3


def summary_line(report: Report) -> str:
    counts = Counter(diagnostic.severity for diagnostic in report.diagnostics)
    worst_first = sorted(counts, key=RANK.__getitem__, reverse=True)
    findings = ", ".join(plural(counts[level], level) for level in worst_first)
    nothing = "No new findings" if report.baselined else "No findings"
    kernels = [kernel for kernel in report.kernels if kernel.uses_local]
    sentences = [f"{findings or nothing} in {plural(len(kernels), 'kernel')}"]
    if report.kernels and not kernels:
        sentences = [findings or nothing, "No kernel has local memory or a barrier"]
    if report.baselined:
        sentences[0] += f" ({report.baselined} in the baseline)"
    if report.fixed:
        sentences.insert(0, f"Applied {fixes_text(report.fixed)}")
    verdicts = Counter(kernel.races for kernel in kernels)
    listed = any(diagnostic.code == "unproved" for diagnostic in report.diagnostics)
    wording: dict[Verdict, str] = {
        "proved": "proved free of local races",
        "found": "with a race or a divergent barrier",
        "undecided": "undecided" if listed else "undecided (--extend-select unproved)",
    }
    if verdicts:
        sentences.append(", ".join(f"{verdicts[v]} {wording[v]}" for v in wording if verdicts[v]))
    if report.errors:
        sentences.append(f"Incomplete: {plural(len(report.errors), 'failure')} to read or check")
    return _in_their_words(". ".join(sentences) + ".", report)


def _in_their_words(text: str, report: Report) -> str:
    """Those of the kernels' language, if all of them use the same."""
    versions = {spoken(text, language) for language in {each.language for each in report.kernels}}
    return versions.pop() if len(versions) == 1 else text


def costliest_conflicts(report: Report) -> list[str]:
    """The arrays whose conflicts are worth the most, where there is a choice."""
    shown = (fold.shown for fold in fold_conflicts(report.diagnostics))
    worth = [d for d in shown if d.code == "bank-conflict" and d.details.get("array_share")]
    worth.sort(key=lambda found: found.details["array_share"], reverse=True)
    if len(worth) < 2:
        return []
    return [
        _in_their_words(
            "The conflicts that waste the most of their kernel's local-memory cycles:", report
        ),
        *(
            printable(
                f"{percent_text(d.details['array_share']):>6}  `{d.details['array']}` in"
                f" `{d.kernel}`, {where(d.place)} ({d.target})"
            )
            for d in worth[:_COSTLIEST]
        ),
    ]


def fixes_text(count: int) -> str:
    return "1 fix" if count == 1 else f"{count} fixes"


def rule_counts(report: Report) -> list[tuple[str, Severity, int]]:
    """Each rule and severity with its number of diagnostics, most frequent first."""
    counts = Counter((diagnostic.code, diagnostic.severity) for diagnostic in report.diagnostics)
    rows = [(code, severity, count) for (code, severity), count in counts.items()]
    return sorted(rows, key=lambda row: (-row[2], row[0], -RANK[row[1]]))


def render_statistics(report: Report) -> str:
    rows = [f"{count:5}  {severity:7}  {code}" for code, severity, count in rule_counts(report)]
    return "\n".join([*rows, summary_line(report), ""])
