"""Charts that tell many estimators apart by name: labelled rows, and labelled curves."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import cycle

import numpy as np
from sklearn.isotonic import isotonic_regression

from lecture_core.charts import MARGIN, Axis, Chart, Role
from lecture_core.charts.axis import numbers
from lecture_core.checks import Array
from lecture_core.lessons.compare.contest import NO_WEIGHTS, TRUE_WEIGHTS
from lecture_core.lessons.compare.standings import Standings
from lecture_core.teaching.uncertainty import margin

_MEASURES: Mapping[str, tuple[str, Axis]] = {
    "error": ("Ratio error", Axis("mean absolute error", (-0.03, 1.4))),
    "excess": ("Target risk", Axis("excess risk", (1e-4, 100), log=True)),
    "ess": ("Effective sample size", Axis("effective sample size", (0.8, 1300), log=True)),
    "time": ("Time", Axis("milliseconds of CPU for a fit", (0.5, 3000), log=True)),
}
#: Few enough for the narrow room beside the rows' names.
_ROW_TICKS: Mapping[str, Mapping[float, str]] = {"excess": {1e-4: "10⁻⁴", 0.01: "0.01", 1: "1", 100: "100"}}
_DRAWS_SHOWN = 50
_SYMBOLS = ("triangle-up", "triangle-down", "circle-open", "square-open", "diamond-open", "cross", "star")
_LABEL_HEIGHT = 0.1  # as a share of the axis


def measures_shown(standings: Standings, second: str) -> list[str]:
    """The ratio error and the chosen measure. Where one does not exist, another stands in."""
    wanted = dict.fromkeys(("error", second, "excess", "ess"))
    return [m for m in wanted if any(entry.mean(m) is not None for entry in standings.entries)][:2]


def _look(standings: Standings, key: str) -> tuple[Role, str | None]:
    """The colour of an entry, and what the legend calls it."""
    if key in (NO_WEIGHTS, TRUE_WEIGHTS):
        return Role.UNWEIGHTED if key == NO_WEIGHTS else Role.TRUE_WEIGHTS, None
    if yours := [entry.key for entry in standings.entries if entry.is_yours]:
        return (Role.ESTIMATE, "Yours") if key in yours else (Role.RIVAL, "The course's estimators")
    measure, words = ("error", "ratio error") if standings.has_truth else ("risk", "risk")
    if [key] == [entry.key for entry in standings.ranking(measure)[:1]]:
        return Role.ESTIMATE, f"Lowest {words}"
    return Role.RIVAL, "Other estimators"


def row_chart(standings: Standings, measure: str) -> Chart:
    """One row for each entry: its mean with a 95% interval, over a faint mark for each draw."""
    (title, axis), entries = _MEASURES[measure], standings.entries
    names, keys = [entry.name for entry in entries], [entry.key for entry in entries]
    rows = Axis("", (len(entries) - 0.4, -0.6), categories=names, keys=keys, heading="weights")
    means = [f"{entry.name} {mean:.2g}" for entry in entries if (mean := entry.mean(measure)) is not None]
    alt = f"{title} as {axis.title}, one row for each way of weighting: {', '.join(means)}."
    ticks = _ROW_TICKS.get(measure)
    chart = Chart(title, replace(axis, ticks=ticks), rows, alt=alt)
    if (reference := standings.unweighted.mean(measure)) is not None:
        chart.vline(axis.pin(reference)[0], Role.UNWEIGHTED)
    _record_rows(chart, [entry.values(measure) for entry in entries], standings.draws)
    for row, entry in enumerate(entries):
        values = entry.values(measure)
        if values is None:
            if entry.refusals:
                chart.label(axis.pin(-1)[0], row, "no weights found", Role.DANGER, xanchor="left")
            continue
        role, legend = _look(standings, entry.key)
        if standings.draws > 1:
            each = axis.pin(values[:_DRAWS_SHOWN])
            chart.points(each, np.full(len(each), row), role, size=6, opacity=0.25, symbol="circle")
        _add_mean(chart, row, values, role, legend)
    return chart


def _record_rows(chart: Chart, rows: Sequence[Array | None], draws: int) -> None:
    places = [place for place, values in enumerate(rows) if values is not None]
    table = np.array([rows[place] for place in places]).reshape(len(places), draws)
    if draws == 1:
        chart.record("This sample", table, places)
        return
    chart.record("Mean", table.mean(axis=1), places, {MARGIN: margin(table, axis=1)})
    shown = table[:, :_DRAWS_SHOWN]
    row, draw = np.indices(shown.shape)
    chart.record("Each draw", shown, np.array(places)[row], {"draw": draw + 1})


def _add_mean(chart: Chart, row: int, values: Array, role: Role, legend: str | None) -> None:
    mean = values.mean()
    place = chart.x.pin(mean)[0]
    arrow = None if place == mean else "triangle-left" if mean < place else "triangle-right"
    symbol = arrow or ("circle" if legend else None)
    size = 13 if role is Role.ESTIMATE else 10
    chart.points(place, row, role, legend, size=size, opacity=1, symbol=symbol, series="")
    mark = chart.traces.pop()
    mark |= {"hoverinfo": "text", "text": f"{mean:.3g}", "legendrank": 1 if role is Role.ESTIMATE else 2}
    if len(values) > 1 and not arrow:
        mark["error_x"] = {"array": numbers(margin(values)), "color": role.colour(), "width": 4}
    chart.add(mark, legend)  # again, so that the chart names the bar's convention


def curve_chart(contests: Mapping[int, Standings], marked: int, measure: str, against: str) -> Chart:
    """One curve for each entry, named at its end. The best estimator at ``marked`` stands out."""
    title, axis = _MEASURES[measure]
    curves: dict[str, dict[int, Array]] = {}
    for step, standings in contests.items():
        for entry in standings.entries:
            if (values := entry.values(measure)) is not None:
                curves.setdefault(entry.name, {})[step] = values
    keys = {entry.name: entry.key for standings in contests.values() for entry in standings.entries}
    means = {name: [values.mean() for values in curve.values()] for name, curve in curves.items()}
    drawn, first, last = np.concatenate(list(means.values())), min(contests), max(contests)
    limits = (max(drawn.min(), 1e-4) / 1.5, max(drawn.max(), 1e-3) * 1.5)
    vertical = replace(axis, range=limits if axis.log else (0, max(1.1 * drawn.max(), 1)))
    room = last / first  # the names take nearly half of the chart, which they need where it is narrow
    horizontal = Axis(
        against, (first / 1.15, last * room**0.85), True, {step: str(step) for step in contests}
    )
    ends = ", ".join(f"{name} from {curve[0]:.2g} to {curve[-1]:.2g}" for name, curve in means.items())
    chart = Chart(title, horizontal, vertical, alt=f"{title} against {against}: {ends}.")
    chart.shade(marked / 1.08, marked * 1.08, Role.TRUTH)

    heights = _label_heights(vertical, [curve[-1] for curve in means.values()])
    for (name, curve), height, symbol in zip(curves.items(), heights, cycle(_SYMBOLS)):
        role, steps = _look(contests[marked], keys[name])[0], list(curve)
        leads = role is Role.ESTIMATE
        error = margin(list(curve.values()), axis=1) if leads and contests[marked].draws > 1 else None
        dash = "solid" if role is Role.RIVAL else None
        width = 3.5 if leads else 1.5
        chart.line(
            steps, means[name], role, name, width=width, dash=dash, markers=True, error=error, at_edge=True
        )
        trace = chart.traces[-1]
        trace["showlegend"] = False
        if role is Role.RIVAL:
            trace["marker"]["symbol"] = symbol
        chart.line(
            [steps[-1], last * room**0.08], [means[name][-1], height], role, width=1, dash="dot", at_edge=True
        )
        chart.label(last * room**0.08, height, name, role, xanchor="left")
    return chart


def _label_heights(axis: Axis, ends: Sequence[float]) -> Array:
    """Heights near the curves' ends, in the same order, at which their names do not collide."""
    assert axis.range
    low, high = np.log(axis.range) if axis.log else axis.range
    shares = ((np.log(axis.pin(ends)) if axis.log else axis.pin(ends)) - low) / (high - low)
    order, gaps = np.argsort(shares), min(_LABEL_HEIGHT, 0.94 / len(ends)) * np.arange(len(ends))
    # With the gaps taken out, the nearest heights that keep their order are an isotonic regression.
    shares[order] = isotonic_regression(shares[order] - gaps).clip(0.03, 0.97 - gaps[-1]) + gaps
    heights = low + shares * (high - low)
    return np.exp(heights) if axis.log else heights
