"""Charts as one Plotly figure, with the titles, legend and look that the app adds in the browser."""

from collections.abc import Sequence
from typing import Any

from plotly import graph_objects as go

from lecture_core.charts import Chart
from lecture_core.charts.axis import Json

_IN_A_ROW = 2
#: In pixels: the height of a plot, the room between two rows, and the room above the first.
_PLOT, _BETWEEN, _TOP = 300, 130, 60
_AXIS = {
    "gridcolor": "rgba(128,128,128,0.14)",
    "linecolor": "rgba(128,128,128,0.6)",
    "showline": True,
    "zeroline": False,
    "ticks": "",
    "hoverformat": ".3~g",
    "automargin": True,
}


def figure_of(charts: Sequence[Chart]) -> Any:
    """A ``plotly.graph_objects.Figure`` with the charts side by side, two to a row, over one legend."""
    columns = max(min(len(charts), _IN_A_ROW), 1)
    rows = max(-(-len(charts) // columns), 1)
    height = rows * _PLOT + (rows - 1) * _BETWEEN
    # Named rows, or a colour bar, need more room between two charts than numbers do.
    is_wordy = any(chart.y.categories for chart in charts[1::2]) or any(map(_has_colour_bar, charts[::2]))
    gap = 0.2 if is_wordy else 0.1
    width = (1 - gap * (columns - 1)) / columns
    traces: list[Json] = []
    layout: Json = {"shapes": [], "annotations": []}
    for place, chart in enumerate(charts):
        left, top = place % columns * (width + gap), 1 - place // columns * (_PLOT + _BETWEEN) / height
        domains = {"x": [left, min(left + width, 1)], "y": [max(top - _PLOT / height, 0), top]}
        traces += _placed(chart, str(place + 1) if place else "", domains, layout)
    _list_each_once(traces)
    entries = sum(trace["showlegend"] for trace in traces)
    bottom = 70 + 22 * -(-entries // 4)
    legend = {"orientation": "h", "x": 0, "y": -62 / height, "yanchor": "top", "traceorder": "normal"}
    look = {
        "template": "none",
        "font": {"family": "Helvetica, Arial, sans-serif", "size": 13, "color": "#1f2430"},
        "paper_bgcolor": "white",
        "plot_bgcolor": "white",
        "height": _TOP + height + bottom,
        "margin": {"l": 60, "r": 30, "t": _TOP, "b": bottom},
        "showlegend": True,
        "legend": legend,
        "hovermode": "closest",
    }
    return go.Figure(traces, layout | look)


def _has_colour_bar(chart: Chart) -> bool:
    return any("colorbar" in trace for trace in chart.figure()["data"])


def _placed(chart: Chart, number: str, domains: dict[str, list[float]], layout: Json) -> list[Json]:
    """The chart's traces, on axes that this adds to the ``layout`` with its title, rules and labels."""
    own, x, y = chart.figure()["layout"], f"x{number}", f"y{number}"
    for along, other in (("x", y), ("y", x)):
        axis = _AXIS | own[f"{along}axis"] | {"domain": domains[along], "anchor": other, "automargin": True}
        layout[f"{along}axis{number}"] = axis | ({"scaleanchor": other} if "scaleanchor" in axis else {})
    for shape in own["shapes"]:
        refs = {"xref": x, "yref": y}
        layout["shapes"].append(
            shape | {k: f"{v} domain" if shape.get(k) == "paper" else v for k, v in refs.items()}
        )
    layout["annotations"] += [note | {"xref": x, "yref": y} for note in own["annotations"]]
    # Every title has a second line, so that they line up.
    key = f'<br><span style="font-size:12px;color:#5c6370">{chart.key or "&#160;"}</span>'
    corner = {"x": domains["x"][0], "y": domains["y"][1], "xref": "paper", "yref": "paper"}
    title = {"text": f"<b>{chart.title}</b>{key}", "font": {"size": 15}, "showarrow": False, "align": "left"}
    layout["annotations"].append(title | corner | {"xanchor": "left", "yanchor": "bottom", "yshift": 6})

    bar = {
        "x": domains["x"][1],
        "y": domains["y"][0],
        "yanchor": "bottom",
        "len": domains["y"][1] - domains["y"][0],
    }
    traces = []
    for trace in sorted(chart.figure()["data"], key=lambda trace: trace.get("mode") == "text"):
        placed = {name: value for name, value in trace.items() if name != "uid"} | {"xaxis": x, "yaxis": y}
        traces.append(placed | ({"colorbar": trace["colorbar"] | bar} if "colorbar" in trace else {}))
    return traces


def _list_each_once(traces: list[Json]) -> None:
    """A mark that has the same name and look in two charts needs one entry in the legend."""
    listed = set()
    for trace in traces:
        line, marker = trace.get("line", {}), trace.get("marker", {})
        colour = str(trace.get("fillcolor") or line.get("color") or marker.get("color")).rpartition(",")[0]
        look = trace["name"], colour, line.get("dash")
        if trace["showlegend"]:
            trace["showlegend"] = look not in listed
            listed.add(look)
