"""A chart's data hold what was computed, wherever the marks are drawn."""

import json

import numpy as np
import pytest

from lecture_core import outline
from lecture_core.charts import MARGIN, Axis, Chart, Role
from lecture_core.charts.regions import outlines
from lecture_core.labs.your_data.figures import share_bars, weight_chart
from lecture_core.lessons.least_squares.tuning import WIDTHS
from lecture_core.lessons.real_data.tables import _change_chart
from lecture_core.teaching.links import decode
from tests.support.chart_data import check_data, columns_of
from tests.support.claims import seen
from tests.support.lessons import all_lessons


def blank():
    return Chart("Title", Axis("x", (0, 10)), Axis("y", (0, 10)), alt="Text")


def at_link(lesson, **link):
    picture = decode(outline.lesson(lesson), link)
    assert not picture.notes
    return seen(picture.view, picture.settings)


def test_values_off_the_chart_keep_their_values():
    x, y = [1, 20, 3], [1234567.8, np.inf, -np.inf]
    chart = blank().line(x, y, Role.TRUTH, "line").line(x, y, Role.TRUTH, "edge", at_edge=True)
    chart.points(x, y, Role.TRUTH, "points", pin=True, at_edge=True)
    true = {"x": x, "y": [1234570, "inf", "-inf"]}
    assert columns_of(chart) == {"line": true, "edge": true, "points": true}
    assert chart.traces[1]["y"] == [9.8, 9.8, 0.2]
    check_data(chart)


def test_a_curve_with_its_markers_and_its_band_is_one_series():
    x, y = [1, 2], [3, 4]
    chart = blank().spread(x, [[2, 3], [5, 6]], Role.TRUTH, series="a").line(x, y, Role.TRUTH, "a")
    chart.points(x, y, Role.TRUTH, "a", error=[0.1, 0.2], weights=[100, 0]).line(x, x, Role.TRUTH)
    more = {"y, 5% quantile": [2, 3], "y, 95% quantile": [5, 6], "weight of the point": [100, 0]}
    assert columns_of(chart) == {"a": {"x": x, "y": y, MARGIN: [0.1, 0.2]} | more}


def test_a_rug_has_no_height_and_a_level_has_no_x():
    chart = blank().rug([1, 2], -0.5, Role.SOURCE, "rug").hline(3, Role.TRUTH, "level")
    assert columns_of(chart) == {"rug": {"x": [1, 2]}, "level": {"y": [3]}}


def test_a_histogram_gives_its_bins_and_opens_one_that_takes_the_rest():
    chart = blank().histogram([0.5, 1.5, 99], [0, 1, 2], Role.SOURCE, "h", weights=[2, 1, 5])
    assert columns_of(chart) == {"h": {"x, from": [0, 1], "x, to": [1, "inf"], "y": [0.25, 0.75]}}


def test_boxes_give_their_quantiles():
    chart = blank().box("a", range(101), Role.SOURCE)
    assert columns_of(chart) == {"a": {"y": [5, 25, 50, 75, 95], "quantile": [0.05, 0.25, 0.5, 0.75, 0.95]}}


def test_surfaces_give_each_cell_and_boundaries_lie_on_the_zero_curve():
    x, y = np.arange(4.0), np.arange(3.0)
    z = x - 2 * y[:, None] + 0.5
    found = columns_of(
        blank().heatmap(x, y, z, Role.TRUTH, "z").boundary(outlines(x, y, z), Role.TRUTH, "zero")
    )
    for name, values in (("z", found["z"]["z"]), ("zero", 0)):
        assert np.subtract(found[name]["x"], 2 * np.array(found[name]["y"])) + 0.5 == pytest.approx(values)
    assert (len(found["z"]["z"]), len(set(found["zero"]["y"]))) == (12, 5)


@pytest.mark.parametrize("lesson", all_lessons(), ids=lambda lesson: lesson.name)
def test_every_quick_view_opens_with_sound_data(lesson):
    for view in (view for view in lesson.views if not view.slow):
        for chart in seen(view, view.settings()).display.charts:
            check_data(chart)
            assert len(json.dumps(chart.data())) < 60_000, (view.id, chart.title)


def test_spiky_weights_are_listed_once_each_and_densities_are_not_rescaled():
    at = at_link("kmm", view="weights", ridge="0", bandwidth="0.5")
    chart, result = at.display.charts[0], at.result
    found = columns_of(chart)
    assert result.weights.max() > chart.y.range[1]
    assert found["KMM"]["weight w(x)"] == pytest.approx(result.weights, rel=1e-5)
    (source,) = (columns for name, columns in found.items() if name.startswith("Source"))
    density = result.scenario.density(np.array(source["x"]), "source")
    assert source["density"] == pytest.approx(density, rel=1e-3)


def test_the_tuning_surface_has_neither_logarithms_nor_clipped_values():
    at = at_link("least_squares", view="tuning")
    chart = at.display.charts[1]
    widths, _, errors = columns_of(chart)[chart.title].values()
    assert set(widths) == set(WIDTHS)
    assert errors == pytest.approx(at.result.grid.errors.T.ravel(), rel=1e-5)


def test_tables_go_by_their_names():
    plain = np.array([1.0, 3.0])
    errors = {"No weights": plain, "True weights": plain + 1, "KMM": plain + 8, "KMM, ridge": plain}
    found = columns_of(_change_chart({"breast_cancer": errors}))["True weights"]
    assert list(found.values()) == [["Breast cancer"], [0.5], [0]]


def test_a_users_names_are_whole_and_plain():
    shares = {"a long name that is cut short (1)": 0.5, "a long name that is cut short <2>": 0.25}
    chart = share_bars("Title", "Share", {"Gap": (Role.SOURCE, shares)})
    assert columns_of(chart) == {"Gap": {"Share": [0.5, 0.25], "Feature": list(shares)}}
    assert chart.traces[0]["y"] == [0, 1]
    check_data(weight_chart(np.array([0, 1, 2.0])))


def test_compare_gives_its_rows_by_name():
    at = at_link("compare", view="sample", methods="kmm")
    found = columns_of(at.display.charts[0])["This sample"]
    errors, names = found.values()
    assert (names[0], names[-1]) == ("No weights", "True weights")
    assert errors == pytest.approx(list(at.result.means["error"].values()), rel=1e-5, abs=1e-12)
