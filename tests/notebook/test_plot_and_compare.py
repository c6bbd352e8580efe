"""``plot`` and ``compare`` put a student's weights beside the course's, and keep their names as text."""

import doctest
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

from lecture_core import outline, ratio, scenarios
from lecture_core.charts import Axis, Chart, Role
from lecture_core.notebook import compare, plot
from lecture_core.notebook.svg import charts_svg

SCENARIO = scenarios.shimodaira()
SAMPLE = SCENARIO.draw(60, 50)
TRUTH = SCENARIO.ratio(SAMPLE.x_source)
SMALL = {"methods": ["ball"], "n_source": 60, "n_target": 50, "draws": 2}


def test_the_examples_in_the_manual_run():
    page = Path(__file__).parents[2] / "docs" / "notebooks.md"
    result = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert result.attempted > 10
    assert not result.failed


def test_plot_draws_the_weights_and_the_line_that_they_give():
    figure = plot(SCENARIO, SAMPLE, weights={"mine": TRUTH**0.5})
    dots, line = (trace for trace in figure.data if trace.name == "mine")
    assert dots.y == pytest.approx(TRUTH**0.5, rel=1e-4, abs=1e-4)
    fit = LinearRegression().fit(SAMPLE.x_source, SAMPLE.y_source, TRUTH**0.5)
    assert line.y == pytest.approx(fit.predict(np.c_[list(line.x)]), abs=1e-3)
    assert {"True ratio", "No weights", "True weights"} <= {
        trace.name for trace in figure.data if trace.showlegend
    }
    assert any("True and estimated ratio" in note.text for note in figure.layout.annotations)


@pytest.mark.slow
@pytest.mark.parametrize("name", scenarios.SCENARIOS)
def test_plot_and_compare_take_every_scenario(name):
    scenario = scenarios.SCENARIOS[name]()
    assert len(repr(scenario)) < 600
    sample = scenario.draw(60, 50)
    figure = plot(scenario, sample, {"No weights": np.ones(60), "<b>$": list(range(60))})
    assert {"No weights (yours)", "&#60;b&#62;&#36;"} <= {trace.name for trace in figure.data}
    results = compare({"equal": lambda source, target: np.ones(len(source))}, scenario, **SMALL)
    assert results.table.risk["equal"] == results.table.risk["No weights"]
    assert "<img" in results._repr_html_()


@pytest.mark.parametrize(
    ("given", "words"),
    [
        (TRUTH[:50], "60"),
        (-TRUTH, "negative"),
        (TRUTH * np.nan, "NaN"),
        (ratio.KMM(), "not fitted"),
        (len, "function"),
    ],
)
def test_plot_names_the_weights_that_it_cannot_use(given, words):
    with pytest.raises((ValueError, TypeError), match=f"'mine'.*{words}"):
        plot(SCENARIO, SAMPLE, {"mine": given})


def test_the_courses_rows_are_those_of_the_page():
    view = outline.lesson("compare").view("draws")
    page = view.run(view.settings(methods=("ball",), n_source=60, n_target=50, draws=2))
    table = compare({"exact": lambda source, target: SCENARIO.ratio(source)}, **SMALL).table
    assert table.risk["Histogram"] == page.means["risk"]["ball"]
    assert table.ratio_error["exact"] == page.means["error"]["True weights"]


class Positional:
    def fit(self, xs, xt):
        self.weights_ = SCENARIO.ratio(xs)
        xs[:] = 0


def test_estimators_and_functions_of_every_form_are_scored_and_left_unchanged():
    ours = ratio.BallRatio()
    entries = {
        "object": Positional(),
        "class": Positional,
        "ours": ours,
        "reversed": lambda target, source: SCENARIO.ratio(source),
    }
    results = compare(entries, **SMALL)
    risks = results.table.risk
    assert not results.failures
    assert risks["object"] == risks["class"] == risks["reversed"] == risks["True weights"]
    assert risks["ours"] == risks["Histogram"]
    assert not hasattr(ours, "weights_")


def test_one_that_fails_is_named_and_the_rest_are_shown():
    calls = []

    def later(source, target):
        calls.append(1)
        return np.ones(len(source)) * (1 // (2 - len(calls)))

    entries = {
        "later": later,
        "negative": lambda source, target: source,
        "short": lambda source, target: target**2,
        "array": TRUTH,
        "plain": ratio.ulsif_weights,
        "forgetful": type("Forgetful", (), {"fit": lambda self, source, target: self})(),
        "fine": Positional(),
    }
    results = compare(entries, **SMALL)
    assert list(results.table.index) == ["No weights", "fine", "Histogram", "True weights"]
    causes = [
        "draw 2 of 2: ZeroDivisionError",
        "negative",
        "50 weights",
        "use plot",
        "partial",
        "no weights_",
    ]
    for (name, cause), words in zip(results.failures.items(), causes, strict=True):
        assert words in cause
        assert f"{name} failed" in repr(results)
    assert repr(results).count('File "') == 1
    assert "1 // (2 - len(calls))" in results._repr_html_()


def test_a_name_stays_the_students_and_stays_text():
    names = ["Histogram", "ball", "No weights", "<img src=x onerror=alert(1)> $5 $6"]
    results = compare(dict.fromkeys(names, Positional()), **SMALL)
    risks = results.table.risk
    assert list(risks.index) == ["No weights (course)", *names, "Histogram (course)", "True weights"]
    assert set(risks[names]) == {risks["True weights"]}
    assert "<img src=x" not in results._repr_html_()
    assert not any("<" in label for label in results.figure().layout.yaxis.ticktext)


def test_a_static_picture_puts_marks_at_their_values_and_keeps_text_as_text():
    chart = Chart("a < b & c", Axis("x", (0, 10)), Axis("y", (1, 100), log=True), alt='"quoted"\x00')
    chart.points([0, 5, 10], [1, 10, 100], Role.SOURCE, "<script>")
    picture = ElementTree.fromstring(charts_svg([chart]))
    assert {"a < b & c", "<script>"} <= set(picture.itertext())
    plot_area = picture.find(".//{*}g/{*}svg")
    left, top, width, height = (float(plot_area.get(side)) for side in ("x", "y", "width", "height"))
    places = [(float(dot.get("cx")), float(dot.get("cy"))) for dot in plot_area.findall(".//{*}circle")]
    expected = [(left + share * width, top + (1 - share) * height) for share in (0, 0.5, 1)]
    assert np.allclose(places, expected, atol=0.1)
