"""The cache may save time, and never change a result."""

import subprocess
import sys
from pathlib import Path

import pytest
from snippets import CLEAN, RACY, RACY_UNLESS_SYNC, codes, strided

from ldslint.batch import cache, run


@pytest.fixture
def checked(write, monkeypatch):
    """The files that were really analyzed. The cache is in its default place."""
    monkeypatch.delenv("LDSLINT_CACHE_DIR")
    names = []

    def check_file(source, *rest, real=run.check_file, **named):
        names.append(source.name)
        return real(source, *rest, **named)

    monkeypatch.setattr(run, "check_file", check_file)
    return names


def entries():
    return list(Path(cache.FOLDER_NAME).glob("v*/*"))


def test_a_second_run_analyzes_only_what_changed(check, write, checked):
    write("a.cl", RACY)
    write("b.cl", strided(8))
    assert check() == check()
    assert checked == ["a.cl", "b.cl"]
    write("a.cl", CLEAN)
    assert "missing-barrier" not in codes(check())
    assert checked[2:] == ["a.cl"]
    assert len(entries()) == 2
    assert Path(cache.FOLDER_NAME, ".gitignore").read_text() == "*\n"


def test_options_and_configuration_are_part_of_the_key(check, write, checked):
    write("a.cl", RACY_UNLESS_SYNC)
    assert codes(check()) == ["missing-barrier"]
    assert codes(check("-DSYNC")) == []
    assert codes(check("--ignore", "missing-barrier")) == []
    write("compile_flags.txt", "-DSYNC")
    assert codes(check()) == []


def test_the_installation_is_part_of_the_key(check, write, checked, monkeypatch):
    check(write("a.cl", RACY))
    monkeypatch.setattr(cache, "_installation", lambda: "another")
    check("a.cl")
    assert checked == ["a.cl", "a.cl"]


def test_a_target_file_is_part_of_the_key(check, write, checked):
    write("a.cl", strided(1))
    for limit, expected in (65536, []), (2048, ["lds-overflow"]):
        write("mine.toml", f'format = 1\nextends = "gcn"\nfigures.max_group_bytes = {limit}')
        assert codes(check("--target", "mine.toml")) == expected


@pytest.mark.parametrize("header", ["sync.h", "inc/sync.h", "far/away/sync.h"])
def test_a_header_that_appears_changes_or_goes(check, write, checked, header):
    def races():
        return check("-Iinc").json()["kernels"][0]["races"]

    write("a.cl", '#include "sync.h"\n' + RACY_UNLESS_SYNC)
    without = races()
    write(header, "#define SYNC\n")
    assert races() == "proved" != without
    write(header, "#define SINK\n")
    assert races() == "found"
    Path(header).unlink()
    assert races() == without
    assert len(checked) == 4


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data.replace(b'"error"', b'"note"'),
        lambda data: bytes(range(256)),
    ],
)
def test_a_damaged_entry_is_ignored(check, write, checked, damage):
    first = check(write("a.cl", RACY))
    [entry] = entries()
    entry.write_bytes(damage(entry.read_bytes()))
    assert check("a.cl") == first


def test_a_cache_that_cannot_be_written_costs_only_time(check, write, checked):
    write(cache.FOLDER_NAME, "a file in the way")
    outcome = check(write("a.cl", RACY))
    assert (outcome.exit_code, outcome.stderr) == (1, "")


def test_no_cache_writes_nothing(check, write, checked):
    check(write("a.cl", RACY), "--no-cache")
    assert not Path(cache.FOLDER_NAME).exists()


def test_a_run_from_the_cache_loads_no_heavy_library(check, write, checked):
    write("ldslint.toml", "target = 'sm_90'\nextend-select = ['unproved']")
    check(write("a.cl", RACY + strided(8)))
    command = [sys.executable, "-X", "importtime", "-m", "ldslint", "check", "a.cl"]
    done = subprocess.run(command, capture_output=True, text=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in loaded
    assert "error[missing-barrier]" in done.stdout
    assert not loaded & {"numpy", "sympy", "z3", "pycparser", "rich", "pygls", "pydantic"}
