import numpy as np
import plotly.graph_objects as go
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lecture_core.charts import Axis, Chart, Role
from lecture_core.charts.axis import numbers
from lecture_core.charts.regions import outlines


def blank():
    return Chart("Title", Axis("x", (0.1, 10), log=True), Axis("y", (0, 10)), alt="Text")


def test_every_mark_is_valid_plotly():
    x, z = [1, 2], [[1, -1], [-1, 1]]
    chart = blank().line(x, x, Role.TRUTH, "a", markers=True, error=x).lines(x, z, Role.ESTIMATE, "b")
    chart.band(x, 0, x, Role.SOURCE).points(x, [1, 99], Role.TARGET, "c", weights=x, pin=True)
    chart.histogram(x, [0, 1, 2], Role.DANGER)
    chart.heatmap(x, x, z, Role.ESTIMATE, "d").boundary(outlines(x, x, z), Role.TRUTH, "zero")
    chart.hline(1, Role.TRUTH, "e").vline(1, Role.TRUTH, "f").shade(1, 2, Role.DANGER).label(
        1, 1, "g", Role.TRUTH
    )
    assert len(go.Figure(chart.figure()).data) == 8
    assert len({trace["uid"] for trace in chart.traces}) == 8
    named = Chart("Title", Axis("x"), Axis("y"), alt="Text")
    named.bars(["p", "q"], x, Role.RIVAL, error=x).box("r", x, Role.SOURCE)
    assert list(go.Figure(named.figure()).layout.xaxis.ticktext) == ["p", "q", "r"]


def test_a_point_above_the_axis_becomes_an_arrow_that_knows_its_value():
    arrows = blank().points([1, 2], [5, 40], Role.ESTIMATE, "w", pin=True).traces[1]
    assert (arrows["x"], arrows["y"], arrows["customdata"]) == ([2], [9.8], [40])


def test_nan_never_reaches_a_chart():
    with pytest.raises(ValueError, match="NaN"):
        blank().line([1], [np.nan], Role.TRUTH)


def luminance(rgb):
    channels = np.array(rgb.split(","), dtype=float) / 255
    return np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4) @ [
        0.2126,
        0.7152,
        0.0722,
    ]


@pytest.mark.parametrize("role", Role)
def test_each_colour_has_the_contrast_that_wcag_asks_of_graphics(role):
    assert 1.05 / (luminance(role.light) + 0.05) >= 3
    assert (luminance(role.dark) + 0.05) / (luminance("18,22,30") + 0.05) >= 3


@given(st.floats(-1e15, 1e15))
def test_numbers_keep_five_digits(value):
    (short,) = numbers([value])
    assert short == pytest.approx(value, rel=5.1e-5, abs=1e-300)
    assert abs(value) < 1e-17 or short == float(f"{short:.5g}")


def test_an_axis_with_no_range_gets_one_that_holds_its_marks_and_stands_bars_on_zero():
    chart = Chart("Open", Axis("x"), Axis("y"), alt="").bars(["a", "b"], [2, 3], Role.SOURCE, error=[0, 2])
    low, high = chart.figure()["layout"]["yaxis"]["range"]
    assert low == 0
    assert 5 < high < 6
