"""bank-conflict where values are unknown, and the rules on occupancy and size."""

import pytest
from support.hardware import explained, findings, kernel

ARGUMENTS = "int n, int m"
GID = "get_global_id(0)"


@pytest.mark.parametrize(
    ("body", "degree", "reported"),
    [
        # What the whole group shares only rotates the banks.
        ("a[n + lid] = 1;", 1, None),
        ("a[get_group_id(0) + 8 * lid] = 1;", 8, 8),
        ("a[g[0] + 8 * lid] = 1;", 8, 8),
        ("a[((uint)n + 8u * lid) * 2u] = 1;", 16, 16),
        ("a[(lid + n & 63) * 4] = 1;", 4, 4),
        ("for (int i = 0; i < n; i++) a[32 * lid + i] = 1;", 32, 32),
        ("for (int i = lid; i < n; i += 64) a[4 * i] = 1;", 4, 4),
        ("for (int s = n; s > 0; s /= 2) if (lid < s) a[lid] = a[lid + s];", 1, None),
        ("for (int i = 0; i < 300; i++) a[lid * (i == 250 ? 16 : 1)] = 1;", 16, 16),
        # Guards.
        (f"if ({GID} < n) a[32 * lid] = 1;", 32, 32),
        (f"if ({GID} >= n && {GID} < m) a[32 * lid] = 1;", 32, 32),
        (f"if ({GID} + n < m && {GID} < g[0]) a[32 * lid] = 1;", 32, 32),
        ("if (n == 7) a[32 * lid] = 1;", 32, 32),
        ("if (lid == n) a[32 * lid] = 1;", 1, None),
        (f"if ({GID} == n - 1) a[32 * lid] = 1;", 1, None),
        ("if (lid < n) a[2048 * lid] = 1;", 2, 2),
        ("if (lid >= 56 && lid < n) a[512 * (lid - 56)] = 1;", 8, 8),
        ("if (g[lid]) a[32 * lid] = 1;", None, None),
        ("if (g[lid]) a[lid] = 1;", 1, None),
        # Data.
        ("a[g[lid]] = 1;", None, None),
        ("a[g[lid] & 31] = 1;", 1, None),
        ("if (lid == 0) a[g[lid]] = 1;", 1, None),
        ("a[g[lid] * 64 + lid] = 1;", 1, None),
        ("a[(g[lid] & 7) * 256 + 4 * lid] = 1;", 4, 4),
        ("a[64 * lid + (g[lid] & 1) * 32] = 1;", 32, 32),
        ("a[(g[lid] & 63) * 32] = 1;", None, 32),
        ("a[(g[lid] & 1) * 32] = 1;", None, None),
        ("a[g[lid] * 32 + lid % 16] = 1;", None, None),
        # Turns at one word are no bank conflict.
        ("atomic_add(a, lid);", 1, None),
        ("atomic_add(a + lid / 8 * 32, lid);", 4, 4),
    ],
)
def test_degrees_with_unknowns(cli, body, degree, reported):
    source = kernel(f"__local int a[4096]; {body}", parameters=ARGUMENTS)
    assert {site["degree"] for site in explained(cli, source)["k"]} == {degree}
    found = findings(cli, source, "bank-conflict")
    assert [each["details"]["degree"] for each in found] == ([reported] if reported else [])


TRANSPOSE = kernel("__local int t[16][PITCH];\nt[y][lid] = 1;\ng[lid] = t[lid][y];", "16,16")


def test_a_finding_says_who_collides_and_what_it_wastes(cli):
    (found,) = findings(cli, TRANSPOSE, "bank-conflict", "-DPITCH=16")
    assert found["severity"] == "warning"
    assert found["message"] == "reading `t` takes 8 cycles where 1 would do"
    assert found["label"] == "byte address 64*lid0 + 4*lid1"
    assert found["details"]["work_items"] == [[x, 0, 0] for x in range(0, 16, 2)]
    assert (found["details"]["wasted_cycles"], found["details"]["share"]) == (56, 0.778)
    assert "(0,0), (2,0), (4,0) and 5 more" in found["notes"][0]


def test_min_degree_decides_between_note_and_warning(cli):
    for options, severity in ((), "note"), (("--min-degree", 2), "warning"):
        found = findings(cli, TRANSPOSE, "bank-conflict", "-DPITCH=17", *options)
        assert [each["severity"] for each in found] == [severity] * 2


def test_a_conflict_that_rests_on_a_guess_is_a_note(cli):
    found = findings(cli, TRANSPOSE, "bank-conflict")
    assert found
    assert all(each["severity"] == "note" and "`PITCH`" in each["message"] for each in found)
    (found,) = findings(cli, kernel("__local int a[N]; a[8 * lid] = 1;"), "bank-conflict")
    assert found["severity"] == "warning"


def test_a_conflict_that_every_power_of_two_has_still_rests_on_the_guess(cli):
    (found,) = findings(cli, kernel("__local int a[N]; a[N * (lid % 4)] = 1;"), "bank-conflict")
    assert found["severity"] == "note" and found["details"]["guessed"] == ["N"]


@pytest.mark.parametrize("row", ["lid", "(uint)lid", "get_local_id(0)"])
def test_a_pitch_from_an_argument_gets_the_values_that_conflict(cli, row):
    source = kernel(f"a[{row} * pitch + y] = 1;", "32,2", "__local int *a, int pitch")
    (found,) = findings(cli, source, "bank-conflict")
    assert found["severity"] == "note"
    assert "`pitch % 32` is 0" in found["message"]
    assert "no conflict when `pitch` is odd" in found["notes"]
    for pitch in 40, 48, 51:
        (site,) = explained(cli, source, "--arg", f"pitch={pitch}")["k"]
        assert site["degree"] == found["details"]["pitch"]["degrees"][pitch % 32]


def test_an_inferred_shape_is_named(cli):
    source = "kernel void k() { local int a[64 * 8]; a[get_local_id(0) * 8] = 1; }"
    (found,) = findings(cli, source, "bank-conflict")
    assert found["message"].endswith("in a group of 64")


@pytest.mark.parametrize(
    ("rule", "size", "body", "fires"),
    [
        ("low-occupancy", "64", "__local int a[1536]; a[lid] = 1;", True),
        ("low-occupancy", "64", "__local int a[1400]; a[lid] = 1;", False),
        ("low-occupancy", "256", "__local int a[4096]; a[lid] = 1;", False),
        ("low-occupancy", "64", "__local int a[20000]; a[lid] = 1;", False),
        ("partial-wavefront", "10,8", "__local int a[64]; a[lid] = 1;", True),
        ("partial-wavefront", "16,8", "__local int a[64]; a[lid] = 1;", False),
        ("partial-wavefront", "1", "g[0] = 1;", False),
        ("lds-overflow", "64", "__local int a[16384], b[1]; a[lid] = b[0] = 1;", True),
        ("lds-overflow", "64", "__local int a[16384], unused[1]; a[lid] = 1;", False),
        ("lds-overflow", "64", "__local int a[N][N][N][N]; a[0][0][0][lid] = 1;", False),
        ("lds-overflow", "64", "__local int a[20000], b[N]; a[lid] = b[lid] = 1;", True),
    ],
)
def test_rules_on_size(cli, rule, size, body, fires):
    assert len(findings(cli, kernel(body, size), rule)) == fires


@pytest.mark.parametrize(
    ("body", "accesses"),
    [
        ("for (int i = 0; i < 4096; i++) a[i] = 0;", 4096),
        ("for (int i = 0; i < 64; i++) g[i] = a[i] * 2;", 64),
        ("for (int i = 0; i < 500; i++) a[i] += g[i];", 500),
        ("for (int i = 0; i < 16; i++) for (int j = 0; j < 16; j++) a[16 * i + j] = j;", 256),
        ("for (int i = 0; i < 16; i++) a[i] = 0;", None),
        ("for (int i = 0; i < n; i++) a[i] = 0;", None),
        ("for (int i = 1; i < 500; i++) a[i] += a[i - 1];", None),
        ("for (int i = 0; i < 500; i++) a[g[i]]++;", None),
        ("for (int i = 0; i < 500; i++) a[0] += a[i + 1];", None),
        ("for (int i = 0; i < 500; i++) n += a[i]; g[0] = n;", None),
        ("for (int i = 0; i < 500; i++) { n += a[i]; a[i] = n; }", None),
        ("for (int i = 0; i < 64; i++) { n += a[i]; a[i] = n; }", None),
    ],
)
def test_serial_access(cli, body, accesses):
    source = kernel(f"__local int a[4096]; if (lid == 0) {{ {body} }}", parameters=ARGUMENTS)
    found = findings(cli, source, "serial-access")
    assert [each["details"]["accesses"] for each in found] == ([accesses] if accesses else [])


def test_a_loop_that_the_group_shares_is_not_serial(cli):
    source = kernel("__local int a[4097]; for (int i = lid; i < 4097; i += 64) a[i] = 0;")
    assert findings(cli, source, "serial-access") == []


STRIDED = "a[8 * lid] = 1;"
BUSY = "for (int i = 0; i < 1000; i++) b[lid] = i;"


@pytest.mark.parametrize(
    ("body", "options", "severity"),
    [
        (STRIDED, (), "warning"),
        (STRIDED + BUSY, (), "note"),
        (STRIDED + BUSY, ("--min-share", "0.5"), "warning"),
        (STRIDED + BUSY, ("--min-degree", "3"), "warning"),
        (STRIDED + BUSY, ("--min-degree", "3", "--min-share", "5%"), "note"),
        # What grows with an argument outweighs what does not, unless an array or the host ends it.
        (f"{STRIDED} for (int i = 0; i < n; i++) b[lid] = i;", (), "note"),
        (f"{STRIDED} for (int i = 0; i < n; i++) b[lid] = i;", ("--arg", "n=3"), "warning"),
        (f"{STRIDED} for (int i = lid; i < n; i += 64) b[i] = i;", (), "warning"),
        (f"{STRIDED} for (int i = 0; i < min(n, 9); i++) b[lid] = i;", (), "warning"),
        (f"{STRIDED} for (int i = 0; i < g[0]; i++) b[lid] = i;", (), "warning"),
        # An unknown count is never small, except beside what runs as often.
        (f"for (int r = 0; r < n; r++) {STRIDED} {BUSY}", (), "warning"),
        (f"for (int r = 0; r < g[0]; r++) {STRIDED} {BUSY}", (), "warning"),
        (f"for (int r = 0; r < n; r++) {{ {STRIDED} {BUSY} }}", (), "note"),
        (f"if (n > 3) {STRIDED} else {BUSY}", (), "warning"),
    ],
)
def test_a_conflict_blocks_only_if_it_matters(cli, body, options, severity):
    source = kernel(f"__local int a[512], b[256]; {body}", parameters=ARGUMENTS)
    assert [each["severity"] for each in findings(cli, source, "bank-conflict", *options)] == [
        severity
    ]


@pytest.mark.parametrize("share", ["-1", "101", "nan", "five"])
def test_a_share_is_a_percentage(cli, share):
    outcome = cli("check", "-", f"--min-share={share}", stdin="")
    assert outcome.exit_code == 2 and "--min-share: expected a percentage" in outcome.stderr


def test_the_summary_names_the_three_costliest_arrays(cli):
    arrays = {"a": 4, "b": 32, "c": 8, "d": 16}
    body = "".join(
        f"__local int {name}[2048]; {name}[{n} * lid] = 1;" for name, n in arrays.items()
    )
    lines = cli("check", "-", "--no-cache", stdin=kernel(body)).stdout.splitlines()
    assert [line.split()[:2] for line in lines[-4:-1]] == [
        ["52%", "`b`"],
        ["25%", "`d`"],
        ["12%", "`c`"],
    ]


def test_a_table_costs_what_uniform_data_would(cli):
    shared, own = "a[g[lid] & 4095] = 1;", "a[64 * lid + (g[lid] & 63)] = 1;"
    for body in shared, own:
        source = kernel(f"__local int a[4096]; for (int i = 0; i < 100; i++) {body}")
        (site,) = explained(cli, source)["k"]
        assert site["cycles"] is None
        # 32 picks among 32 banks put 3.53 into the fullest, on average.
        assert site["estimate"]["cycles"] == pytest.approx(200 * 3.53, rel=0.05)
        found = findings(cli, source, "bank-conflict")
        assert [each["details"]["estimated"] for each in found] == [True] * (body is own)


def test_the_advised_pitch_keeps_a_cast_aligned(cli):
    body = "a[lid * pitch] = 1;\ng[lid] = ((__local int4 *)(a + y * pitch))[lid].x;"
    source = kernel(body, "32,2", "__local int *a, int pitch")
    found = findings(cli, source, "bank-conflict")[0]
    assert "`pitch % 32` is 4, 12, 20 or 28" in found["help"]
    assert any(note.startswith("a misaligned access when") for note in found["notes"])


def test_a_small_conflict_that_blocks_names_the_share_of_its_array(cli):
    body = "a[4 * lid] = 1;\nfor (int i = 0; i < n; i++) a[32 * lid + i] = 1;"
    small, large = findings(cli, kernel(body, "64", "__local int *a, int n"), "bank-conflict")
    assert small["severity"] == "warning"
    assert any(note.startswith("all the conflicts of `a` waste") for note in small["notes"])
    assert not any(note.startswith("all the conflicts") for note in large["notes"])
