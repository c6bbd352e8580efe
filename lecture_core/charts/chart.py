"""A small builder of Plotly figures. It writes dictionaries: ``graph_objects`` is three times slower."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from lecture_core.charts.axis import Axis, Json, numbers
from lecture_core.charts.data import ChartData, Record, tabulate, with_record
from lecture_core.charts.handle import Binding, Handle
from lecture_core.charts.palette import Role
from lecture_core.charts.regions import Loop

__all__ = ["MARGIN", "Chart"]

MARGIN = "half-width of the 95% interval"


class Chart:
    """A title, two axes, a text alternative, and marks added by chained calls.

    A mark with a ``name`` appears in the legend; marks that share a name are toggled together.

    Give a mark the true values: it keeps them for ``data()`` before it clips or moves them. They are kept
    under its name, or under ``series`` if that is given. A mark with neither, or with ``series=""``, is
    decoration. Where a mark is not drawn at the true values, ``record`` states them.
    """

    def __init__(self, title: str, x: Axis, y: Axis, *, alt: str) -> None:
        self.title, self.x, self.y, self.alt = title, x, y, alt
        self.traces: list[Json] = []
        self.records: tuple[Record, ...] = ()
        self._conventions: set[str] = set()
        self.handles: tuple[Handle, ...] = ()
        #: If it draws a scenario's two densities, their floor and scale; and whether it draws its true curve.
        self.laws: tuple[float, float] | None = None
        self.has_curve = False
        #: The names of its curves that are models fitted to the source sample, with their roles.
        self.fits: dict[str, Role] = {}
        #: Whether the page gives it all the height that it can spare. It is for a view with one chart.
        self.is_large = False
        self.layout: Json = {"xaxis": x.layout(), "yaxis": y.layout(), "shapes": [], "annotations": []}

    @property
    def key(self) -> str:
        """What the chart's bars and bands mean, and whether its densities are rescaled.

        It is shown beside the title.
        """
        scaled = ["densities not to scale"] if self.laws and self.laws[1] != 1 else []
        return "; ".join(sorted(self._conventions) + scaled).replace(
            "band: 95% interval; bars", "band and bars"
        )

    @property
    def headings(self) -> tuple[str, str]:
        return self.x.heading or self.x.title, self.y.heading or self.y.title

    def record(
        self,
        name: str | None,
        x: ArrayLike | None = None,
        y: ArrayLike | None = None,
        more: Mapping[str, ArrayLike | None] | None = None,
    ) -> Self:
        """Keep a series for ``data()``, and draw nothing. ``more`` holds further columns by heading."""
        if name:
            along = zip(self.headings, (self.x, self.y), (x, y), strict=True)
            columns = {heading: axis.values_at(at) for heading, axis, at in along if at is not None}
            columns |= {heading: values for heading, values in (more or {}).items() if values is not None}
            self.records = with_record(self.records, Record.of(name, columns))
        return self

    def record_bins(self, name: str | None, edges: ArrayLike, heights: ArrayLike, heading: str = "") -> Self:
        """Keep a histogram. ``heading`` names its heights, where the vertical axis does not."""
        bins, (across, up) = np.asarray(edges), self.headings
        columns = {f"{across}, from": bins[:-1], f"{across}, to": bins[1:], heading or up: heights}
        return self.record(name, more=columns)

    def add(self, trace: Json, name: str | None = None, series: str | None = None) -> Self:
        """Add any Plotly trace. It keeps no data; ``series`` says which of the data it draws."""
        if series:
            trace = trace | {"meta": series}
        if trace.keys() & {"error_x", "error_y"}:
            self._conventions.add("bars: 95% interval")
        twins = sum(other["name"] == (name or "") for other in self.traces)
        # Plotly remembers a hidden trace by its uid, which ends up in a CSS class name.
        uid = "".join(filter(str.isalnum, ascii(name))) + f"-{twins}"
        shown = {"name": name or "", "uid": uid, "showlegend": bool(name) and not twins}
        self.traces.append(shown | ({"legendgroup": name} if name else {"hoverinfo": "skip"}) | trace)
        return self

    def line(
        self,
        x: ArrayLike,
        y: ArrayLike,
        role: Role,
        name: str | None = None,
        *,
        width: float = 2.5,
        dash: str | None = None,
        markers: bool = False,
        error: ArrayLike | None = None,
        at_edge: bool = False,
        series: str | None = None,
    ) -> Self:
        """A curve, with optional markers. ``error``, here and below, is half of a 95% interval.

        With ``at_edge``, values above or below the axis are drawn just inside its ends.
        """
        self.record(_kept_as(name, series), x, y, {MARGIN: error})
        if at_edge:
            y = self.y.pin(y)
        elif error is None:
            y = self.y.within_reach(y)
        trace = _scatter(x, y, "lines+markers" if markers else "lines")
        trace["line"] = {"color": role.colour(), "width": width, "dash": dash or role.dash}
        if markers:
            trace["marker"] = _marker(role, 7, 1.0)
        return self.add(trace | _error_bars("error_y", error, role), name, series)

    def lines(
        self,
        x: ArrayLike,
        ys: ArrayLike,
        role: Role,
        name: str | None = None,
        *,
        opacity: float = 0.25,
        series: str | None = None,
    ) -> Self:
        """Many thin curves, one for each row of ``ys``, as a single trace."""
        rows, xs = np.atleast_2d(ys), numbers(x)
        curves = np.repeat(np.arange(1, len(rows) + 1), len(xs))
        self.record(_kept_as(name, series), np.tile(np.ravel(x), len(rows)), rows, {"curve": curves})
        trace = {
            "type": "scatter",
            "mode": "lines",
            "x": [*xs, None] * len(rows),
            "y": [value for row in self.y.within_reach(rows) for value in (*numbers(row), None)],
            "line": {"color": role.colour(opacity), "width": 1},
            "hoverinfo": "skip",
        }
        return self.add(trace, name, series)

    def band(
        self,
        x: ArrayLike,
        low: ArrayLike,
        high: ArrayLike,
        role: Role,
        name: str | None = None,
        *,
        opacity: float = 0.16,
        series: str | None = None,
        ends: tuple[str, str] = ("low", "high"),
    ) -> Self:
        """The region between two curves, which the data call ``ends``. For luck, use the next two."""
        xs, lows, highs = np.broadcast_arrays(np.ravel(x), np.ravel(low), np.ravel(high))
        headings = [f"{self.headings[1]}, {end}" for end in ends]
        self.record(_kept_as(name, series), xs, more=dict(zip(headings, (lows, highs), strict=True)))
        trace = _scatter(np.r_[xs, xs[::-1]], self.y.within_reach(np.r_[highs, lows[::-1]]), "lines")
        fill = {"fill": "toself", "fillcolor": role.colour(opacity), "line": {"width": 0}}
        return self.add(trace | fill | {"hoverinfo": "skip"}, name, series)

    def spread(self, x: ArrayLike, ends: ArrayLike, role: Role, name: str | None = None, **look: Any) -> Self:
        """The band that holds the middle 90% of the draws, whose two ``ends`` come from ``middle``."""
        self._conventions.add("band: middle 90%")
        low, high = np.asarray(ends)
        return self.band(x, low, high, role, name, ends=("5% quantile", "95% quantile"), **look)

    def interval(
        self, x: ArrayLike, ends: ArrayLike, role: Role, name: str | None = None, **look: Any
    ) -> Self:
        """The band between the two ``ends`` of a 95% confidence interval at each x."""
        self._conventions.add("band: 95% interval")
        low, high = np.asarray(ends)
        return self.band(x, low, high, role, name, ends=("95% interval from", "95% interval to"), **look)

    def area(self, x: ArrayLike, y: ArrayLike, role: Role, name: str, *, opacity: float = 0.16) -> Self:
        """The region between a curve, such as a density, and zero."""
        return self.record(name, x, y).band(x, 0, y, role, name, opacity=opacity, series="")

    def points(
        self,
        x: ArrayLike,
        y: ArrayLike,
        role: Role,
        name: str | None = None,
        *,
        weights: ArrayLike | None = None,
        size: float = 6,
        opacity: float = 0.6,
        symbol: str | None = None,
        error: ArrayLike | None = None,
        pin: bool = False,
        at_edge: bool = False,
        series: str | None = None,
    ) -> Self:
        """Markers. Area shows ``weights``. With ``pin``, points above or below the axis become arrows.

        With ``at_edge``, any other point off the chart is drawn just inside its edge.
        """
        xs, ys = np.ravel(x).astype(float), np.ravel(y).astype(float)
        self.record(_kept_as(name, series), xs, ys, {MARGIN: error, "weight of the point": weights})
        pinned = self.y.pin(ys)
        if at_edge:
            xs = self.x.pin(xs)
            ys = ys if pin else pinned
        marker = _marker(role, size, opacity, symbol)
        if weights is not None:
            marker["size"] = np.clip(size * np.sqrt(np.ravel(weights)), 2, 30).round(1).tolist()
        trace = _scatter(xs, ys, "markers") | {"marker": marker} | _error_bars("error_y", error, role)
        self.add(trace, name, series)
        if pin and (off := pinned != ys).any():
            arrows = _marker(role, 9, 0.9)
            arrows["symbol"] = np.where(ys[off] > pinned[off], "triangle-up", "triangle-down").tolist()
            hover = {"customdata": numbers(ys[off]), "hovertemplate": "off the chart: %{customdata:.3g}"}
            self.add(_scatter(xs[off], pinned[off], "markers") | {"marker": arrows} | hover, name, series)
        return self

    def rug(
        self,
        x: ArrayLike,
        level: ArrayLike,
        role: Role,
        name: str | None = None,
        *,
        series: str | None = None,
        **look: Any,
    ) -> Self:
        """Markers that have only an x. They are drawn at ``level``, which means nothing."""
        self.record(_kept_as(name, series), x)
        return self.points(x, np.full(np.size(x), level), role, name, series="", **look)

    def bars(
        self,
        categories: Sequence[str],
        values: ArrayLike,
        roles: Role | Sequence[Role],
        name: str | None = None,
        *,
        error: ArrayLike | None = None,
        horizontal: bool = False,
        series: str | None = None,
    ) -> Self:
        """One bar for each category. Several calls, with the same categories, draw groups."""
        along, across = ("y", "x") if horizontal else ("x", "y")
        self._set_categories(along, categories)
        at: Json = {along: list(range(len(categories))), across: values}
        self.record(_kept_as(name, series), at["x"], at["y"], {MARGIN: error})
        colour = roles.colour(0.85) if isinstance(roles, Role) else [role.colour(0.85) for role in roles]
        trace = {"type": "bar", "x": numbers(at["x"]), "y": numbers(at["y"]), "marker": {"color": colour}}
        trace["orientation"] = "h" if horizontal else "v"
        return self.add(trace | _error_bars(f"error_{across}", error, Role.TRUE_WEIGHTS), name, series)

    def histogram(
        self,
        values: ArrayLike,
        edges: ArrayLike,
        role: Role,
        name: str | None = None,
        *,
        weights: ArrayLike | None = None,
        filled: bool = True,
        series: str | None = None,
    ) -> Self:
        """The share of the values, or of their ``weights``, in each bin. The outer bins take the rest."""
        bins, data = np.asarray(edges, dtype=float), np.ravel(values)
        totals = np.histogram(data.clip(bins[0], bins[-1]), bins, weights=weights)[0]
        shares = totals / totals.sum()
        first = -np.inf if data.min() < bins[0] else bins[0]
        last = np.inf if data.max() > bins[-1] else bins[-1]
        self.record_bins(_kept_as(name, series), np.r_[first, bins[1:-1], last], shares)
        trace = _scatter(np.repeat(bins, 2), np.r_[0, np.repeat(shares, 2), 0], "lines")
        trace["line"] = {"color": role.colour(), "width": 1.5 if filled else 2.5, "dash": role.dash}
        if filled:
            trace |= {"fill": "tozeroy", "fillcolor": role.colour(0.22)}
        return self.add(trace, name, series)

    def box(self, category: str, values: ArrayLike, role: Role) -> Self:
        """The median, the quartiles, and whiskers at 5% and 95%."""
        self._conventions.add("whiskers: middle 90%")
        levels, place = [0.05, 0.25, 0.5, 0.75, 0.95], len(self.x.categories)
        quantiles = np.quantile(np.asarray(values, dtype=float), levels)
        self._set_categories("x", [*self.x.categories, category])
        self.record(category, y=quantiles, more={"quantile": levels})
        parts = zip(("lowerfence", "q1", "median", "q3", "upperfence"), numbers(quantiles), strict=True)
        look = {"line": {"color": role.colour()}, "fillcolor": role.colour(0.25), "showlegend": False}
        return self.add({"type": "box", "x": [place]} | {key: [q] for key, q in parts} | look, category)

    def heatmap(
        self, x: ArrayLike, y: ArrayLike, z: ArrayLike, role: Role, name: str, *, series: str | None = None
    ) -> Self:
        """A surface with one row of ``z`` for each y. Stronger colour marks lower values."""
        across, up = np.meshgrid(np.ravel(x), np.ravel(y))
        self.record(_kept_as(name, series), across, up, {name: z})
        scale = [[0, role.colour(0.95)], [0.35, role.colour(0.4)], [1, role.colour(0.04)]]
        self._conventions.add(f"strong colour {np.min(z):.2g}, faint {np.max(z):.2g}".replace("-", "−"))
        cells = {"x": numbers(x), "y": numbers(y), "z": [numbers(row) for row in np.asarray(z)]}
        look = {"type": "heatmap", "colorscale": scale, "showscale": False, "showlegend": False}
        return self.add(cells | look, name, series)

    def boundary(self, loops: Sequence[Loop], role: Role, name: str, *, width: float = 2.5) -> Self:
        """The curve on which a surface is zero: the ``outlines`` of where it is positive, less the grid's
        border."""
        if not loops:
            return self
        points = np.vstack([loop.points[[*range(len(loop.points)), 0]] for loop in loops])
        drawn = np.concatenate([np.r_[loop.inner, False] for loop in loops])
        trace = self.line(points[:, 0], points[:, 1], role, name, width=width, series="").traces[-1]
        for axis in "xy":
            trace[axis] = [value if inner else None for value, inner in zip(trace[axis], drawn, strict=True)]
        return self.record(name, points[drawn, 0], points[drawn, 1])

    def hline(self, y: float, role: Role, label: str = "", *, series: str | None = None) -> Self:
        self.record(_kept_as(label.strip(), series), y=y)
        place = {"xref": "paper", "x0": 0, "x1": 1, "y0": numbers(y)[0], "y1": numbers(y)[0]}
        return self._rule(place, role, label, {"textposition": "end", "yanchor": "bottom"})

    def vline(self, x: float, role: Role, label: str = "", *, series: str | None = None) -> Self:
        self.record(_kept_as(label.strip(), series), x=x)
        place = {"yref": "paper", "y0": 0, "y1": 1, "x0": numbers(x)[0], "x1": numbers(x)[0]}
        anchors = {"textposition": "end", "textangle": 0, "xanchor": "left", "yanchor": "top"}
        return self._rule(place, role, label, anchors)

    def shade(self, start: float, end: float, role: Role, label: str = "") -> Self:
        """Tint an interval of x."""
        x0, x1 = numbers([start, end])
        place = {"type": "rect", "yref": "paper", "y0": 0, "y1": 1, "x0": x0, "x1": x1, "layer": "below"}
        text = {"text": label, "textposition": "top center", "font": {"color": role.colour()}}
        look = {"fillcolor": role.colour(0.1), "line": {"width": 0}, "label": text}
        self.layout["shapes"].append(place | look)
        return self

    def label(self, x: float, y: float, text: str, role: Role, **placement: Any) -> Self:
        """Text at a point of the data. ``placement`` goes to Plotly's annotation."""
        at = numbers([np.log10(x) if self.x.log else x, np.log10(y) if self.y.log else y])
        note = {"x": at[0], "y": at[1], "text": text, "showarrow": False, "font": {"color": role.colour()}}
        self.layout["annotations"].append(note | placement)
        return self

    def tag(self, x: float, y: float, name: str, role: Role, side: str = "center") -> Self:
        """Write a mark's ``name`` at a point, in place of its entry in the legend. The text may move freely.

        ``side`` is where the text lies from the point: "left", "center" or "right".
        """
        for trace in self.traces:
            trace["showlegend"] &= trace["name"] != name
        look = {
            "text": [name],
            "textposition": f"middle {side}",
            "textfont": {"color": role.colour(), "weight": 600},
        }
        return self.add(_scatter([x], [y], "text") | look | {"showlegend": False, "hoverinfo": "skip"}, name)

    def untag(self) -> Self:
        """Put the names that ``tag`` took out of the legend back into it."""
        marks = [trace for trace in self.traces if trace.get("mode") != "text"]
        tagged = {trace["name"] for trace in self.traces if trace.get("mode") == "text"}
        first = {trace["name"]: trace for trace in reversed(marks) if trace["name"] in tagged}
        self.traces = [
            trace | {"showlegend": True} if trace is first.get(trace["name"]) else trace
            for trace in self.traces
            if trace.get("mode") != "text" or trace["name"] not in first
        ]
        return self

    def handle(
        self,
        x: float,
        y: float,
        role: Role,
        label: str,
        across: Binding | None = None,
        up: Binding | None = None,
    ) -> Self:
        """Something to drag. ``teaching.bindings.bind`` joins each direction to a setting."""
        if across or up:
            self.handles += (Handle(float(x), float(y), role, label, across, up),)
            self.untag()  # a handle can be dragged over any name
        return self

    def _rule(self, place: Json, role: Role, label: str, anchors: Json) -> Self:
        line = {"color": role.colour(), "width": 1.5, "dash": role.dash}
        text = {"text": label, "font": {"color": role.colour()}} | anchors
        self.layout["shapes"].append({"type": "line", "line": line, "label": text} | place)
        return self

    def _set_categories(self, along: str, categories: Sequence[str]) -> None:
        """Rows run from the top down."""
        ends = (-0.5, len(categories) - 0.5) if along == "x" else (len(categories) - 0.5, -0.5)
        axis = replace(getattr(self, along), categories=tuple(categories), range=ends)
        setattr(self, along, axis)
        self.layout[f"{along}axis"] |= axis.layout() | {"showgrid": False}

    def data(self) -> ChartData:
        return tabulate(self.records, self.headings)

    def figure(self) -> Json:
        """Every axis has a range, so that whatever draws the figure draws it in the same place."""
        layout = dict(self.layout)
        for along, axis in (("x", self.x), ("y", self.y)):
            if "range" not in layout[key := f"{along}axis"]:
                layout[key] = layout[key] | {"range": axis.covering(self._reach(along))}
        return {"data": self.traces, "layout": layout}

    def _reach(self, along: str) -> list[float]:
        """How far the marks and the rules go along one axis."""
        rules = [shape for shape in self.layout["shapes"] if f"{along}ref" not in shape]
        values = [shape[f"{along}{end}"] for shape in rules for end in "01"]
        for trace in self.traces:
            at = np.array(
                trace.get(along) or [*trace.get("lowerfence", ()), *trace.get("upperfence", ())], float
            )
            error = np.array(trace.get(f"error_{along}", {}).get("array", 0))
            values += [*(at - error), *(at + error), *([0] if trace["type"] == "bar" else [])]
        return [value for value in values if np.isfinite(value)]


def _kept_as(name: str | None, series: str | None) -> str | None:
    return name if series is None else series


def _scatter(x: ArrayLike, y: ArrayLike, mode: str) -> Json:
    return {"type": "scatter", "mode": mode, "x": numbers(x), "y": numbers(y)}


def _marker(role: Role, size: float, opacity: float, symbol: str | None = None) -> Json:
    symbol = symbol or role.symbol
    outline = {"color": role.colour(opacity), "width": 1.4 if symbol.endswith(("thin", "open")) else 0}
    return {"color": role.colour(opacity), "size": size, "symbol": symbol, "line": outline, "opacity": 1}


def _error_bars(key: str, error: ArrayLike | None, role: Role) -> Json:
    if error is None:
        return {}
    return {key: {"array": numbers(error), "color": role.colour(0.8), "thickness": 1.2, "width": 3}}
