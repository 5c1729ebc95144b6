"""Checks every kernel under tests/kernels against the markers in its comments.

    tile[x][y] = 0;  // expect: bank-conflict(8), missing-barrier
    // verdict: proved            for every kernel, or `// verdict: scan=proved, sum=found`
    // options: --target gcn1     passed to `ldslint check`

A finding that no marker announces fails the test. The markers are model-labelled.
"""

import re
import shlex
from pathlib import Path

import pytest

FOLDER = Path(__file__).parent / "kernels"


def marked(text, keyword):
    """The row and the text of each `// keyword: text`."""
    for row, line in enumerate(text.split("\n"), 1):
        if marker := re.search(rf"// {keyword}: (.*?)\s*(?://|$)", line):
            yield row, marker[1]


def mismatches(text, diagnostics):
    expected = [
        (row, *re.fullmatch(r"([\w-]+)(?:\((\d+)\))?", finding.strip()).groups())
        for row, findings in marked(text, "expect")
        for finding in findings.split(",")
    ]
    unmarked, missing = list(diagnostics), []
    # Markers with a degree choose first, since one without would accept their findings too.
    for row, code, degree in sorted(expected, key=lambda marker: marker[2] is None):
        for found in unmarked:
            has_degree = degree is None or found["details"].get("degree") == int(degree)
            if (found["location"]["row"], found["code"]) == (row, code) and has_degree:
                unmarked.remove(found)
                break
        else:
            missing.append(f"line {row}: no {code}" + (f"({degree})" if degree else ""))
    return missing + [
        f"line {found['location']['row']}: unmarked {found['code']}: {found['message']}"
        for found in unmarked
    ]


def expected_verdicts(text, kernels):
    expected = {}
    for _, verdicts in marked(text, "verdict"):
        for entry in verdicts.split(","):
            name, _, verdict = entry.strip().rpartition("=")
            expected.update(dict.fromkeys([name] if name else kernels, verdict))
    return expected


@pytest.mark.parametrize(
    "path", sorted(FOLDER.rglob("*.cl")), ids=lambda path: path.relative_to(FOLDER).as_posix()
)
def test_findings_are_those_marked(cli, path):
    text = path.read_text("utf-8")
    options = [word for _, line in marked(text, "options") for word in shlex.split(line)]
    outcome = cli("check", path, "--isolated", "--no-cache", "--output-format", "json", *options)
    assert outcome.exit_code in (0, 1), outcome.stderr
    report = outcome.json()
    assert report["kernels"] or report["diagnostics"]
    assert mismatches(text, report["diagnostics"]) == []
    verdicts = {kernel["name"]: kernel["races"] for kernel in report["kernels"]}
    expected = expected_verdicts(text, verdicts)
    assert {name: verdicts.get(name) for name in expected} == expected


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("x  // expect: bank-conflict", 0),
        ("x  // expect: bank-conflict(8)", 0),
        ("x", 1),
        ("x  // expect: bank-conflict, bank-conflict", 1),
        ("x  // expect: bank-conflict(4)", 2),
        ("x\ny  // expect: bank-conflict", 2),
    ],
)
def test_the_markers_are_strict(text, count):
    found = {"code": "bank-conflict", "location": {"row": 1}, "details": {"degree": 8}}
    assert len(mismatches(text, [{**found, "message": ""}])) == count
