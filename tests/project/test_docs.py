"""Runs the examples of the README and of every page in docs/.

A fence with `title="NAME"` writes that file. In a `console` fence, each `$ ldslint` line must
print what follows it, where `...` stands for any text. A `pycon` fence is a doctest.
"""

import doctest
import re
import shlex
import shutil

import pytest
from support.paths import ROOT

import ldslint
from ldslint.app.cli.options import BUILD, FAILURE, FILES, LAUNCH, RULES, TARGET
from ldslint.app.config.files import CONFIG_NAMES, read_config
from ldslint.app.config.layer import PROJECT_KEYS

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r'^```(\w*)(?: title="(.+?)")?\n(.*?)^```$', re.M | re.S)
COMMAND = re.compile(r"^\$ ldslint (.*)\n((?:(?!\$ ).*\n)*)", re.M)

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@each_page
def test_examples(page, cli, write):
    shutil.copytree(ROOT / "samples", "samples")
    names = {}
    for language, title, text in FENCE.findall(page.read_text("utf-8")):
        if title:
            write(title, text)
        if title in CONFIG_NAMES:
            read_config(title)
        if language == "console":
            for command, expected in COMMAND.findall(text):
                outcome = cli(*shlex.split(command, comments=True))
                got, expected = (
                    (t.rstrip() + "\n") for t in (outcome.stdout + outcome.stderr, expected)
                )
                assert doctest.OutputChecker().check_output(expected, got, doctest.ELLIPSIS), got
        if language == "pycon":
            test = doctest.DocTestParser().get_doctest(text, names, page.name, str(page), 0)
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
            assert runner.run(test, clear_globs=False).failed == 0
            names = test.globs


def prose_of(page):
    return FENCE.sub("", page.read_text("utf-8"))


def anchors_of(page):
    headings = re.findall(r"^#+ (.+)", prose_of(page), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def leads_somewhere(link, page):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors_of(target))


@pytest.mark.parametrize(
    "page",
    [*PAGES, ROOT / "CHANGELOG.md", ROOT / "samples/README.md"],
    ids=lambda page: page.relative_to(ROOT).as_posix(),
)
def test_links(page):
    links = re.findall(r"\]\((?!https?:)([^)\s]+)", prose_of(page))
    assert [link for link in links if not leads_somewhere(link, page)] == []


def test_the_changelog_opens_with_this_version():
    newest = re.search(r"^## (.+)", prose_of(ROOT / "CHANGELOG.md"), re.M)[1]
    assert newest in (ldslint.__version__, "Unreleased")


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_the_page_of_rules_is_up_to_date(cli):
    page = (ROOT / "docs/rules.md").read_text("utf-8")
    assert page == cli("rules", "--all").stdout, "run: ldslint rules --all > docs/rules.md"


def test_every_key_and_shared_option_is_documented():
    page = (ROOT / "docs/configuration.md").read_text("utf-8")
    flags = [*BUILD, *LAUNCH, *TARGET, *RULES, *FAILURE, *FILES]
    names = [*PROJECT_KEYS, *(re.split("[ /]", flag.spellings)[0] for flag in flags)]
    assert [name for name in names if f"`{name}`" not in page] == []


def test_one_manual(cli):
    assert cli("rules", "bank-conflict").stdout.startswith("# bank-conflict\n")
    assert "did you mean `bank-conflict`?" in cli("rules", "bank").stderr
