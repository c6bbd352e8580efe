"""A script ends by drawing the page's charts, from its own result."""

import os
import subprocess
import sys
from urllib.parse import parse_qsl
from xml.etree import ElementTree

import pytest

from lecture_core import outline
from lecture_core.notebook import ViewCharts, view_charts, viewing
from lecture_core.notebook.svg import charts_svg
from lecture_core.render.frames import charts_part, frame
from lecture_core.teaching.links import decode, query

VIEWS = [
    pytest.param(lesson, view, id=f"{lesson.name}-{view.id}")
    for lesson in outline.lessons()
    for view in lesson.all_views
]


def frame_of(link):
    name, _, asked = link.partition("?")
    lesson = outline.lesson(name)
    return frame(lesson, decode(lesson, dict(parse_qsl(asked))))


@pytest.fixture
def drawn(monkeypatch):
    """Runs a script. Gives its charts, and the one figure that it showed."""

    def run(script):
        shown, names = [], {}
        monkeypatch.setattr(view_charts, "show_figure", lambda figure, *_: shown.append(figure))
        exec(script, names)
        (figure,) = shown
        return names["charts"].charts, figure

    return run


def data_of(parts):
    """But for the times of fits, which the contest measures anew."""
    return [(part["title"], part["data"]) for part in parts if part["title"] != "Time"]


@pytest.mark.slow
@pytest.mark.parametrize(("lesson", "view"), VIEWS)
def test_every_view_displays_briefly_and_its_script_draws_its_charts(lesson, view, drawn):
    presets = [] if view.slow else lesson.presets_of(view)
    settings = presets[-1].settings if presets else view.settings()
    result = view.run(settings)
    assert 20 < len(repr(result)) < 2000
    assert len(result._repr_html_()) < 4000
    if view.slow and view not in lesson.views:
        return  # the goal's script is that of a study which has just run
    page = frame_of(f"{lesson.name}?{query(view, settings)}")
    charts, figure = drawn(page["script"])
    assert data_of(charts_part(charts)) == data_of(page["charts"])
    assert len(figure.data) == sum(len(chart.figure()["data"]) for chart in charts)
    svg = charts_svg(charts)
    assert "nan," not in svg
    ElementTree.fromstring(svg)


@pytest.mark.parametrize(
    ("link", "before", "after", "same_as"),
    [
        ("least_squares?view=weights", "seed=0", "seed=3", "seed=3"),
        ("least_squares?view=weights", "n_source=200", "n_source=50", "n_source=50"),
        ("kmm?view=embeddings&blend=0.3", "blend=0.3,", "blend=0.8,", "blend=0.8"),
        ("kmm?view=embeddings", "shimodaira()", "two_bumps()", "scenario=two_bumps"),
    ],
)
def test_an_edited_script_draws_what_the_page_would_for_that_change(drawn, link, before, after, same_as):
    original, changed = frame_of(link), frame_of(f"{link}&{same_as}")
    charts, _ = drawn(original["script"].replace(before, after))
    assert data_of(charts_part(charts)) == data_of(changed["charts"]) != data_of(original["charts"])


def test_a_change_to_the_experiment_itself_is_drawn_and_leaves_the_page_alone(drawn):
    page = frame_of("kmm?view=embeddings&blend=1")
    charts, _ = drawn(page["script"].replace("1 - blend + blend * full", "1 + 0 * full"))
    assert data_of(charts_part(charts)) != data_of(page["charts"])
    assert frame_of("kmm?view=embeddings&blend=1") == page


def test_a_pin_and_kept_draws_are_drawn_as_on_the_page(drawn):
    page = frame_of("least_squares?view=weights&seed=2&kept=5,7&pin=view%3Dweights%26bandwidth%3D0.1")
    charts, figure = drawn(page["script"])
    assert charts_part(charts) == page["charts"]
    assert "2 earlier draws" in {trace.name for trace in figure.data}


def test_a_result_of_another_form_is_refused_in_words():
    with pytest.raises(ValueError, match="“The weights” cannot be drawn from this result"):
        ViewCharts("kmm?view=weights", {"risk": 1})
    with pytest.raises(ValueError, match="not a link to a lesson"):
        ViewCharts("nowhere", None)


class Page:
    def __init__(self, text):
        self.text = text

    def to_html(self, **_):
        return self.text


def test_a_terminal_gets_a_file_that_replaces_only_our_own(tmp_path, monkeypatch, capsys):
    opened = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setattr(viewing.webbrowser, "open", opened.append)
    (tmp_path / "kmm.html").write_text("my notes")
    (tmp_path / "kmm_2.html").mkdir()
    for text in ("first run", "second run"):
        viewing.show_figure(Page(text), "kmm")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["kmm.html", "kmm_2.html", "kmm_3.html"]
    assert (tmp_path / "kmm.html").read_text() == "my notes"
    assert "second run" in (tmp_path / "kmm_3.html").read_text()
    assert str(tmp_path / "kmm_3.html") in capsys.readouterr().err
    assert opened == [(tmp_path / "kmm_3.html").as_uri()] * 2


@pytest.mark.slow
def test_a_script_runs_with_no_display_no_notebook_extra_and_no_streamlit(tmp_path):
    absent = (
        "import sys\nsys.modules.update(dict.fromkeys(['anywidget', 'IPython', 'nbformat', 'streamlit']))\n"
    )
    own = """
from lecture_core.notebook import check, compare, plot
assert not check("ulsif", lambda source, target, **_: source)
assert compare({"mine": lambda source, target: source**2}, methods=[], draws=1).figure()
assert plot(scenario, sample)
"""
    (tmp_path / "script.py").write_text(
        absent + frame_of("kmm?view=weights")["script"] + own, encoding="utf-8"
    )
    names = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    run = subprocess.run(
        [sys.executable, "script.py"], cwd=tmp_path, env=names, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr
    assert "kmm_weights_charts.html" in run.stderr
    page = (tmp_path / "kmm_weights_charts.html").read_text(encoding="utf-8")
    assert "True and estimated ratio" in page
    assert "<script src" not in page
