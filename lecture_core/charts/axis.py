"""An axis: its range and ticks for Plotly, and the way from a value to its place and back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lecture_core.charts.data import rounded
from lecture_core.checks import Array

Json = dict[str, Any]


@dataclass(frozen=True)
class Axis:
    """Give a ``range`` (in data units, also when ``log``) so that the axis holds still under a slider."""

    title: str
    range: tuple[float, float] | None = None
    log: bool = False
    ticks: Mapping[float, str] | None = None
    format: str | None = None  # a d3 format, such as ".0%"
    #: The names of the places 0, 1, 2, … They are also the ticks, unless ``ticks`` spells them otherwise.
    categories: Sequence[str] = ()
    #: What tells the categories apart from one picture to the next, if their names can change.
    keys: Sequence[str] = ()
    #: What a download calls this axis, if its title will not do.
    heading: str = ""

    def layout(self) -> Json:
        layout: Json = {"title": {"text": self.title, "standoff": 6}}
        if self.log:
            layout |= {"type": "log", "exponentformat": "power", "minexponent": 4}
        if self.range:
            layout["range"] = numbers(np.log10(self.range) if self.log else self.range)
            if self.log:
                layout |= _log_ticks(*self.range)
        if ticks := self.ticks or dict(enumerate(self.categories)):
            layout |= {"tickvals": numbers(list(ticks)), "ticktext": list(ticks.values())}
            layout["automargin"] = True
        if self.categories:
            layout["ticklabeloverflow"] = "allow"  # Plotly would hide a long last name
        if self.format:
            layout |= {"tickformat": self.format, "automargin": True}
        return layout

    def covering(self, values: Sequence[float]) -> list[float]:
        """A range for the layout that holds them, with some room. Bars and histograms stand on zero."""
        places = np.log10([value for value in values if value > 0]) if self.log else np.array(values)
        low, high = (places.min(), places.max()) if len(places) else (0, 1)
        room = 0.06 * (high - low or max(abs(high), 1))
        return [float(low if low == 0 and not self.log else low - room), float(high + room)]

    def pin(self, values: ArrayLike) -> Array:
        """Bring values that lie off the axis to just inside its ends."""
        data = np.asarray(values, dtype=float).ravel()
        if self.range is None:
            return data
        low, high = sorted(self.range)
        inset = (high / low) ** 0.02 if self.log else 0.02 * (high - low)
        ends = (low * inset, high / inset) if self.log else (low + inset, high - inset)
        return np.where(data < low, ends[0], np.where(data > high, ends[1], data))

    def within_reach(self, values: ArrayLike) -> Array:
        """Plotly breaks a curve that goes too far off the chart, or to zero on a log axis."""
        data = np.asarray(values, dtype=float)
        if self.range is None:
            return data
        low, high = sorted(self.range)
        if self.log:
            return data.clip(low * 1e-12, high * 1e12)
        return data.clip(low - 100 * (high - low), high + 100 * (high - low))

    def values_at(self, places: ArrayLike) -> ArrayLike:
        """On an axis of categories, the name of the nearest one. A mark may be drawn a little aside."""
        if not self.categories:
            return places
        return np.array(self.categories)[np.rint(places).astype(int)]

    def places_from(self, other: "Axis", places: Sequence[float | None]) -> list[float | None]:
        """Where marks at ``places`` on the ``other`` axis belong here. None where their category is gone."""
        ours = {key: place for place, key in enumerate(self.keys or self.categories)}
        theirs = enumerate(other.keys or other.categories)
        moves = {place: ours[key] - place for place, key in theirs if key in ours}
        return [None if p is None or round(p) not in moves else round(p + moves[round(p)], 4) for p in places]


def _log_ticks(low: float, high: float) -> Json:
    """Plotly's own minor labels, a bare 2 and 5, are easily misread."""
    if low < 1e-4 or high > 1e5:
        return {"dtick": int(np.log10(high / low) // 8) + 1}
    decades = 10.0 ** np.arange(np.floor(np.log10(low)), np.log10(high) + 1)
    ticks = numbers(np.outer(decades, (1, 2, 5) if high / low < 60 else (1, 3) if high / low < 500 else (1,)))
    return {"tickvals": ticks, "ticktext": [f"{tick:g}" for tick in ticks], "automargin": True}


def numbers(values: ArrayLike) -> list[float]:
    """A short JSON list. Infinities go far off the chart; NaN is a bug, and raises."""
    array = np.asarray(values, dtype=float).ravel()
    if np.isnan(array).any():
        raise ValueError("A chart was given NaN.")
    return rounded(array.clip(-1e15, 1e15), 5).tolist()
