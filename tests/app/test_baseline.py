"""A baseline lets old findings pass, and nothing else."""

import json
from pathlib import Path

import pytest
from support.schemas import validate
from support.snippets import BARRIER, CLEAN, HELPER, RACY, caller, codes, reverse, strided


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
    files = [entry["file"] for entry in accept("fixed.cl")["findings"]]
    assert files == ["flip.h", "kept.cl", "removed.cl"]
    assert [entry["file"] for entry in accept()["findings"]] == ["flip.h", "kept.cl"]


@pytest.mark.parametrize(
    "part", [["--kernel", "strided"], ["--select", "data-race"], ["--target", "sm_90"], ["flip.h"]]
)
def test_writing_for_part_of_a_file_keeps_the_rest(check, write, accept, part):
    write("flip.h", HELPER)
    write("a.cl", caller("user", "flip.h") + RACY + strided(8) + reverse("clean", BARRIER))
    whole = accept()
    after = accept(*part)
    assert after["proved"] == whole["proved"]
    assert [entry for entry in after["findings"] if entry["target"] != "sm_90"] == whole["findings"]


@pytest.mark.parametrize("other", [BARRIER, " tile[data[i]] = i;" + BARRIER])
def test_an_entry_does_not_move_to_another_kernel(check, write, accept, other):
    write("a.cl", reverse("a") + reverse("b", other))
    accept()
    for text in reverse("a", BARRIER) + reverse("b"), reverse("b"):
        write("a.cl", text)
        assert codes(check()) == ["missing-barrier"]


def test_a_new_caller_shares_the_entry_of_a_helper(check, write, accept):
    write("a.cl", HELPER + caller("old"))
    accept()
    write("a.cl", HELPER + caller("new") + caller("old"))
    assert check().exit_code == 0


def test_a_file_that_shares_a_header_keeps_its_own_baseline(check, write):
    write("flip.h", HELPER)
    write("a/a.cl", caller("a", "../flip.h"))
    write("a/ldslint.toml", "baseline = 'baseline.json'")
    write("b/b.cl", caller("b", "../flip.h"))
    assert check("a", "--write-baseline").exit_code == 0
    assert (check("a").exit_code, check().exit_code) == (0, 1)


def test_an_accepted_syntax_error_is_told_and_excuses_no_edit(check, write, accept):
    broken = CLEAN.replace("int i =", "int i = =")
    write("a.cl", broken)
    accept()
    assert (check().exit_code, "not checked" in check().stderr) == (0, True)
    write("a.cl", broken.replace(BARRIER, ""))
    assert codes(check()) == ["not-analyzed"]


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


def test_a_new_kernel_inherits_no_fault_that_is_its_own(check, write, accept):
    write("peek.h", "int peek(__local int *tile, int i) { return tile[63 - i]; }")
    text = '#include "peek.h"\n' + RACY.replace("tile[63 - i]", "peek(tile, i)")
    write("a.cl", text)
    accept()
    write("b.cl", text.replace("reverse", "other"))
    assert (check().exit_code, check("b.cl").exit_code) == (1, 1)


def test_an_entry_does_not_move_to_a_line_of_the_same_text(check, write, accept):
    def twice(first, second, before=""):
        steps = (f"tile[i] = data[i];{each}\ndata[i] = tile[63 - i];\n" for each in (first, second))
        body = before + f"{BARRIER}\n".join(steps)
        return RACY.partition("    tile[i] =")[0] + body + "}\n"

    write("a.cl", twice("", BARRIER))
    validate(accept(), "baseline")
    write("a.cl", twice(BARRIER, ""))
    assert codes(check()) == ["missing-barrier"]
    write("a.cl", twice("", ""))
    assert [each["location"]["row"] for each in check().json()["diagnostics"]] == [10]
    copy = f"tile[i] = 0;{BARRIER}\ndata[i] = tile[63 - i];\n{BARRIER}\n"
    write("a.cl", twice("", BARRIER, before=copy))
    assert codes(check()) == []
