"""A baseline lets old findings pass, and nothing else."""

import json
from pathlib import Path

import pytest
from schemas import validate
from snippets import CLEAN, HELPER, RACY, caller, codes, reverse, strided


@pytest.fixture
def accept(check, write):
    write("ldslint.toml", "baseline = 'baseline.json'")

    def write_baseline(*arguments):
        assert check("--write-baseline", *arguments).exit_code == 0
        return json.loads(Path("baseline.json").read_text())

    return write_baseline


def test_old_findings_pass_even_when_they_move(check, write, accept, monkeypatch):
    write("src/a.cl", RACY + strided(8))
    validate(accept(), "baseline")
    write("src/a.cl", "// moved\n" + strided(8, "renamed") + RACY.replace("    ", "\t"))
    monkeypatch.chdir("src")
    outcome = check()
    assert (outcome.exit_code, codes(outcome), outcome.json()["baselined"]) == (0, [], 3)


def test_a_copy_of_an_old_finding_is_new(check, write, accept):
    write("a.cl", RACY)
    accept()
    write("a.cl", reverse("copy") + RACY)
    outcome = check()
    assert [diagnostic["kernel"] for diagnostic in outcome.json()["diagnostics"]] == ["copy"]
    assert outcome.exit_code == 1


def test_a_conflict_may_get_better_but_not_worse(check, write, accept):
    write("a.cl", strided("STEP"))
    accept("-DSTEP=8")
    assert codes(check("-DSTEP=4")) == []
    assert codes(check("-DSTEP=16")) == ["bank-conflict"] * 2


def test_a_lost_proof_fails(check, write, accept):
    write("a.cl", CLEAN)
    accept()
    write("a.cl", CLEAN.replace("tile[i] =", "tile[data[i]] = i +"))
    assert check("--isolated").exit_code == 0
    outcome = check()
    assert (outcome.exit_code, codes(outcome)) == (1, ["unproved"])


def test_writing_for_some_files_keeps_the_others(write, accept):
    write("flip.h", HELPER)
    write("user.cl", caller("user", "flip.h"))
    for name in "fixed.cl", "kept.cl", "removed.cl":
        write(name, RACY)
    accept()
    write("fixed.cl", '#include "flip.h"\n' + CLEAN)
    Path("removed.cl").unlink()
    assert [entry["file"] for entry in accept("fixed.cl")["findings"]] == ["flip.h", "kept.cl"]


def test_an_incomplete_run_writes_no_baseline(check, write, accept):
    assert check("--write-baseline", write("a.cl", RACY), "absent.cl").exit_code == 2
    assert not Path("baseline.json").exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("int main() {}", "not an ldslint baseline"),
        ("[]", "not an ldslint baseline"),
        ('{"version": 1, "findings": [{"file": 3}]}', "expected a string"),
        ('{"version": 2}', "baseline version 2, but expected 1"),
    ],
)
def test_another_file_is_neither_read_nor_overwritten(check, write, text, message):
    write("a.cl", RACY)
    other = write("other.json", text)
    for extra in [], ["--write-baseline"]:
        outcome = check("--baseline", other, *extra)
        assert outcome.exit_code == 2
        assert message in outcome.stderr
    assert other.read_text() == text


def test_a_baseline_must_be_named_and_exist(check, write):
    write("a.cl", RACY)
    assert "needs a file" in check("--write-baseline").stderr
    assert "--write-baseline creates it" in check("--baseline", "absent.json").stderr
