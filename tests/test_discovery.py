"""Which files a run checks, and which files belong together."""

from pathlib import Path

import pytest

from ldslint import limits
from ldslint.discovery import find_sources, includers
from ldslint.project import clear_cache, find_header, project_root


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
        return "old" in path.relative_to(Path.cwd()).parts

    assert find_sources(["."], exclude).files == ["a.cl"]
    assert find_sources(["old/b.cl"], exclude).files == ["old/b.cl"]


def test_link_loops_and_binary_files_are_passed_over(tree, write):
    tree("s/a.cl")
    write("binary.cl", b"\x7fELF\0\0\1")
    write("wide.cl", "int x;".encode("utf-16"))
    for link, target in ("s/up", ".."), ("s/self.cl", "self.cl"), ("s/twin.cl", "a.cl"):
        Path(link).symlink_to(target)
    found = find_sources(["."])
    assert (found.files, found.unreadable) == (["wide.cl", "s/a.cl"], [])


def test_includers_are_followed_through_headers_and_macros(write):
    write("inc/base.h", '#include "mid.h"')
    write("inc/mid.h", '#include "base.h"')
    write("k/direct.cl", '# include "../inc/base.h"')
    write("k/indirect.cl", "#include <mid.h>")
    write("k/macro.cl", "#include QUOTE(INCLUDE_DIR/base.h)")
    write("other/base.h", "")
    write("other/namesake.cl", '#include "base.h"')
    found = includers("inc/base.h", Path.cwd())
    assert [path.name for path in found] == ["direct.cl", "indirect.cl", "macro.cl"]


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
