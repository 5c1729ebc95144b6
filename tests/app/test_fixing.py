"""`check --fix` and `--diff`: what is written, when, and what is left as it was."""

import codecs
import os
import random
import shutil
import subprocess
from pathlib import Path

import pytest
from support.schemas import validate

from ldslint.app.batch.fixing import Fixer
from ldslint.base import limits
from ldslint.base.patch import Patch
from ldslint.base.source import SourceFile, Span

STORE = "\ta[lid] = out[lid]; /* Größe */\n"
BARRIER = "barrier(CLK_LOCAL_MEM_FENCE);"
RACY = f"""\
// ldslint: local-size=64
kernel void k(global int *out)
{{
\tlocal int a[64];
\tint lid = get_local_id(0);
{STORE}\tout[lid] = a[63 - lid];
}}
"""
FIXED = RACY.replace(STORE, f"{STORE}\t{BARRIER}\n")
HEADER = "int flip(local int *a, int at) { a[at] = at; return a[63 - at]; }\n"
USER = """\
#include "flip.h"
// ldslint: local-size=64
kernel void k(global int *out) { local int a[64]; int lid = get_local_id(0); %s }
"""
CALL = "out[lid] = flip(a, lid);"


def test_fix_writes_once_and_a_second_run_changes_nothing(cli, write):
    path = write("a.cl", RACY)
    first = cli("check", path, "--fix")
    assert (first.exit_code, path.read_text("utf-8")) == (0, FIXED)
    assert first.stdout.startswith("Applied 1 fix. No findings")
    written = path.stat().st_ino
    assert cli("check", path, "--fix", "--exit-non-zero-on-fix").exit_code == 0
    assert path.stat().st_ino == written
    assert cli("check", write("b.cl", RACY), "--fix", "--exit-non-zero-on-fix").exit_code == 1


def test_check_alone_offers_the_same_edit_and_writes_nothing(cli, check, write):
    path = write("a.cl", RACY)
    assert "fix: add a barrier (--fix)" in cli("check", path).stdout
    report = check(path, "--unsafe-fixes").json()
    validate(report, "check")
    (edit,) = report["diagnostics"][0]["fix"]["edits"]
    assert edit["content"] == f"\n\t{BARRIER}"
    assert edit["location"] == edit["end_location"] == {"row": 6, "column": len(STORE)}
    assert path.read_text("utf-8") == RACY


@pytest.mark.parametrize(
    ("mark", "encoding", "end"),
    [
        (b"", "utf-8", "\r\n"),
        (b"", "utf-8", "\r"),
        (b"", "latin-1", "\n"),
        (codecs.BOM_UTF8, "utf-8", "\n"),
        (codecs.BOM_UTF16_BE, "utf-16-be", "\r\n"),
    ],
)
def test_encoding_line_ends_mode_and_links_are_kept(cli, write, mark, encoding, end):
    before, after = (mark + t.rstrip().replace("\n", end).encode(encoding) for t in (RACY, FIXED))
    path = write("real/a.cl", before)
    path.chmod(0o750)
    Path("link.cl").symlink_to(path)
    assert cli("check", "link.cl", "--fix").exit_code == 0
    assert path.read_bytes() == after
    assert path.stat().st_mode & 0o777 == 0o750
    assert Path("link.cl").is_symlink()
    assert os.listdir("real") == ["a.cl"]


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
@pytest.mark.parametrize(("mark", "encoding"), [(b"", "latin-1"), (codecs.BOM_UTF8, "utf-8")])
def test_diff_changes_nothing_and_applies(cli, write, mark, encoding):
    before, after = (
        mark + t.rstrip().replace("\n", "\r\n").encode(encoding) for t in (RACY, FIXED)
    )
    path = write("my kernels/a.cl", before)
    outcome = cli("check", path, "--diff", "--fix", "-o", "fix.diff")
    assert (outcome.exit_code, path.read_bytes()) == (1, before)
    assert "would apply 1 fix to 1 file" in outcome.stderr
    subprocess.run(["git", "apply", "--whitespace=nowarn", "fix.diff"], check=True)
    assert path.read_bytes() == after
    again = cli("check", path, "--diff")
    assert (again.exit_code, again.stdout) == (0, "")


def test_a_coloured_diff_escapes_control_characters(cli, write):
    path = write("a.cl", RACY.replace("Größe", "\x1b]0;title\x07"))
    shown = cli("check", path, "--diff", "--color", "always").stdout
    assert f"\x1b[32m+\t{BARRIER}\x1b[0m" in shown
    assert "\x1b]" not in shown


@pytest.mark.parametrize("text", [RACY, FIXED])
def test_standard_input_goes_to_standard_output(cli, write, text):
    on_disk = write("a.cl", "untouched")
    outcome = cli("check", "--fix", "--stdin-filename", on_disk, stdin=text)
    assert (outcome.exit_code, outcome.stdout) == (0, FIXED)
    assert "No findings" in outcome.stderr
    assert on_disk.read_text() == "untouched"


def test_a_file_that_changed_meanwhile_is_left_alone(check, write, monkeypatch):
    changed, other, settle = write("a.cl", RACY), write("b.cl", RACY), Fixer.settle

    def settle_while_the_user_saves(fixer, results):
        changed.write_bytes(b"// newer\n")
        return settle(fixer, results)

    monkeypatch.setattr(Fixer, "settle", settle_while_the_user_saves)
    outcome = check("--fix")
    assert outcome.exit_code == 2
    assert outcome.json()["errors"] == ["a.cl: not fixed: it changed while it was being checked"]
    assert outcome.json()["fixed"] == 1
    assert (changed.read_bytes(), other.read_text("utf-8")) == (b"// newer\n", FIXED)


def test_a_header_is_edited_only_on_request_and_only_once(cli, write):
    header = write("flip.h", HEADER)
    write("a.cl", USER % CALL)
    write("b.cl", USER % CALL)
    assert "(--fix --unsafe-fixes)" in cli("check", "--fix").stdout
    piped = cli("check", "--fix", "--unsafe-fixes", "--stdin-filename", "c.cl", stdin=USER % CALL)
    assert (piped.exit_code, header.read_text()) == (1, HEADER)
    assert cli("check", "--fix", "--unsafe-fixes", "--jobs", "2").exit_code == 0
    assert header.read_text() == HEADER.replace("= at;", f"= at; {BARRIER}")


def test_a_header_stays_if_its_fix_would_break_another_file(check, write):
    header = write("flip.h", HEADER)
    write("a.cl", USER % CALL)
    write("b.cl", USER % f"a[63] = 0; {BARRIER} if (lid == 0) {CALL}")
    report = check("--fix", "--unsafe-fixes").json()
    assert (report["fixed"], header.read_text()) == (0, HEADER)
    assert [d["code"] for d in report["diagnostics"]] == ["missing-barrier"]


def test_a_fix_must_suit_every_variant(cli, write):
    text = (USER % f"if (WHO) {CALL}").replace('#include "flip.h"\n', HEADER)
    text = text.replace("a[63 - at]", "a[at ? 63 - at : 0]")
    path = write("a.cl", text)
    variant = '[[variants]]\nname = "{0}"\ndefines = {{ WHO = "{0}" }}\n'
    write("ldslint.toml", variant.format("1") + variant.format("lid==0"))
    command = "check", path, "--fix", "--ignore", "bank-conflict"
    assert (cli(*command).exit_code, path.read_text()) == (1, text)
    assert cli(*command, "--isolated", "-D", "WHO=1").exit_code == 0


def test_what_the_baseline_accepts_is_not_fixed(cli, write):
    path = write("a.cl", RACY)
    assert cli("check", "--baseline", "base.json", "--write-baseline", "--fix").exit_code == 2
    cli("check", "--baseline", "base.json", "--write-baseline")
    assert cli("check", "--baseline", "base.json", "--fix").exit_code == 0
    assert path.read_text("utf-8") == RACY


def test_only_fix_and_diff_try_fixes_in_a_large_program(check, write, monkeypatch):
    monkeypatch.setattr(limits, "QUICK_FIX_WORK", 10)
    path = write("a.cl", RACY)
    assert check(path, "--no-cache").json()["diagnostics"][0]["fix"] is None
    assert check(path, "--no-cache", "--fix").json()["fixed"] == 1


def c_literals(text):
    return (
        "const char *source =\n" + "".join(f'  "{line}\\n"\n' for line in text.splitlines()) + ";"
    )


def test_a_kernel_in_a_python_string_is_fixed_in_place(cli, write):
    path = write("a.py", f'SOURCE = """\n{RACY}"""\n')
    assert cli("check", path, "--fix").exit_code == 0
    assert path.read_text("utf-8") == f'SOURCE = """\n{FIXED}"""\n'


def test_a_kernel_in_c_literals_gets_no_new_line(cli, write):
    path = write("a.c", c_literals(RACY))
    assert cli("check", path, "--fix").exit_code == 0
    assert path.read_text("utf-8") == c_literals(RACY.replace("[lid]; /*", f"[lid]; {BARRIER} /*"))


def test_no_braces_go_into_a_template(cli, write):
    loop = RACY.replace(STORE, "\tfor (int s = 1; s < 8; s++) a[lid ^ s] = s;\n\t// {0}\n")
    doubled = loop.replace("{\n", "{{\n").replace("\n}\n", "\n}}\n")
    path = write("a.py", text := f'SOURCE = """\n{doubled}""".format(1)\n')
    assert cli("check", path, "--fix", "--unsafe-fixes").exit_code == 1
    assert path.read_text("utf-8") == text


def random_patch(source, generator):
    ends = sorted(generator.randrange(len(source.text) + 1) for _ in range(6))
    spans = {Span(source, start, end) for start, end in zip(ends[::2], ends[1::2], strict=True)}
    return Patch((span, "XYZ"[: generator.randrange(4)]) for span in spans)


def test_two_patches_in_a_row_equal_their_composition():
    generator, source = random.Random(1), SourceFile("a.cl", "abcdefghijklmnop")
    for _ in range(500):
        first = random_patch(source, generator)
        second = random_patch(first.apply(source), generator)
        both = first.then(second)
        assert not both.overlaps
        assert both.apply(source).text == second.apply(first.apply(source)).text


def test_a_read_only_file_is_fixed_only_for_a_user_who_may_write_it(cli, write):
    path = write("k.cl", RACY)
    path.chmod(0o444)
    outcome = cli("check", "--fix", path)
    if os.access(path, os.W_OK):  # the superuser
        assert (outcome.exit_code, BARRIER in path.read_text()) == (0, True)
    else:
        assert (outcome.exit_code, path.read_text()) == (2, RACY)
    assert path.stat().st_mode & 0o777 == 0o444


def transposes(*names):
    """A kernel with a conflict in each of these arrays."""
    lines = [
        *(f"local int {name}[16][16];\n{name}[y][x] = out[x];" for name in names),
        BARRIER,
        *(f"out[16 * y + x] += {name}[x][y];" for name in names),
    ]
    head = "// ldslint: local-size=16,16\nkernel void k(global int *out) {"
    return "\n".join([head, "int x = get_local_id(0), y = get_local_id(1);", *lines, "}\n"])


def test_a_fix_is_kept_though_other_conflicts_then_weigh_more(check, write):
    write("k.cl", transposes("a", "b", "c"))
    assert {d["severity"] for d in check("--min-share", 30).json()["diagnostics"]} == {"note"}
    report = check("--fix", "--min-share", 30).json()
    assert (report["fixed"], report["diagnostics"]) == (3, [])


def test_a_fix_that_is_not_applied_holds_up_no_other(check, write):
    write("k.cl", transposes("a"))
    check("--baseline", "old.json", "--write-baseline")
    write("k.cl", transposes("a", "b"))
    report = check("--fix", "--baseline", "old.json").json()
    assert (report["fixed"], report["baselined"], report["diagnostics"]) == (1, 1, [])
