"""A chart's traces, shapes and labels as SVG elements."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from lecture_core.charts.axis import Json
from lecture_core.checks import Array
from lecture_core.notebook.svg_axes import Scale

INK = "#1f2430"
LINE_HEIGHT = 13
_DASHES = {"dot": "2 3", "dash": "8 5", "longdash": "14 6", "dashdot": "8 3 2 3", "longdashdot": "14 4 2 4"}
#: Corners, for a marker of radius 1. A thin marker joins them in pairs.
_SHAPES: dict[str, list[tuple[float, float]]] = {
    "square": [(-1, -1), (1, -1), (1, 1), (-1, 1)],
    "diamond": [(0, -1.3), (1.3, 0), (0, 1.3), (-1.3, 0)],
    "triangle-up": [(0, -1), (1.15, 0.6), (-1.15, 0.6)],
    "triangle-down": [(0, 1), (1.15, -0.6), (-1.15, -0.6)],
    "triangle-left": [(-1, 0), (0.6, 1.15), (0.6, -1.15)],
    "triangle-right": [(1, 0), (-0.6, 1.15), (-0.6, -1.15)],
    "star": [(np.sin(k * np.pi / 5) * r, -np.cos(k * np.pi / 5) * r) for k, r in enumerate([1.4, 0.55] * 5)],
}
_THIN: dict[str, list[tuple[float, float]]] = {
    "x-thin": [(-1, -1), (1, 1), (-1, 1), (1, -1)],
    "cross": [(-1.2, 0), (1.2, 0), (0, -1.2), (0, 1.2)],
    "line-ns": [(0, -1.4), (0, 1.4)],
}
_ANCHORS = {"left": "start", "center": "middle", "right": "end"}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def escaped(text: str) -> str:
    return html.escape(_NOT_XML.sub("", text))


def element(name: str, content: str = "", **attributes: Any) -> str:
    """``content`` is markup. An attribute that is None is left out."""
    given = {key.replace("_", "-"): value for key, value in attributes.items() if value is not None}
    texts = {key: f"{value:.5g}" if isinstance(value, float) else str(value) for key, value in given.items()}
    spelled = "".join(f' {key}="{escaped(value)}"' for key, value in texts.items())
    return f"<{name}{spelled}>{content}</{name}>" if content else f"<{name}{spelled}/>"


def lines_of(label: str) -> list[str]:
    """What Plotly shows for a label: it breaks at <br>, styles a few tags, and reads entities."""
    return [html.unescape(re.sub(r"</?(b|i|sub|sup)>", "", line)) for line in label.split("<br>")]


def text(x: float, y: float, lines: list[str], anchor: str = "center", rise: float = 0.5, **look: Any) -> str:
    """``rise`` is the share of the text that lies above ``y``."""
    top = y - rise * LINE_HEIGHT * len(lines) + 10
    place = {"x": float(x), "text_anchor": _ANCHORS[anchor]}
    return "".join(
        element("text", escaped(line), y=float(top + row * LINE_HEIGHT), **place, **look)
        for row, line in enumerate(lines)
        if line
    )


def _path(x: Any, y: Any) -> str:
    """NaN lifts the pen."""
    steps, is_down = [], False
    for across, up in zip(np.round(x, 1).tolist(), np.round(y, 1).tolist(), strict=True):
        is_point = across == across and up == up
        if is_point:
            steps.append(f"{' ' if is_down else 'M'}{across:g},{up:g}")
        is_down = is_point
    return "".join(steps)


def _stroke(line: Json) -> Json:
    dashes = _DASHES.get(line.get("dash", ""))
    return {"stroke": line.get("color"), "stroke_width": line.get("width", 2), "stroke_dasharray": dashes}


def _each(value: Any, count: int) -> list[Any]:
    return value if isinstance(value, list) else [value] * count


def _markers(x: Array, y: Array, marker: Json) -> Iterator[str]:
    alike = defaultdict(list)
    looks = (_each(marker.get(key, usual), len(x)) for key, usual in (("color", INK), ("symbol", "circle")))
    for across, up, size, colour, symbol in zip(
        x, y, _each(marker.get("size", 6), len(x)), *looks, strict=True
    ):
        if np.isfinite(across + up):
            alike[colour, symbol].append(_marker(across, up, size / 2, symbol.removesuffix("-open")))
    for (colour, symbol), shapes in alike.items():
        is_outline = symbol.endswith("-open") or symbol in _THIN
        look = {"fill": "none", "stroke": colour, "stroke_width": 1.4} if is_outline else {"fill": colour}
        yield element("g", "".join(shapes), **look)


def _marker(x: float, y: float, radius: float, symbol: str) -> str:
    if symbol not in _SHAPES and symbol not in _THIN:
        return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:g}"/>'
    corners = [f"{x + radius * a:.1f},{y + radius * b:.1f}" for a, b in (_SHAPES | _THIN)[symbol]]
    if symbol in _THIN:
        return element("path", d="".join(f"{' ' if k % 2 else 'M'}{at}" for k, at in enumerate(corners)))
    return element("path", d=f"M{' '.join(corners)}z")


def _scatter(trace: Json, across: Scale, up: Scale) -> Iterator[str]:
    x, y, mode = across(trace["x"]), up(trace["y"]), trace["mode"]
    if "lines" in mode:
        is_stepped = trace["line"].get("shape") == "hv"
        path = _path(np.repeat(x, 2)[1:], np.repeat(y, 2)[:-1]) if is_stepped else _path(x, y)
        yield element("path", d=path, fill=trace.get("fillcolor", "none"), **_stroke(trace["line"]))
    if "markers" in mode:
        yield from _markers(x, y, trace["marker"])
    if mode == "text":
        side = trace["textposition"].split()[-1]
        anchor = {"left": "right", "right": "left"}.get(side, side)
        look = {"fill": trace["textfont"]["color"], "font_weight": 600}
        for at_x, at_y, label in zip(x, y, trace["text"], strict=True):
            yield text(at_x, at_y, lines_of(label), anchor, **look)


def _error_bars(trace: Json, across: Scale, up: Scale) -> Iterator[str]:
    for along in "xy":
        if error := trace.get(f"error_{along}"):
            ends = {name: np.array(trace[name], dtype=float)[:, None] + [0, 0, np.nan] for name in "xy"}
            ends[along] = ends[along] + np.outer(error["array"], [-1, 1, 0])
            path = _path(across(ends["x"].ravel()), up(ends["y"].ravel()))
            yield element("path", d=path, stroke=error["color"], stroke_width=error.get("thickness", 1.5))


def _rectangle(x: Any, y: Any, **look: Any) -> str:
    (left, right), (top, bottom) = sorted(map(float, x)), sorted(map(float, y))
    return element("rect", x=left, y=top, width=right - left, height=bottom - top, **look)


def _bars(trace: Json, across: Scale, up: Scale) -> Iterator[str]:
    half = trace.get("width", 0.8) / 2
    colours = _each(trace["marker"]["color"], len(trace["x"]))
    for x, y, colour in zip(trace["x"], trace["y"], colours, strict=True):
        if x is None or y is None:
            continue
        sides = (
            ([0, x], [y - half, y + half]) if trace["orientation"] == "h" else ([x - half, x + half], [0, y])
        )
        yield _rectangle(across(sides[0]), up(sides[1]), fill=colour)


def side_by_side(traces: list[Json]) -> list[Json]:
    """Bars share each category's place, as Plotly groups them."""
    bars = [place for place, trace in enumerate(traces) if trace["type"] == "bar"]
    moved = list(traces)
    for rank, place in enumerate(bars):
        along, width = "y" if traces[place]["orientation"] == "h" else "x", 0.8 / len(bars)
        shift = (rank + 0.5) * width - 0.4
        places = [None if at is None else at + shift for at in traces[place][along]]
        moved[place] = traces[place] | {along: places, "width": width}
    return moved


def _box(trace: Json, across: Scale, up: Scale) -> Iterator[str]:
    left, middle, right = across(trace["x"][0] + np.array([-0.25, 0, 0.25]))
    low, q1, median, q3, high = up(
        [trace[key][0] for key in ("lowerfence", "q1", "median", "q3", "upperfence")]
    )
    yield _rectangle([left, right], [q1, q3], fill=trace["fillcolor"], **_stroke(trace["line"]))
    x, y = [middle, middle, np.nan] * 2 + [left, right], [low, q1, 0, q3, high, 0, median, median]
    yield element("path", d=_path(x, y), **_stroke(trace["line"]))


def _cell_edges(centres: list[float], scale: Scale) -> Array:
    at = scale(centres)
    if len(at) == 1:
        return np.array(scale.pixels)
    return np.r_[1.5 * at[0] - 0.5 * at[1], (at[1:] + at[:-1]) / 2, 1.5 * at[-1] - 0.5 * at[-2]]


def _heatmap(trace: Json, across: Scale, up: Scale) -> Iterator[str]:
    """Our colour scales vary one colour's opacity. Cells of like opacity make one path."""
    z, (stops, colours) = np.array(trace["z"], dtype=float), zip(*trace["colorscale"], strict=True)
    low, high = trace.get("zmin", np.nanmin(z)), trace.get("zmax", np.nanmax(z))
    opacities = [float(colour.rpartition(",")[2].rstrip(")")) for colour in colours]
    levels = np.round(40 * np.interp((z - low) / (high - low or 1), stops, opacities)) / 40
    x, y = _cell_edges(trace["x"], across).round(), _cell_edges(trace["y"], up).round()
    for level in np.unique(levels[levels > 0]):
        cells = (
            f"M{x[j]:g},{y[i]:g}H{x[j + 1]:g}V{y[i + 1]:g}H{x[j]:g}z" for i, j in np.argwhere(levels == level)
        )
        yield element("path", d="".join(cells), fill=f"{colours[0].rpartition(',')[0]},{level:g})")


def mark(trace: Json, across: Scale, up: Scale) -> str:
    draw = {"scatter": _scatter, "bar": _bars, "box": _box, "heatmap": _heatmap}
    parts = [*draw[trace["type"]](trace, across, up), *_error_bars(trace, across, up)]
    return element("g", "".join(parts), opacity=trace.get("opacity"))


def shape(rule: Json, across: Scale, up: Scale) -> str:
    """A line across the chart, or a tinted interval."""
    x, y = (
        scale.pixels if rule.get(f"{along}ref") == "paper" else scale([rule[f"{along}0"], rule[f"{along}1"]])
        for along, scale in (("x", across), ("y", up))
    )
    lines, colour = lines_of(rule["label"]["text"]), rule["label"]["font"]["color"]
    if rule["type"] == "rect":
        middle = np.clip(x, *across.pixels).mean()
        return _rectangle(x, y, fill=rule["fillcolor"]) + text(middle, y[1] + 3, lines, rise=0, fill=colour)
    line = element("path", d=_path(x, y), **_stroke(rule["line"]))
    if rule.get("xref") == "paper":
        return line + text(x[1] - 2, y[1] - 2, lines, "right", rise=1, fill=colour)
    return line + text(x[1] + 3, y[1] + 2, lines, "left", rise=0, fill=colour)


def annotation(note: Json, across: Scale, up: Scale) -> str:
    x = float(across.of_range(note["x"])) + note.get("xshift", 0)
    y = float(up.of_range(note["y"])) - note.get("yshift", 0)
    rise = {"bottom": 1, "top": 0}.get(note.get("yanchor", ""), 0.5)
    look = {"fill": note["font"].get("color"), "font_size": note["font"].get("size")}
    return text(x, y, lines_of(note["text"]), note.get("xanchor", "center"), rise, **look)


def swatch(trace: Json, x: float, y: float) -> str:
    """A legend's sample of a trace, 20 pixels wide."""
    marker = {
        key: value[0] if isinstance(value, list) and value else value
        for key, value in trace.get("marker", {}).items()
    }
    if "fillcolor" in trace or trace["type"] == "bar":
        parts = [_rectangle([x + 4, x + 18], [y - 5, y + 5], fill=trace.get("fillcolor") or marker["color"])]
    else:
        mode = trace.get("mode", "lines")
        parts = (
            [element("path", d=_path([x, x + 20], [y, y]), **_stroke(trace["line"]))]
            if "lines" in mode
            else []
        )
        if "markers" in mode:
            parts += _markers(
                np.array([x + 10]),
                np.array([y]),
                marker | {"size": 8, "symbol": marker.get("symbol") or "circle"},
            )
    return element("g", "".join(parts), opacity=trace.get("opacity"))
