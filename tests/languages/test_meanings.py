"""Corners of C in which a misread value would prove a racy kernel. Each value is clang's."""

import pytest
from support.judges import clang, needs_clang

import ldslint

OVERLOAD = "__attribute__((overloadable)) int g"
PAIR = "typedef struct { int a, b; } P;"
LOOSE = "typedef struct { char c; int a; } S;"

# What stands before a function, its body, and what it returns.
READ = [
    ("", "switch (1) { case 0x100000001L: return 1; } return 2;", 1),
    ("enum { A = 0xFFFFFFFFu };", "return sizeof(A) + (A == -1);", 5),
    ("", "int a[][2] = {{1}, {2}, {}}; return sizeof(a) + a[2][1];", 24),
    ("", "int a[] = {1, {}}; return sizeof(a) + a[1];", 8),
    ("typedef struct { int a[2]; } S;", "S s = {{1, 2}, .a = {7}}; return s.a[0] + s.a[1];", 7),
    (
        PAIR + "typedef struct { struct { P p; int c; } q; int d; } R;",
        "P p = {1, 2}; R r = {p, 3, 4}; return 10 * r.d + r.q.c;",
        43,
    ),
    (
        "typedef struct { union { char c; struct { char d, e; }; }; int b; } S;",
        "S s = {1, 2}, t = {.d = 1, 2, 3}; return 10 * s.b + t.b;",
        23,
    ),
    ("typedef struct { char c; struct Tag { int z; }; } S;", "return sizeof(S);", 1),
    (f"#pragma pack(1)\n#pragma pack(0)\n{LOOSE}", "return sizeof(S);", 8),
    (f"#define ONE 1\n#pragma pack(ONE)\n{LOOSE}", "return sizeof(S);", 5),
    (
        f"#pragma pack(push, a, 1)\n#pragma pack(push, 2)\n#pragma pack(pop, a)\n{LOOSE}",
        "return sizeof(S);",
        8,
    ),
    (f"{OVERLOAD}(int2 a) {{ return 1; }} {OVERLOAD}(float a) {{ return 2; }}", "return g(1);", 2),
    ("", "int x = 0; again: x++; if (x < 3) goto again; return x;", 3),
]
NOT_READ = [
    ('constant char s[2][4] = {"ab", "cd"};', "return s[1][1];", 100),
    ("", "int x = 0; { again: x++; } if (x < 3) goto again; return x;", 3),
    ("", "int a[4] = {[0 ... 2] = 5}; return a[1];", 5),
    (
        f"{OVERLOAD}(const int *a) {{ return 2; }} {OVERLOAD}(int *a) {{ return 1; }}",
        "int x = 0; return g(&x);",
        1,
    ),
    (
        '#define R 1\n_Pragma("push_macro(\\"R\\")")\n#undef R\n#define R 2\n'
        '_Pragma("pop_macro(\\"R\\")")',
        "return R;",
        1,
    ),
]


def function(before, body):
    return f"{before}\nint f(void) {{ {body} }}\n"


def checked(before, body, value):
    """The kernel has a race just if `f` returns the value."""
    store = f"t[f() == {value} ? 0 : i] = i;"
    kernel = f"kernel void k() {{ local int t[64]; int i = get_local_id(0); {store} }}"
    return ldslint.check_source(function(before, body) + kernel, "a.cl", local_size=64)


@pytest.mark.parametrize("case", READ)
def test_the_value_is_that_of_c(case):
    assert [each.code for each in checked(*case).diagnostics] == ["data-race"]


@pytest.mark.parametrize("case", NOT_READ)
def test_what_is_not_understood_is_neither_proved_nor_called_wrong(case):
    report = checked(*case)
    assert report.kernels[0].races == "undecided"
    assert "syntax-error" not in [each.code for each in report.diagnostics]


@needs_clang
@pytest.mark.parametrize(("before", "body", "value"), READ + NOT_READ)
def test_clang_gives_the_value(before, body, value):
    code = clang(function(before, body), "-O2", "-S", "-emit-llvm", "-w", "-o", "-")
    assert code.partition("@f()")[2].splitlines()[1].strip() == f"ret i32 {value}"


def test_a_struct_as_an_index_stops_only_its_kernel():
    report = checked(PAIR, "P p = {1, 2}; int a[2] = {0}; return a[p];", 0)
    assert (report.errors, report.kernels[0].races) == ((), "undecided")
