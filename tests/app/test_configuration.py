"""Finding, reading and merging configuration."""

import os
import re
from pathlib import Path

import pytest
import yaml
from support.paths import ROOT
from support.snippets import RACY, RACY_UNLESS_SYNC, UNSIZED, codes, reverse, strided

from ldslint.app.config.layer import CALLER_KEYS, read_layer
from ldslint.app.config.project import Project
from ldslint.base.settings import UsageError


def settings(path="a.cl", **options):
    given = {key.replace("_", "-"): value for key, value in options.items()}
    return Project(read_layer(given, CALLER_KEYS, "", str)).settings_for(path)


def test_the_nearest_file_wins_and_nothing_is_merged(write):
    write("ldslint.toml", "min-degree = 5\ndefines = ['A']")
    write("sub/pyproject.toml", "[tool.ldslint]\nmin-degree = 7")
    write("other/pyproject.toml", "[project]\nname = 'uses-ldslint'")
    assert settings("sub/deep/a.cl").min_degree == 7
    assert settings("sub/deep/a.cl").build.defines == ()
    assert settings("other/a.cl").min_degree == 5


def test_order_within_a_folder(write):
    for degree, name in enumerate(["pyproject.toml", "ldslint.toml", ".ldslint.toml"], 4):
        write(name, ("[tool.ldslint]\n" if degree == 4 else "") + f"min-degree = {degree}")
        assert settings().min_degree == degree


def test_paths_start_at_the_configuration(write):
    write("sub/prelude.h", "")
    write("sub/ldslint.toml", "include-dirs = ['inc']\nincludes = ['prelude.h', 'searched.h']")
    build = settings("sub/a.cl", include_dirs=["mine"]).build
    assert build.include_dirs == ("mine", os.path.join("sub", "inc"))
    assert build.includes == (os.path.join("sub", "prelude.h"), "searched.h")


def test_compile_flags_come_last(write):
    write("compile_flags.txt", "-xcl\r\n-DA=1\r\n-I\r\ninc\r\n-cl-std=CL2.0\r\n-Wall\r\n")
    write("ldslint.toml", "defines = { A = 2 }\ncl-std = 'CL3.0'")
    build = settings("src/a.cl", defines=["A=3"]).build
    assert build.defines == (("A", "1"), ("A", "2"), ("A", "3"))
    assert (build.include_dirs, build.std) == (("inc",), "CL3.0")
    assert Project(isolated=True).settings_for("src/a.cl").build.defines == ()


def test_pasted_build_options(write):
    pasted = '-D N=16 -DM -U N -I "my dir" -Ia\\b -cl-mad-enable -cl-fast-relaxed-math -DF(x)=x'
    build = settings(build_options=pasted).build
    assert build.defines == (
        ("N", "16"),
        ("M", "1"),
        ("N", None),
        ("__FAST_RELAXED_MATH__", "1"),
        ("F(x)", "x"),
    )
    assert build.include_dirs == ("my dir", "a\\b")


def test_overrides_by_path_and_by_kernel(write):
    write(
        "ldslint.toml",
        """
        local-size = 64
        args = { n = 1 }
        [[overrides]]
        files = ["wide/"]
        local-size = [16, 16]
        [[overrides]]
        files = ["*.cl"]
        kernels = ["scan"]
        local-size = 128
        args = { m = 2 }
        """,
    )
    assert settings("a.cl").host.local_size == (64, 1, 1)
    assert settings("wide/deep/a.cl").host.local_size == (16, 16, 1)
    scan = settings("wide/a.cl").host_of("scan")
    assert (scan.local_size, scan.local_size_from) == ((128, 1, 1), "config")
    assert scan.args == {"n": 1, "m": 2}
    assert settings("a.ocl").host_of("scan").local_size == (64, 1, 1)
    flagged = settings(local_size="8,8").host_of("scan")
    assert (flagged.local_size, flagged.local_size_from) == ((8, 8, 1), "option")


def test_selection_applies_in_order(write):
    write("ldslint.toml", "extend-select = ['unproved']\nignore = ['bank-conflict']")
    assert {"unproved", "data-race"} <= settings().rules
    assert "bank-conflict" not in settings().rules
    assert "bank-conflict" in settings(extend_select="bank-conflict").rules
    assert settings(select="data-race").rules == {"data-race", "syntax-error", "not-analyzed"}
    assert "redundant-barrier" in settings(select="ALL").rules
    assert "not-analyzed" not in settings(ignore="not-analyzed").rules


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("local_size = 64", "local_size: unknown key `local_size`; did you mean `local-size`?"),
        ("ignore = ['bank-conflicts']", "did you mean `bank-conflict`?"),
        ("target = 'rdna33'", "target: unknown target `rdna33`; did you mean `rdna3`?"),
        ("severity = { data-race = 'warn' }", "did you mean `warning`?"),
        ("local-size = [0]", "local-size: must be at least 1"),
        ("local-size = [128, 128]", "16384 work-items are above the limit of 4096"),
        ("min-degree = true", "min-degree: expected an integer"),
        ("defines = ['1X']", "'1X' is not the name of a macro"),
        ("build-options = '-D'", "`-D` needs a value"),
        ("build-options = '-I \"a'", "build-options: a double quote is never closed"),
        ("select = [", "at end of document"),
        ("[overrides]\nfiles = ['a']", "double brackets"),
        ("[[overrides]]\nlocal-size = 1", "overrides[1]: needs `files` or `kernels`"),
        ("[[overrides]]\nkernels = ['k']\ndefines = ['A']", "overrides[1].defines: not allowed"),
        ("variants = [{ name = 'a' }, { name = 'a' }]", "two variants have the same name"),
        ("variants = [{}, { local-size = 'x' }]", "variants[2].local-size: expected an integer"),
    ],
)
def test_a_faulty_configuration_names_its_cause_and_place(cli, write, text, message):
    write("ldslint.toml", text)
    outcome = cli("check", write("a.cl", RACY))
    assert (outcome.exit_code, outcome.stdout) == (2, "")
    assert outcome.stderr.startswith("ldslint: error: ldslint.toml: ")
    assert message in outcome.stderr


def test_config_and_isolated(check, write):
    write("a.cl", RACY)
    write("ldslint.toml", "ignore = ['missing-barrier']")
    write("ci/strict.toml", "")
    assert codes(check()) == []
    assert codes(check("--isolated")) == ["missing-barrier"]
    assert codes(check("--config", "ci/strict.toml")) == ["missing-barrier"]
    assert "absent.toml" in check("--config", "absent.toml").stderr


def test_severity_and_fail_on(check, write):
    write("a.cl", RACY)
    write("ldslint.toml", "[severity]\nmissing-barrier = 'note'")
    assert check().json()["diagnostics"][0]["severity"] == "note"
    assert (check().exit_code, check("--fail-on", "note").exit_code) == (0, 1)


def test_a_raised_severity_leaves_the_minor_findings_of_a_rule(check, write):
    write("ldslint.toml", "[severity]\nbank-conflict = 'error'")
    write("a.cl", strided(2, "minor") + strided(8, "major"))
    found = {(d["kernel"], d["severity"]) for d in check().json()["diagnostics"]}
    assert found == {("minor", "note"), ("major", "error")}


def test_rules_for_one_kernel(check, write):
    write("a.cl", reverse("a") + reverse("b") + reverse("c"))
    write(
        "ldslint.toml",
        """overrides = [{ kernels = ["a"], ignore = ["missing-barrier"] },
                        { kernels = ["b"], severity = { missing-barrier = "note" } }]""",
    )
    found = [(d["kernel"], d["severity"]) for d in check().json()["diagnostics"]]
    assert found == [("b", "note"), ("c", "error")]


def test_variants(check, write):
    write("a.cl", RACY_UNLESS_SYNC)
    write(
        "ldslint.toml",
        "variants = [{ name = 'safe', defines = ['SYNC'] }, { name = 'fast' }, { name = 'same' }]",
    )
    result = check().json()
    verdicts = [(kernel["variant"], kernel["races"]) for kernel in result["kernels"]]
    assert verdicts == [("safe", "proved"), ("fast", "found"), ("same", "found")]
    assert [d["details"]["variant"] for d in result["diagnostics"]] == ["fast"]


def test_a_directive_that_one_variant_needs_is_not_unused(check, write):
    write("a.cl", "// ldslint: file-ignore[missing-barrier]\n" + RACY_UNLESS_SYNC)
    write("ldslint.toml", "variants = [{ defines = ['SYNC'] }, {}]")
    assert codes(check()) == []
    assert codes(check("-DSYNC")) == ["unused-suppression"]


def test_excludes(check, write):
    write("ldslint.toml", "exclude = ['vendor/']")
    for name in "a.cl", "gen/b.cl", "vendor/c.cl":
        write(name, RACY)

    def checked(*arguments):
        return [Path(kernel["filename"]).name for kernel in check(*arguments).json()["kernels"]]

    assert checked() == ["a.cl", "b.cl"]
    assert checked("--exclude", "gen") == ["a.cl"]
    assert checked("vendor/c.cl") == ["c.cl"]
    assert checked("vendor/c.cl", "a.cl", "--force-exclude") == ["a.cl"]


def test_init_writes_guesses_that_work_once_uncommented(cli, check, write):
    write("src/my [k].cl", UNSIZED.replace("tile[64]", "tile[SIZE]").replace("63", "SIZE - 1"))
    assert cli("init", "--jobs", "1").exit_code == 0
    before = check()
    assert (codes(before), before.json()["baselined"]) == ([], 1)
    assert before.json()["kernels"][0]["local_size_from"] == "inferred"

    write("ldslint.toml", Path("ldslint.toml").read_text().replace("\n#: ", "\n"))
    after = check()
    assert codes(after) == []
    assert after.json()["kernels"][0]["local_size_from"] == "config"


def test_init_writes_no_size_that_its_macros_contradict(cli, check, write):
    write("a.cl", UNSIZED.replace("tile[64]", "tile[SIZE]").replace("63 - i", "i + 128"))
    written = cli("init", "--jobs", "1", "-o", "-").stdout
    assert "SIZE=64" in written
    assert "No size is guessed for `reverse`" in written
    assert "local-size" not in written


def test_init_leaves_a_project_ready_to_block(cli, check, write):
    write("old.cl", RACY)
    outcome = cli("init", "--jobs", "1")
    assert "accepts today's findings: 1 error in 1 kernel" in outcome.stderr
    (hook,) = yaml.safe_load(outcome.stdout)["repos"][0]["hooks"]
    (published,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    assert (hook["entry"], hook["files"]) == (published["entry"], published["files"])
    write("new.py", f'SOURCE = """{RACY}"""')
    statuses = [cli(*hook["entry"].split()[1:], name).exit_code for name in ("old.cl", "new.py")]
    assert statuses == [0, 1]
    assert re.search(hook["files"], "new.py")


def test_init_in_an_empty_project_and_beside_a_baseline(cli, write):
    assert cli("init").exit_code == cli("check").exit_code == 0
    Path("ldslint.toml").unlink()
    write("k.cl", RACY)
    assert "kept ldslint-baseline.json" in cli("init").stderr
    assert cli("check").exit_code == 1


def test_init_keeps_an_existing_configuration(cli, write):
    write("pyproject.toml", "[tool.ldslint]")
    outcome = cli("init")
    assert outcome.exit_code == 2
    assert "pyproject.toml" in outcome.stderr
    assert not Path("ldslint.toml").exists()
    assert 'target = "gcn"' in cli("init", "-o", "-").stdout


@pytest.mark.parametrize("key", CALLER_KEYS)
def test_a_value_of_any_kind_is_accepted_or_explained(write, key):
    scalars = [0, -1, 2**70, 1.5, True, "", " ", "a=b", "=", "\0", "[", "!", "\\", "9" * 5000]
    nested = [[], {}, [[]], [{}], {"a": []}, {"": 1}, [{"name": 3}], [{"target": []}]]
    explained = 0
    for value in [*scalars, *nested, *([each] for each in scalars), *({"a": v} for v in scalars)]:
        try:
            Project(read_layer({key: value}, CALLER_KEYS, "", str)).config_for("a.cl")
        except UsageError as error:
            assert key in str(error)
            explained += 1
    assert explained > 0
