"""Charts as one static SVG picture, which needs no JavaScript and so survives in a saved notebook."""

from base64 import b64encode
from collections.abc import Iterator, Sequence
from dataclasses import replace
from textwrap import wrap

import numpy as np

from lecture_core.charts import Chart
from lecture_core.charts.axis import Json
from lecture_core.notebook import svg_marks as marks
from lecture_core.notebook.svg_axes import Scale, scale_of, ticks_of
from lecture_core.notebook.svg_marks import INK, LINE_HEIGHT, element, lines_of, text
from lecture_core.teaching.display import number

__all__ = ["charts_svg", "picture_html"]

_IN_A_ROW = 2
_WIDTH, _WIDTH_ALONE, _PLOT_HEIGHT = 450, 620, 250
#: A generous width for one character. The reader's font is not known.
_LETTER = 6.4
_GREY = "#5c6370"


def charts_svg(charts: Sequence[Chart], width: int = 0) -> str:
    """The charts side by side, two to a row, on white. ``width`` is that of each."""
    width = width or (_WIDTH_ALONE if len(charts) == 1 else _WIDTH)
    panels, height = [], 0.0
    for first in range(0, len(charts), _IN_A_ROW):
        row = charts[first : first + _IN_A_ROW]
        headings = [_heading(chart, width) for chart in row]
        top = max(bottom for _, bottom in headings)
        plots = [_plot(chart.figure(), width, top) for chart in row]
        for place, (chart, (heading, _), (plot, _)) in enumerate(zip(row, headings, plots, strict=True)):
            content = element("desc", marks.escaped(chart.alt)) + heading + plot
            panels.append(element("g", content, transform=f"translate({place * width},{height:g})"))
        height += max(bottom for _, bottom in plots)
    width, height = width * min(len(charts), _IN_A_ROW) or 1, height or 1
    return element(
        "svg",
        element("rect", width="100%", height="100%", fill="white") + "".join(panels),
        xmlns="http://www.w3.org/2000/svg",
        width=width,
        height=height,
        viewBox=f"0 0 {width} {height:g}",
        role="img",
        aria_label=" ".join(f"{chart.title}. {chart.alt}" for chart in charts),
        font_family="Helvetica, Arial, sans-serif",
        font_size=12,
        fill=INK,
        style="max-width:100%;height:auto",
    )


def picture_html(charts: Sequence[Chart]) -> str:
    """As an image, because a notebook removes inline SVG from a file that it does not trust yet."""
    address = f"data:image/svg+xml;base64,{b64encode(charts_svg(charts).encode()).decode()}"
    alt = marks.escaped(" ".join(chart.alt for chart in charts)).replace("$", "&#36;")
    return f'<img src="{address}" alt="{alt}" style="max-width:100%">'


def _heading(chart: Chart, width: int) -> tuple[str, float]:
    """The title, the key and the legend, and where they end."""
    title, key = wrap(chart.title, int(width / 8)), wrap(_key(chart), int(width / _LETTER))
    parts = [text(10, 8, title, "left", rise=0, font_size=14, font_weight=600)]
    y = 12.0 + LINE_HEIGHT * len(title)
    parts.append(text(10, y, key, "left", rise=0, fill=_GREY))
    x, y = 10.0, y + LINE_HEIGHT * len(key) + 9
    listed = [trace for trace in chart.figure()["data"] if trace.get("showlegend")]
    for trace in sorted(listed, key=lambda trace: trace.get("legendrank", 1000)):
        name = " ".join(lines_of(trace["name"]))
        room = 32 + _LETTER * (len(name) + sum(map(str.isupper, name)) / 2)
        if x > 10 and x + room > width:
            x, y = 10, y + 16
        parts += [marks.swatch(trace, x, y), text(x + 24, y, [name], "left")]
        x += room
    return "".join(parts), y + (14 if listed else 0)


def _key(chart: Chart) -> str:
    """With words in place of a colour bar."""
    parts = [chart.key] if chart.key else []
    for trace in chart.figure()["data"]:
        if "colorbar" in trace:
            low, high = (number(float(end(trace["z"]))) for end in (np.min, np.max))
            parts.append(f"{trace['name']}: from {low} (strong colour) to {high} (faint)")
    return "; ".join(parts)


def _plot(figure: Json, width: int, top: float) -> tuple[str, float]:
    layout, across, up = figure["layout"], scale_of(figure, "x"), scale_of(figure, "y")
    x_axis, y_axis = layout["xaxis"], layout["yaxis"]
    labels = [line for _, label in ticks_of(y_axis, up) for line in lines_of(label)]
    left = min((32 if _title(y_axis) else 14) + _LETTER * max(map(len, labels), default=0), width / 2)
    right, bottom = width - 18.0, top + max(_PLOT_HEIGHT, 1.4 * LINE_HEIGHT * len(labels))
    if y_axis.get("scaleanchor"):
        aspect = abs(np.ptp(up.ends) / np.ptp(across.ends))
        bottom = min(bottom + 80, top + (right - left) * aspect)
        right = left + (bottom - top) / aspect
    across, up = replace(across, pixels=(left, right)), replace(up, pixels=(bottom, top))

    traces = sorted(marks.side_by_side(figure["data"]), key=lambda trace: trace.get("mode") == "text")
    drawn = [marks.shape(rule, across, up) for rule in layout["shapes"] if rule.get("layer") == "below"]
    drawn += [marks.mark(trace, across, up) for trace in traces]
    drawn += [marks.shape(rule, across, up) for rule in layout["shapes"] if rule.get("layer") != "below"]
    # A nested picture clips its marks with no identifier, which another picture on the page might share.
    box = {"x": left, "y": top, "width": right - left, "height": bottom - top}
    inside = element("svg", "".join(drawn), viewBox=" ".join(f"{side:.5g}" for side in box.values()), **box)
    notes = "".join(marks.annotation(note, across, up) for note in layout["annotations"])

    x_ticks = _wrapped(ticks_of(x_axis, across), right - left)
    below = bottom + 9 + LINE_HEIGHT * max((len(lines) for _, lines in x_ticks), default=0)
    x_title = wrap(_title(x_axis), int((right - left) / 5.6))
    parts = [*_grid(layout, across, up), inside, notes, text((left + right) / 2, below, x_title, rise=0)]
    parts += [text(float(across(at)), bottom + 5, lines, rise=0) for at, lines in x_ticks]
    parts += [text(left - 5, float(up(at)), lines_of(label), "right") for at, label in ticks_of(y_axis, up)]
    parts.append(text(-(top + bottom) / 2, 14, [_title(y_axis)], transform="rotate(-90)"))
    return "".join(parts), round(below + LINE_HEIGHT * len(x_title) + 10)


def _title(axis: Json) -> str:
    return "" if axis.get("visible") is False else " ".join(lines_of(axis["title"]["text"]))


def _wrapped(ticks: list[tuple[float, str]], width: float) -> list[tuple[float, list[str]]]:
    room = max(int(width / max(len(ticks), 1) / 5.6), 4)
    return [
        (at, [part for line in lines_of(label) for part in wrap(line, room, break_long_words=False)])
        for at, label in ticks
    ]


def _grid(layout: Json, across: Scale, up: Scale) -> Iterator[str]:
    (left, right), (bottom, top) = across.pixels, up.pixels
    for axis, scale, edge, line in (
        (layout["xaxis"], across, left, f"M{{:.1f}},{top:.1f}V{bottom:.1f}"),
        (layout["yaxis"], up, bottom, f"M{left:.1f},{{:.1f}}H{right:.1f}"),
    ):
        if axis.get("showgrid", True):
            lines = "".join(line.format(scale(at)) for at, _ in ticks_of(axis, scale))
            yield element("path", d=lines, stroke="#ececee")
        if axis.get("visible", True):
            yield element("path", d=line.format(edge), stroke="#b3b3b3")
