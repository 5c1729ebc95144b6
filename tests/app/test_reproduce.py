"""`ldslint reproduce`, and what Oclgrind makes of its files."""

import subprocess
from pathlib import Path

import pytest
from support.judges import needs_oclgrind
from support.snippets import BARRIER, CLEAN, HELPER, RACY, caller


def kernel(body):
    head = "kernel void k(global float4 *g, local int *a, int n, float gain) {\n"
    return f"// ldslint: local-size=32\n{head}int x = get_local_id(0);\n{body}\n}}\n"


def judged(outcome):
    assert outcome.exit_code == 0, outcome.stderr
    return subprocess.run(outcome.stdout, shell=True, capture_output=True, text=True).stderr


@needs_oclgrind
@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("a[x] = x; g[x].x = a[AT];", "data race"),
        ("if (get_group_id(0) == 3) a[0] = g[x].y * 64 * gain;", "data race"),
        (f"if (get_global_id(0) >= n) return; {BARRIER} g[get_global_id(0)] = 0;", "divergence"),
        ("local int t[32]; t[x + 1] = x; if (x < 31) g[x].x = t[x + 1];", "Invalid write"),
        (f"if (x < 9) a[x] = 1; {BARRIER} g[x].x = a[x];", "Uninitialized"),
        (f"g[x] = x; {BARRIER} g[64 + x] = g[31 - x];", "data race at global"),
    ],
)
def test_oclgrind_shows_the_finding(cli, write, body, said):
    write("k.cl", kernel(body))
    text = judged(cli("reproduce", "k.cl:4", "-o", "out", "-D", "AT=(31 - x)"))
    assert said in text and body in text


@needs_oclgrind
def test_a_kernel_with_images_is_shown_too(cli, write):
    body = "a[x] = read_imageui(in, how, (int2)(x, 0)).x; write_imagei(out, x, (int4)(a[31 - x]));"
    images = "__read_only image2d_t in, sampler_t how, write_only image1d_buffer_t out"
    write("k.cl", kernel(body).replace("global float4 *g", images))
    text = judged(cli("reproduce", "k.cl:4", "-o", "out"))
    assert "data race" in text and body in text


@needs_oclgrind
def test_an_undefined_type_that_indexes_is_an_integer(cli, write):
    body = "INDEX i = x; REAL r = g[i].x; a[i] = x; g[i].x = a[31 - i] + sqrt(r);"
    write("k.cl", kernel(body))
    assert "data race" in judged(cli("reproduce", "k.cl:4", "-o", "out"))


@needs_oclgrind
def test_sub_groups_and_halves_have_stand_ins(cli, write):
    body = (
        "half h = g[x].x * 0.5f; a[get_sub_group_local_id()] = sub_group_reduce_add(x) + h;"
        " g[x].x = a[31 - x];"
    )
    write("k.cl", "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n" + kernel(body))
    text = judged(cli("reproduce", "k.cl:5", "-o", "out"))
    assert "data race" in text and "FATAL" not in text


@needs_oclgrind
def test_a_header_needs_its_program(cli, write):
    write("inc/flip.h", f"#pragma once\n#ifdef NEVER\n#include <absent.h>\n#endif\n{HELPER}")
    write("k.cl", caller("k", "flip.h"))
    assert "--main" in cli("reproduce", "inc/flip.h:9", "-o", "out").stderr
    outcome = cli("reproduce", "inc/flip.h:9", "--main", "k.cl", "-I", "inc", "-o", "out")
    assert "data[i] = tile[63 - i];" in judged(outcome)


def test_it_overwrites_only_its_own_files(cli, write):
    write("kernel.cl", RACY)
    assert cli("reproduce", "kernel.cl:7", "-o", ".").exit_code == 2
    assert Path("kernel.cl").read_text() == RACY and not Path("run.sim").exists()
    assert [cli("reproduce", "kernel.cl:7", "-o", "out").exit_code for _ in range(2)] == [0, 0]


@pytest.mark.parametrize(("place", "said"), [("k.cl", "name the line"), ("k.cl:7", "no finding")])
def test_a_place_without_a_finding_is_an_error(cli, write, place, said):
    write("k.cl", CLEAN)
    outcome = cli("reproduce", place, "-o", "out")
    assert outcome.exit_code == 2 and said in outcome.stderr
