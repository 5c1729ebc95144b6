"""Targets: their names, their figures, and files that users write."""

import pytest
from support.hardware import kernel
from support.schemas import validate

from ldslint.hardware.targets import all_targets, launch_misfits, resolve_target

CONTRACT = (
    "rv770 evergreen cayman gcn1 gcn cdna1 cdna2 cdna3 cdna4 rdna1 rdna2 rdna3 rdna4 intel-gen9"
    " intel-xe sm_50 sm_52 sm_60 sm_61 sm_70 sm_75 sm_80 sm_86 sm_89 sm_90"
)
NARROW = """
format = 1
name = "narrow"
extends = "gcn"
[figures]
max_group_bytes = 1024
[load]
4 = { banks = 16, lanes = 16, mark = "assumed", source = "a hunch" }
"""


def test_the_listing_has_every_target(cli):
    payload = cli("targets", "--output-format", "json").json()
    validate(payload, "targets")
    assert set(CONTRACT.split()) <= {target["name"] for target in payload["targets"]}
    assert set(CONTRACT.split()) <= set(cli("targets").stdout.split())


def test_only_an_assumed_figure_lacks_a_listed_source(cli):
    for target in cli("targets", "--output-format", "json").json()["targets"]:
        for figure in [*target["figures"].values(), *target["instructions"]]:
            assert (figure["source"] in target["sources"]) == (figure["mark"] != "assumed")


def test_each_alias_leads_to_its_own_target():
    for target in all_targets():
        assert [resolve_target(alias) for alias in target.aliases] == [target] * len(target.aliases)


@pytest.mark.parametrize(
    ("spelling", "name"),
    [
        ("TAHITI", "gcn1"),
        ("gfx90a:sramecc+:xnack-", "cdna2"),
        ("ATI RV770", "rv770"),
        ("Radeon HD 7970", "gcn1"),
        ("SM90", "sm_90"),
    ],
)
def test_names_as_drivers_spell_them(spelling, name):
    assert resolve_target(spelling).name == name


def test_an_unknown_name_gets_the_nearest(cli):
    outcome = cli("targets", "rdan3")
    assert outcome.exit_code == 2
    assert "did you mean `rdna3`" in outcome.stderr


def test_launches_that_do_not_fit():
    old = resolve_target("rv770")
    assert ["no real local memory" in m for m in launch_misfits(old, (64, 1, 1), True)] == [True]
    assert len(launch_misfits(old, (16, 8, 1), False)) == 1
    assert "only 64" in launch_misfits(old, (16, 8, 1), True)[0]
    assert "limit of 256" in launch_misfits(resolve_target("gcn1"), (32, 16, 1), True)[0]
    assert launch_misfits(resolve_target("gcn"), (32, 32, 1), True) == []


def test_a_users_file_changes_the_findings(cli, write):
    write("narrow.toml", NARROW)
    write(
        "a.cl",
        """__kernel __attribute__((reqd_work_group_size(64, 1, 1))) void k(__global int *g) {
            __local int a[512];
            a[get_local_id(0)] = 1;
            barrier(CLK_LOCAL_MEM_FENCE);
            g[get_local_id(0)] = a[get_local_id(0) % 2 * 16];
        }""",
    )
    targets = "--target", "gcn", "--target", "narrow.toml"
    found = cli("check", "a.cl", *targets, "--output-format", "json").json()["diagnostics"]
    assert [(d["code"], d["target"]) for d in found] == [
        ("lds-overflow", "narrow"),
        ("bank-conflict", "narrow"),
    ]
    assert found[1]["details"]["degree"] == 2
    assert "assumed for narrow" in found[1]["notes"][-1]


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("format = 1", "format = 2", "`format` must be 1"),
        ("format = 1", "format = ", "line 2"),
        ('extends = "gcn"', "", "`figures.wave` is missing"),
        ('"gcn"', '"gnc"', "did you mean `gcn`"),
        ('"gcn"', '"bad.toml"', "unknown target"),
        ('"narrow"', '"a\\u001b"', "`name` must be a line of text"),
        ("max_group_bytes", "max_group_byte", "did you mean `max_group_bytes`"),
        ("1024", "true", "`figures.max_group_bytes` must be a whole number"),
        ("max_group_bytes = 1024", "paired_loads = 1", "true or false"),
        ("max_group_bytes = 1024", "component_loads = 1", "whole, single, parts"),
        ("banks = 16", "banks = 0", "`load.4.banks`"),
        ("lanes = 16", "lanes = 24", "equal phases"),
        ("lanes = 16", 'lanes = ["3-0"]', "equal phases"),
        ("lanes = 16", 'lanes = ["all"]', "`load.4.lanes`"),
        ('"assumed"', '"sure"', "`load.4.mark`"),
        ("4 = {", "12 = {", "unknown key `12`"),
    ],
)
def test_a_faulty_file_is_named_with_its_cause(cli, write, old, new, complaint):
    outcome = cli("targets", write("bad.toml", NARROW.replace(old, new)))
    assert outcome.exit_code == 2
    assert "bad.toml: " in outcome.stderr
    assert complaint in outcome.stderr


def test_a_missing_file(cli, tmp_path):
    outcome = cli("targets", tmp_path / "none.toml")
    assert outcome.exit_code == 2
    assert "none.toml: No such file" in outcome.stderr


def test_lockstep_code_breaks_where_lanes_are_scheduled_apart(check, write):
    write(
        "a.cl",
        """kernel __attribute__((reqd_work_group_size(16, 1, 1))) void k(global int *g) {
            volatile local int a[16];
            a[get_local_id(0)] = g[0];
            g[get_global_id(0)] = a[get_local_id(0) ^ 1];
        }""",
    )
    (found,) = check("--select", "lockstep-assumption").json()["diagnostics"]
    assert found["details"]["breaks_on"] == [
        f"sm_{n}" for n in (70, 75, 80, 86, 87, 88, 89, 90, 100, 110, 120)
    ]


def test_a_target_file_is_read_like_a_configuration(cli, write):
    wide = write("wide.toml", 'format = 1\r\nextends = "gcn"\r\n'.encode("utf-16"))
    assert cli("targets", wide).exit_code == 0
    deep = write("deep.toml", "a = " + "[" * 100_000)
    assert cli("targets", deep).stderr.startswith("ldslint: error: deep.toml: ")


def test_unknown_banks_give_races_and_occupancy_but_no_cost(cli, write):
    body = "__local int a[2048]; a[32 * lid] = 1; g[lid] = a[32 * (63 - lid)];"
    path, options = write("k.cl", kernel(body)), ("--target", "adreno", "--output-format", "json")
    found = cli("check", path, *options).json()["diagnostics"]
    assert {each["code"] for each in found} == {"missing-barrier", "low-occupancy"}
    assert cli("occupancy", path, *options).json()["kernels"][0]["groups_per_unit"] == 4
    sites = cli("explain", path, *options).json()["kernels"][0]["sites"]
    assert {(site["degree"], site["cycles"]) for site in sites} == {(None, None)}
    assert "banks of adreno are not known" in cli("explain", path, "--target", "adreno").stdout
