"""The manual's examples run, and its links lead where they say."""

import doctest
import re
from urllib.parse import parse_qsl, urlsplit

import pytest

import lecture_core
from lecture_core import outline, ratio
from lecture_core.lessons.challenge.game import GAME
from lecture_core.teaching.frames import frame
from lecture_core.teaching.links import decode
from tests.support.browser import ROOT

LIBRARY = (ROOT / "docs" / "library.md").read_text(encoding="utf-8")
PLAN = re.findall(
    r"\((http://localhost:8501\S*)\)", (ROOT / "docs" / "teaching.md").read_text(encoding="utf-8")
)


def test_the_library_examples_run():
    result = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(LIBRARY, {}, "library", None, 0))
    assert result.attempted > 20
    assert not result.failed


def test_the_library_page_names_every_module_and_states_every_limit():
    assert all(re.search(rf"[`. ]{name}\b", LIBRARY) for name in lecture_core.__all__)
    for method in ratio.ESTIMATORS.values():
        (row,) = re.findall(rf"^\| [^|]*`{method.__name__}`.*", LIBRARY, re.MULTILINE)
        assert (f"{method.max_points:,}" if method.max_points else "no limit") in row


def test_the_readme_example_runs():
    names = {}
    exec(re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text(encoding="utf-8"), re.S)[1], names)
    assert names["model"].coefficients_[1] < 0  # the target's slope; without weights it is positive


def test_links_between_the_documents_lead_to_files():
    for document in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")):
        prose = re.sub(r"`[^`]*`", "", document.read_text(encoding="utf-8"))
        for path in re.findall(r"\]\((?!http)([^)#]+)", prose):
            assert (document.parent / path).exists(), f"{document.name}: {path}"


@pytest.mark.parametrize("url", PLAN, ids=lambda url: url.partition("8501")[2].partition("&")[0])
def test_a_link_of_the_lecture_plan_opens_as_written(url):
    asked = dict(parse_qsl(urlsplit(url).query))
    (entry,) = (entry for entry in outline.entries() if f"/{entry.address}" == urlsplit(url).path)
    if asked:
        lesson = outline.lesson(entry.name) or GAME
        shown = frame(lesson, decode(lesson, asked))
        assert asked.items() - {("projector", "true")} <= shown["link"].items()
        assert shown["charts"]
