"""What each format prints, mostly from diagnostics that are made by hand."""

import json
import re
from dataclasses import replace

import pytest
from jsonschema import Draft202012Validator, ValidationError
from support.schemas import SCHEMAS, validate
from support.snippets import RACY, strided

from ldslint.app.batch.report import Report
from ldslint.app.batch.texts import Texts
from ldslint.app.output.formats import render
from ldslint.base.diagnostics import Diagnostic, Edit, Fix, KernelSummary, Place, Related
from ldslint.base.records import diagnostic_from, diagnostic_record, kernel_from, kernel_record
from ldslint.base.source import Position, SourceFile

SOURCE = "void k() {\n\ta[i] = x;\n\n    /* 漢字 */ y = a[j];\n}\n"


def place(row, column, end, filename="t.cl"):
    return Place(filename, Position(row, column), Position(row, end))


RACE = Diagnostic(
    "missing-barrier",
    "error",
    "`a[j]` may be read too early",
    place(4, 18, 22),
    kernel="k",
    related=(Related(place(2, 2, 6), "written here"),),
    details={"local_size": [16, 16, 1], "local_size_from": "inferred"},
    label="read here",
    notes=("100% of {them} collide",),
    help="add a barrier",
    fix=Fix("safe", "insert a barrier", (Edit(place(3, 1, 1), "barrier();"),)),
)
KERNEL = KernelSummary("k", place(1, 6, 7), (16, 16, 1), "inferred", ("n > 0",), 64, 2, 2, "found")


@pytest.fixture
def show(write):
    def rendered(form, *diagnostics, source=SOURCE, errors=()):
        texts = Texts()
        for diagnostic in diagnostics:
            texts.add(SourceFile(diagnostic.place.filename, source))
        report = Report(diagnostics, (KERNEL,), errors, failed=True)
        return render(report, texts, form, color=False, statistics=False)

    return rendered


def test_full(show):
    assert show("full", RACE).splitlines() == [
        "error[missing-barrier]: `a[j]` may be read too early",
        "  --> t.cl:4:18 in `k` (16x16 work-items, inferred)",
        "   |",
        " 2 |     a[i] = x;",
        "   |     ---- written here",
        "...",
        " 4 |     /* 漢字 */ y = a[j];",
        "   |                    ^^^^ read here",
        "   = 100% of {them} collide",
        "   = help: add a barrier",
        "   = fix: insert a barrier (--fix)",
        "",
        "1 error in 1 kernel. 1 with a race or a divergent barrier.",
    ]


def test_full_clips_a_long_line_around_its_place(show):
    finding = replace(RACE, place=place(1, 5001, 5005), related=())
    line, underline = show("full", finding, source="x" * 5000 + "a[j]" + "y" * 5000).split("\n")[
        3:5
    ]
    assert len(line) < 200
    assert line.index("a[j]") == underline.index("^^^^")


def test_full_folds_conflicts_under_the_costliest(show):
    def conflict(row, array, wasted):
        details = {"array": array, "wasted_cycles": wasted, "degree": 4}
        return Diagnostic("bank-conflict", "warning", "m", place(row, 1, 2), "k", details=details)

    text = show("full", conflict(1, "a", 6), conflict(2, "a", 60), conflict(4, "b", 6))
    assert re.findall(r"--> t.cl:(\d)", text) == ["2", "4"]
    assert "`a` also conflicts at 1:1 (4-way)" in text
    assert "3 warnings" in text


def test_full_shows_the_conflict_with_the_largest_share(show):
    def conflict(row, wasted, share):
        details = {"array": "a", "wasted_cycles": wasted, "share": share, "degree": 4}
        return Diagnostic("bank-conflict", "warning", "m", place(row, 1, 2), "k", details=details)

    assert "--> t.cl:2" in show("full", conflict(1, 900, 0.001), conflict(2, 60, 0.3))


def test_full_says_a_label_once_for_a_line(show):
    related = tuple(Related(place(1, at, at + 4), "the other access") for at in (1, 8))
    text = show(
        "full", replace(RACE, place=place(2, 1, 2), related=related), source="a[0] + a[1]\nb"
    )
    assert text.count("the other access") == 1 and "| ----   ---- the other access" in text


def test_full_folds_assumptions_by_missing_name(show):
    def note(filename, name):
        missing = [{"name": name, "kind": "macro", "guess": "16", "option": f"-D {name}=..."}]
        at = place(1, 1, 2, filename)
        return Diagnostic("assumption", "note", f"no {name}", at, details={"missing": missing})

    text = show("full", note("a.cl", "TILE"), note("b.cl", "TILE"), note("c.cl", "OWN"))
    assert text.count("note[assumption]") == 2
    assert "no OWN" in text
    assert "macro `TILE` in a.cl and 1 more, taken as 16: -D TILE=..." in text


def test_concise_has_the_form_of_gcc(show):
    assert show("concise", RACE).splitlines()[0] == (
        "t.cl:4:18: error: `a[j]` may be read too early,"
        " in `k` (16x16 work-items, inferred); see line 2 [missing-barrier]"
    )


def test_github_puts_the_worst_first(show):
    note = Diagnostic("assumption", "note", "guessed", place(1, 1, 2))
    first, second = show("github", note, RACE).splitlines()
    assert first.startswith(
        "::error title=ldslint (missing-barrier),file=t.cl,line=4,endLine=4,col=18,endColumn=22::"
    )
    assert "%0At.cl:2:2: written here%0A100%25 of" in first
    assert second.startswith("::notice ")


def test_sarif_has_what_github_requires(show):
    log = json.loads(show("sarif", RACE, errors=("x.cl: gone",)))
    [run] = log["runs"]
    assert (log["version"], run["columnKind"]) == ("2.1.0", "unicodeCodePoints")
    assert run["invocations"][0]["executionSuccessful"] is False
    rules = run["tool"]["driver"]["rules"]
    for rule in rules:
        assert rule["help"]["text"]
        assert all(
            0 < len(rule[k]["text"]) <= 1024 for k in ("shortDescription", "fullDescription")
        )
    [result] = run["results"]
    assert rules[result["ruleIndex"]]["id"] == result["ruleId"] == "missing-barrier"
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "t.cl"},
        "region": {"startLine": 4, "startColumn": 18, "endLine": 4, "endColumn": 22},
    }
    lines = result["message"]["text"].splitlines()
    assert lines[0].startswith(r"`a\[j\]` may")
    assert lines[1:3] == ["[written here](1)", "100% of {{them}} collide"]
    assert result["relatedLocations"][0]["id"] == 1
    [change] = result["fixes"][0]["artifactChanges"]
    assert change["replacements"][0]["insertedContent"] == {"text": "barrier();"}


def test_sarif_paths_start_at_the_repository_and_fingerprints_survive_moves(
    cli, write, monkeypatch
):
    def result(text):
        write("my k.cl", text)
        return cli("check", "--output-format", "sarif").json()["runs"][0]["results"][0]

    write(".git/HEAD", "")
    monkeypatch.chdir(write("src/README", "").parent)
    before, after = result(RACY), result("\n\n" + RACY)
    assert before["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "src/my%20k.cl"
    assert before["locations"] != after["locations"]
    assert before["partialFingerprints"] == after["partialFingerprints"]
    assert list(before["partialFingerprints"]) == ["ldslintLineHash/v1"]


@pytest.mark.parametrize("form", ["full", "concise", "json", "sarif", "github"])
def test_odd_names_and_comments_stay_text(show, form):
    odd = "::error a,b%0A</script>\x1b[2J\x9b\u202e\udcff\n::warning::x"
    at = place(1, 1, 3, odd)
    finding = replace(RACE, place=at, message=odd, notes=(odd,), related=(Related(at, odd),))
    text = show(form, finding, source=odd)
    assert text.replace("\n", "").isprintable()
    commands = [line for line in text.splitlines() if line.lstrip().startswith("::")]
    assert len(commands) == (form == "github")
    if form == "github":
        assert "file=%3A%3Aerror a%2Cb%250A</script>" in text
    if form == "json":
        assert json.loads(text)["diagnostics"][0]["filename"] == odd


def test_messages_on_standard_error_stay_text(cli):
    assert cli("check", "no\x1b[2J\nfile").stderr.startswith(r"ldslint: error: no\x1b[2J\nfile: ")


def test_records_lose_nothing():
    assert diagnostic_from(json.loads(json.dumps(diagnostic_record(RACE)))) == RACE
    assert kernel_from(json.loads(json.dumps(kernel_record(KERNEL)))) == KERNEL


@pytest.mark.parametrize("name", sorted(SCHEMAS))
def test_the_shipped_schemas_are_schemas(name):
    Draft202012Validator.check_schema(SCHEMAS[name])


def test_json_fits_its_schema(show, cli, check, write):
    payload = json.loads(show("json", RACE))
    validate(payload, "check")
    del payload["diagnostics"][0]["location"]
    with pytest.raises(ValidationError):
        validate(payload, "check")
    write("a.cl", RACY + strided(8) + "__kernel void broken( {")
    validate(check("a.cl", "absent.cl", "--select", "ALL", "--statistics").json(), "check")
    validate(cli("rules", "--output-format", "json").json(), "rules")


def test_statistics(cli, write):
    outcome = cli("check", write("a.cl", RACY + strided(8)), "--statistics")
    rows = [line.split() for line in outcome.stdout.splitlines()[:2]]
    assert rows == [["2", "warning", "bank-conflict"], ["1", "error", "missing-barrier"]]
    assert outcome.exit_code == 1


def test_a_long_label_goes_below_its_underline(cli, write):
    name = "the_offset_of_this_row_in_the_tile"
    source = strided(8).replace("*data)", f"*data, int {name})").replace("(63 - i) * 8", "i")
    write("a.cl", source.replace("i * 8]", f"(i * 8 + {name} * {name} * {name}) & 1023]"))
    lines = cli("check", "--no-cache").stdout.splitlines()
    (at,) = (n for n, line in enumerate(lines) if "byte address" in line)
    assert lines[at - 1].endswith("^")
    assert len(lines[at]) <= 100
    assert lines[at + 1].startswith(f"   | {name}*")
