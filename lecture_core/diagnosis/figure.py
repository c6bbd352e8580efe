"""The report's charts. This module alone imports Plotly, and it is loaded only when a chart is asked for."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from plotly import graph_objects as go
from plotly.offline import get_plotlyjs
from plotly.subplots import make_subplots

from lecture_core.diagnosis.findings import Findings
from lecture_core.diagnosis.weighting import WEIGHT_AXIS, weight_bins
from lecture_core.summaries import as_label

_MOST_BARS, _LONGEST_LABEL = 8, 22
_SOURCE, _TARGET, _WEIGHTED, _PLAIN = "#0072b2", "#d55e00", "#009e73", "#767676"

#: Traces, and the settings of the two axes.
Panel = tuple[list[Any], dict[str, Any], dict[str, Any]]


def whole_figure(findings: Findings) -> Any:
    return _figure(list(_panels(findings).items()))


def separate_charts(findings: Findings) -> tuple[str, dict[str, str]]:
    """Plotly's script, and each chart's HTML by its title."""
    config = {"displaylogo": False, "displayModeBar": False, "responsive": True}
    return get_plotlyjs(), {
        title: _figure([("", panel)]).to_html(
            full_html=False, include_plotlyjs=False, config=config, div_id=f"chart-{place}"
        )
        for place, (title, panel) in enumerate(_panels(findings).items())
    }


def _panels(findings: Findings) -> dict[str, Panel]:
    makers: dict[str, Callable[[Findings], Panel | None]] = {
        "The model's performance": _performance,
        "What training with weights changes": _benefit,
        "The gap between source and target": _gaps,
        "The spread of the weights": _weights,
    }
    return {title: panel for title, make in makers.items() if (panel := make(findings))}


def _figure(panels: Sequence[tuple[str, Panel]]) -> Any:
    columns = min(len(panels), 2)
    rows = -(-len(panels) // columns)
    titles = [title for title, _ in panels]
    figure = make_subplots(
        rows, columns, subplot_titles=titles, horizontal_spacing=0.2, vertical_spacing=0.22
    )
    for place, (_, (traces, x, y)) in enumerate(panels):
        row, column = place // columns + 1, place % columns + 1
        figure.add_traces(traces, row, column)
        figure.update_xaxes(x, automargin=True, row=row, col=column)
        figure.update_yaxes(y, automargin=True, row=row, col=column)
    return figure.update_layout(
        template="plotly_white",
        height=340 * rows,
        margin={"t": 50 if any(titles) else 10, "l": 10, "r": 10, "b": 10},
        legend={"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom"},
    )


def _rows(names: Sequence[str]) -> dict[str, Any]:
    ticks = {"tickvals": list(range(len(names))), "ticktext": list(names)}
    return ticks | {"range": [len(names) - 0.5, -0.5], "zeroline": False}


def _point(name: str, place: int, value: float, colour: str, ends: Sequence[float] = ()) -> Any:
    bars = {"array": [max(ends) - value], "arrayminus": [value - min(ends)]} if ends else None
    look = {"mode": "markers", "marker": {"size": 12, "color": colour}, "showlegend": False}
    return go.Scatter(x=[value], y=[place], name=name, error_x=bars, hoverinfo="x", **look)


def _performance(findings: Findings) -> Panel | None:
    if (found := findings.performance) is None or np.isnan(found.source):
        return None
    points: list[tuple[str, float, str, list[float]]] = [
        ("Source,<br>cross-validated", found.source, _SOURCE, [])
    ]
    if not found.withheld:
        points.append(("Target,<br>estimated", found.target, _WEIGHTED, [*map(found.plain, found.interval)]))
    if not np.isnan(found.measured):
        points.append(("Target,<br>measured", found.measured, _TARGET, []))
    traces = [
        _point(name, place, found.plain(value), colour, ends)
        for place, (name, value, colour, ends) in enumerate(points)
    ]
    return traces, {"title": found.name}, _rows([point[0] for point in points])


def _benefit(findings: Findings) -> Panel | None:
    if isinstance(benefit := findings.benefit, str):
        return None
    ways = {"Weighted<br>validation": benefit.validated, "Target<br>labels": benefit.on_target}
    judged = {way: both for way, both in ways.items() if both}
    traces = [
        _point(way, place, both.change, _WEIGHTED, (both.change - both.margin, both.change + both.margin))
        for place, (way, both) in enumerate(judged.items())
    ]
    x = {"title": f"Change in {benefit.loss}", "tickformat": ".1~%", "rangemode": "tozero"}
    return traces, x | {"zerolinecolor": _PLAIN}, _rows(list(judged))


def _gaps(findings: Findings) -> Panel:
    series = {"Before weighting": (findings.shift.gaps, _PLAIN)}
    if not isinstance(findings.weighting, str):
        series["After weighting"] = findings.weighting.gaps, _WEIGHTED
    names = sorted(findings.shift.gaps, key=lambda n: -max(gaps.get(n, 0) for gaps, _ in series.values()))
    names = names[:_MOST_BARS]
    traces = [
        go.Bar(
            x=[gaps.get(n) for n in names], name=legend, marker_color=colour, orientation="h", hoverinfo="x"
        )
        for legend, (gaps, colour) in series.items()
    ]
    return (
        traces,
        {"title": "Largest gap in share", "tickformat": ".0%"},
        _rows([as_label(name, _LONGEST_LABEL) for name in names]),
    )


def _weights(findings: Findings) -> Panel | None:
    if isinstance(findings.weighting, str):
        return None
    weights = findings.weighting.weights
    edges = weight_bins(weights)
    traces = []
    for legend, masses, colour in (
        ("Of the rows", 1 + 0 * weights, _SOURCE),
        ("Of the weight", weights, _TARGET),
    ):
        shares = np.histogram(weights.clip(edges[0]), edges, weights=masses)[0] / masses.sum()
        line = {"shape": "hv", "color": colour}
        traces.append(go.Scatter(x=edges, y=np.r_[shares, 0], name=legend, mode="lines", line=line))
    x = {"title": WEIGHT_AXIS, "type": "log", "dtick": 1}
    return traces, x, {"title": "Share", "tickformat": ".0%"}
