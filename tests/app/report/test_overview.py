"""The first view: totals, and a list that sorts, filters and searches."""

import pytest
from selenium.webdriver import Keys
from selenium.webdriver.support.ui import Select
from support.snippets import CLEAN, reverse, strided

NAMES = "#kernels tbody a"


@pytest.fixture
def project(write):
    write("a/slow.cl", strided(4, "cheap") + strided(16, "costly").replace("1024", "8192"))
    write("b/other.cl", "kernel void idle() {}\n" + CLEAN + reverse("racy"))
    write("ldslint.toml", '[severity]\nmissing-barrier = "warning"\n')


def test_it_opens_on_totals_and_a_row_for_each_kernel_by_gravity(report, project):
    page = report()
    assert page.texts(NAMES) == ["racy", "costly", "cheap", "reverse", "idle"]
    assert page.texts("#totals b") == ["5", "1", "1", "0", "3", "2"]
    assert page.text("#totals [aria-pressed=true]") == "5 kernels, 4 sharing memory"
    assert page.texts("#row-0 td")[:2] == ["found", "missing-barrierwarning"]
    assert page.texts("#row-1 td")[2:] == ["60", "94%", "32,768", "5%"]
    assert page.texts("#row-4 td") == ["shares no memory", *[""] * 5]
    assert not page.one("#view").is_displayed()


def test_a_tiny_estimated_share_has_one_sign(report, project):
    page = report()
    assert page.run("return [percent(0.001, false), percent(0.5, false)]") == ["<1%", "~50%"]


def test_a_share_is_not_small_because_its_loop_has_no_count(report, write):
    source = (
        strided(1)
        .replace("*data)", "*data, int n)")
        .replace(
            "data[i] = tile[(63 - i) * 1];",
            "for (int k = 0; k < 200; k++) data[i] += tile[i + k];"
            " for (int k = 0; k < n; k++) data[i] += tile[(8 * i + k) % 1024];",
        )
    )
    assert report(write("a.cl", source)).texts("#row-0 td")[3] in ("~87%", "~88%")


def test_it_sorts_filters_and_searches_and_its_address_keeps_that(report, project):
    page = report()
    page.click("th [value=kernel]")
    assert page.texts(NAMES) == ["cheap", "costly", "idle", "racy", "reverse"]
    page.click("th [value=wasted]")
    assert page.texts(NAMES) == ["costly", "cheap", "racy", "reverse", "idle"]
    page.click("th [value=wasted]")
    assert page.texts(NAMES) == ["racy", "reverse", "cheap", "costly", "idle"]
    assert page.text("[aria-sort=ascending]") == "Wasted cycles"
    page.click("#totals [value=proved]")
    assert page.texts(NAMES) == ["reverse", "cheap", "costly"]
    Select(page.one("#rule")).select_by_visible_text("bank-conflict")
    assert page.texts(NAMES) == ["cheap", "costly"]
    page.one("#search").send_keys("A/slow ly")
    for _ in "typed", "reloaded":
        assert (page.texts(NAMES), page.text("#count")) == (["costly"], "1 of 5 rows")
        assert page.one("#search").get_property("value") == "A/slow ly"
        page.reload()


def test_a_kernel_has_a_row_for_each_target_and_counts_once(report, write):
    page = report(write("a.cl", reverse()), "--target", "gcn", "--target", "rdna3")
    assert page.texts("#totals b")[:3] == ["1", "1", "1"]
    Select(page.one("#on")).select_by_visible_text("rdna3")
    assert page.texts("#kernels th small") == ["a.cl, rdna3"]
    assert not page.open_kernel().all(".sharers")


def test_the_list_follows_escape_back_and_forward(report, project):
    page = report(at="#sort=kernel").open_kernel("costly")
    page.click("[rel=next]")
    assert (page.text("#kernel"), page.text("nav span")) == ("idle", "3 of 5")
    page.press(Keys.ESCAPE)
    assert page.focus.text == page.text("[aria-current] a") == "idle"
    assert page.texts(NAMES)[0] == "cheap"
    page.back()
    page.back()
    assert (page.text("#kernel"), page.text("nav span")) == ("costly", "2 of 5")
    page.back()
    assert page.focus.text == page.text("[aria-current] a") == "costly"
    page.forward()
    assert page.one("#kernel").is_displayed() and not page.one("#kernels").is_displayed()


def test_a_thousand_kernels_are_drawn_only_as_needed(report, write):
    write("a.cl", "".join(f"kernel void k{number}() {{}}\n" for number in range(1000)))
    page = report()
    assert (len(page.texts(NAMES)), page.text("#count")) == (200, "1000 rows")
    page.click("#more")
    assert (len(page.texts(NAMES)), page.focus.text) == (400, "k200")
    page.one("#search").send_keys("k987")
    assert page.texts(NAMES) == ["k987"]
    page.run("location.hash = 'file=a.cl&kernel=k700&target=gcn'")
    page.settle()
    page.press(Keys.ESCAPE)
    assert page.focus.text == "k700"
    assert 0 < page.box("[aria-current]")["top"] < page.run("return innerHeight")


def test_a_report_without_kernels_says_so(report, write):
    assert report(write("a.cl", "")).text("#count") == "No kernel was found."
