"""Which files a run checks, and which files belong together."""

import subprocess
from pathlib import Path

import pytest
from support.snippets import CLEAN, RACY, codes

from ldslint.app.batch.includers import Includers
from ldslint.app.cli.inputs import named_paths
from ldslint.app.config.project import Project
from ldslint.app.discovery import find_sources
from ldslint.base import limits
from ldslint.base.project import clear_cache, find_header, project_root


@pytest.fixture
def tree(write):
    def make(*names):
        for name in names:
            write(name, "\n")

    return make


def test_folders_give_kernel_files_and_named_files_are_kept(tree):
    tree("b.cl", "a.ocl", "s/c.clh", "s/D.CL", "e.opencl", "host.py", "x.h", ".venv/v.cl")
    found = find_sources([".", "host.py", "./b.cl"]).files
    assert found == ["a.ocl", "b.cl", "e.opencl", "s/D.CL", "s/c.clh", "host.py"]


def test_a_missing_path_is_reported_and_the_rest_is_found(tree):
    tree("a.cl")
    found = find_sources(["gone.cl", "a.cl"])
    assert (found.files, found.unreadable) == (["a.cl"], [("gone.cl", "No such file or directory")])


def test_gitignore_is_honoured_at_every_level(tree, write):
    tree(".git/HEAD", "build/a.cl", "s/a.gen.cl", "s/keep.gen.cl", "s/top.cl", "top.cl")
    write(".gitignore", b"build/\r\n*.gen.cl\r\n/top.cl\r\n!\r\nbad\\\r\n\xff\r\n")
    write("s/.gitignore", "!keep.gen.cl\n")
    assert find_sources(["."]).files == ["s/keep.gen.cl", "s/top.cl"]
    assert find_sources(["s"]).files == ["s/keep.gen.cl", "s/top.cl"]
    assert find_sources(["build", "top.cl"]).files == ["build/a.cl", "top.cl"]


def test_named_files_are_excluded_only_by_force(tree):
    tree("a.cl", "old/b.cl")

    def exclude(path):
        return "old" in Path(path).parts

    assert find_sources(["."], exclude).files == ["a.cl"]
    assert find_sources(["old/b.cl"], exclude).files == ["old/b.cl"]


@pytest.mark.parametrize("has_git", [True, False])
def test_a_folder_holds_what_git_would_track(tree, write, has_git):
    tree("src/k.cl", "src/k.ocl", "gen/tracked.ocl")
    write(".gitignore", "*\n!*/\n!*.cl\n")
    if has_git:
        subprocess.run("git init -q . && git add -f gen", shell=True, check=True)
    assert find_sources(["."]).files == ["gen/tracked.ocl"] * has_git + ["src/k.cl"]


def test_whatever_is_passed_over_is_named(check, write):
    write("project/s/a.cl", CLEAN)
    write("project/binary.cl", b"\x7fELF\0\0\1")
    write("project/.hidden/b.cl", RACY)
    write("outside/c.cl", RACY)
    links = {"up": "..", "self.cl": "self.cl", "twin.cl": "a.cl", "out": "../../outside"}
    for link, target in links.items():
        Path("project/s", link).symlink_to(target)
    outcome = check("project")
    assert (outcome.exit_code, len(outcome.json()["kernels"])) == (0, 1)
    named = sorted(
        line.split(": ")[2].removeprefix("project/") for line in outcome.stderr.splitlines()
    )
    assert named == [".hidden", "binary.cl", "s/out", "s/self.cl"]


def test_a_string_hides_no_kernel_of_its_file(check, write):
    text = f'constant char stub[] = "kernel void stub(global int *p) {{ }}";\n{RACY}'
    assert codes(check(write("k.cl", text))) == ["missing-barrier"]


def test_includers_are_found_as_a_check_finds_headers(write):
    write("inc/base.h", '#include "mid.h"')
    write("inc/mid.h", '#include "base.h"')
    write("k/direct.cl", '# include "../inc/base.h"')
    write("k/inactive.cl", '#if 0\n#include "../inc/base.h"\n#endif')
    write("k/indirect.cl", "#include <mid.h>")
    write("k/macro.cl", "#define Q(x) #x\n#define H Q(../inc/base.h)\n#include H")
    write("forced/ldslint.toml", "includes = ['../inc/mid.h']")
    write("forced/forced.cl", "")
    write("option/ldslint.toml", """defines = { H = '"base.h"' }\ninclude-dirs = ['../inc']""")
    write("option/option.cl", "#include H")
    write("other/base.h", "")
    write("other/namesake.cl", '#include "base.h"')
    found = [Path(path).stem for path in Includers(Project()).of("inc/base.h")]
    assert found == ["forced", "direct", "inactive", "indirect", "macro", "option"]


@pytest.mark.parametrize("header", ["body.h", "body.cl"])
def test_the_hook_checks_a_header_s_kernels_through_their_includer(check, write, header):
    write(header, "kernel void k(global int *d) { local int t[N]; t[get_local_id(0)] = d[0]; }")
    write("k.cl", f'#define N 32\n#include "{header}"')
    assert "out-of-bounds" in codes(check("--force-exclude", "--local-size", 64, header))


@pytest.mark.parametrize(
    "content", ["// builds the __kernel\ntemplate<class T> int f(cl::Kernel kernel);", b"\0\1\0\2"]
)
def test_a_host_s_header_or_a_binary_file_passes_the_hook(check, write, content):
    outcome = check("--force-exclude", write("host.hpp", content))
    assert (outcome.exit_code, codes(outcome)) == (0, [])


def test_a_link_keeps_its_own_configuration(check, write):
    write("a/k.cl", "kernel void k(global int *d) { local int t[64]; t[get_local_id(0)] = d[0]; }")
    write("a/ldslint.toml", "local-size = 64")
    write("b/ldslint.toml", "local-size = 128")
    Path("b/k.cl").symlink_to("../a/k.cl")
    assert codes(check()) == ["out-of-bounds"]


def test_wildcards_are_expanded_on_windows(tree, monkeypatch):
    tree("a.cl", "b.cl")
    monkeypatch.setattr("sys.platform", "win32")
    assert named_paths(["*.cl", "*.ocl"]) == ["a.cl", "b.cl", "*.ocl"]


def test_the_root_is_the_repository_or_the_working_folder(tree, monkeypatch):
    tree("repo/.git", "repo/s/a.cl", "loose/s/a.cl")
    top = Path.cwd()
    assert project_root("repo/s/a.cl") == top / "repo"
    assert project_root("loose/s/a.cl") == top
    monkeypatch.chdir("repo")
    assert project_root("../loose/s/a.cl") == top / "loose/s"


def test_the_nearest_header_wins(tree):
    tree("a/inc/x.h", "b/inc/x.h", "b/inc/deep/x.h", "b/src/k.cl")
    root = Path.cwd()
    assert find_header("x.h", Path("b/src"), root) == root / "b/inc/x.h"
    assert find_header("../deep/x.h", Path("a"), root) == root / "b/inc/deep/x.h"
    assert find_header("eep/x.h", Path("a"), root) is None


def test_the_listing_is_cached_and_bounded(tree, monkeypatch):
    root = Path.cwd()
    assert find_header("x.h", root, root) is None
    tree("deep/x.h")
    assert find_header("x.h", root, root) is None
    clear_cache()
    assert find_header("x.h", root, root) == root / "deep/x.h"
    clear_cache()
    monkeypatch.setattr(limits, "PROJECT_FILES", 1)
    assert find_header("x.h", root, root) is None


def test_a_folder_whose_kernels_git_ignores_says_so(check, write):
    write("made/a.cl", RACY)
    write("made/.gitignore", "*.cl\n")
    assert "made/a.cl: not checked: git ignores it" in check("made").stderr
    assert "git ignores" not in check("made", "--exclude", "a.cl").stderr
    assert codes(check("made/a.cl")) == ["missing-barrier"]
