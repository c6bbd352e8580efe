"""What a link can lay under any view's charts: a pinned picture's ghost, and the traces of earlier draws."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import lru_cache
from typing import Any

from lecture_core.charts import Chart, Role
from lecture_core.charts.axis import Json
from lecture_core.charts.data import Record
from lecture_core.teaching.display import Display, Readout
from lecture_core.teaching.links import Picture
from lecture_core.teaching.markup import plain
from lecture_core.teaching.scripts import Run
from lecture_core.teaching.settings import Settings
from lecture_core.teaching.view import AnyView

_PINNED = "Pinned"
_LONGEST_LABEL = 40
_OTHER_AXES = "The pinned picture has other axes, so its curves are not drawn. The readouts still compare."


def overlaid(picture: Picture, display: Display) -> tuple[Display, list[Run]]:
    """Also the further runs that the script must make."""
    view, settings, runs = picture.view, picture.settings, []
    earlier, pinned = {}, None
    for seed in picture.earlier_seeds or ():
        draw = replace(settings, seed=seed)  # type: ignore[call-arg]
        shown = earlier[seed] = _display(view, draw)
        runs.append(Run(f"Seed {seed}, ", draw, shown.readouts[: max(shown.front, 1)], "charts.keep"))
    if picture.pinned is not None:
        pinned = picture.pinned, _display(view, picture.pinned)
        runs.append(Run("Pinned, ", picture.pinned, pinned[1].readouts, "charts.pin"))
    return with_overlays(settings, display, earlier, pinned), runs


def with_overlays(
    settings: Settings,
    display: Display,
    earlier: Mapping[int, Display],
    pinned: tuple[Settings, Display] | None,
) -> Display:
    """``earlier`` holds the display of each kept draw under its seed."""
    charts, readouts = [_own_copy(chart) for chart in display.charts], display.readouts
    for chart, alike in _alike(charts, {f"Seed {seed}": shown for seed, shown in earlier.items()}):
        _add_traces(chart, alike, len(earlier))
    if pinned is not None:
        label, before = _label(pinned[0], settings), pinned[1]
        pairs = list(_alike(charts, {_PINNED: before}))
        for chart, alike in pairs:
            _add_ghost(chart, alike[_PINNED], label)
        if not pairs:
            display = replace(display, warnings=[*display.warnings, _OTHER_AXES])
        then = {readout.label: readout.value for readout in before.readouts}
        readouts = [_against(readout, then.get(readout.label)) for readout in readouts]
    return replace(display, charts=charts, readouts=readouts)


def differences(pinned: Settings, settings: Settings) -> str:
    """The pinned settings that are not the present ones, in Markdown."""
    controls = pinned.active_controls().items()
    values = ((control, getattr(pinned, name), getattr(settings, name)) for name, control in controls)
    return " · ".join(control.describe(then) for control, then, now in values if then != now)


@lru_cache(maxsize=128)
def _display(view: AnyView, settings: Settings) -> Display:
    return view.display(settings)


def _own_copy(chart: Chart) -> Chart:
    own = copy(chart)
    own.traces = list(chart.traces)
    return own


def _alike(
    charts: Sequence[Chart], others: Mapping[str, Display]
) -> Iterator[tuple[Chart, dict[str, Chart]]]:
    """Each chart with those of the others that have its place and its axes."""
    for place, chart in enumerate(charts):
        found = {name: other.charts[place] for name, other in others.items() if place < len(other.charts)}
        if alike := {name: each for name, each in found.items() if each.headings == chart.headings}:
            yield chart, alike


def _label(pinned: Settings, settings: Settings) -> str:
    words = plain(differences(pinned, settings))
    return f"Pinned: {words}" if 0 < len(words) <= _LONGEST_LABEL else "Pinned"


def _moved(trace: Json, chart: Chart) -> bool:
    """Whether the chart has no such mark now. The sample's own points are never worth a ghost."""
    colour = str(trace.get("marker", {}).get("color"))
    if trace.get("mode") == "markers" and (Role.SOURCE.light in colour or Role.TARGET.light in colour):
        return False
    return not any(
        all(now.get(key) == trace.get(key) for key in ("x", "y", "z", "median")) for now in chart.traces
    )


def _on_axes_of(chart: Chart, before: Chart) -> Iterator[Json]:
    """The marks of ``before``. Each follows its category to its present place, or goes if that is gone."""
    for trace in before.traces:
        for along, now, then in (("x", chart.x, before.x), ("y", chart.y, before.y)):
            if then.categories:
                trace = trace | {along: now.places_from(then, trace[along])}
        if all(any(place is not None for place in trace[along]) for along in "xy" if along in trace):
            yield trace


def _earlier_records(chart: Chart, before: Chart, drawn: Sequence[Json], prefix: str) -> list[Record]:
    """The series of ``before`` that have changed, but for those whose marks are not among the ``drawn``."""
    every, shown = ({trace.get("meta", trace["name"]) for trace in each} for each in (before.traces, drawn))
    present = {record.name: record for record in chart.records}
    return [
        record._replace(name=f"{prefix}: {record.name}")
        for record in before.records
        if record.name not in every - shown
        and not (record.name in present and record.agrees_with(present[record.name]))
    ]


def _add_ghost(chart: Chart, before: Chart, label: str) -> None:
    drawn = [
        trace
        for trace in _on_axes_of(chart, before)
        if trace["type"] != "heatmap" and trace.get("mode") != "text" and _moved(trace, chart)
    ]
    chart.records += tuple(_earlier_records(chart, before, drawn, _PINNED))
    present, chart.traces = chart.traces, []
    # The heaviest line first, since the legend shows the first.
    for trace in sorted(drawn, key=lambda trace: -trace.get("line", {}).get("width", 0)):
        ghost = {key: trace[key] for key in trace.keys() - {"name", "uid", "showlegend", "legendgroup"}}
        chart.add(ghost | {"opacity": 0.3, "legendrank": 2000}, label)
    chart.traces += present


def _stands_out(trace: Json) -> bool:
    """Whether it is a set of points, or a curve that is neither filled nor thin."""
    if trace["type"] != "scatter" or trace["mode"] == "text" or "fill" in trace:
        return False
    return trace["mode"] == "markers" or trace["line"]["width"] > 1


def _add_traces(chart: Chart, earlier: Mapping[str, Chart], count: int) -> None:
    """One mark for each colour, which is far quicker to draw than one for each curve."""
    joined: dict[tuple[str, str], tuple[list[Any], list[Any]]] = {}
    for name, before in earlier.items():
        drawn = [trace for trace in _on_axes_of(chart, before) if _stands_out(trace) and _moved(trace, chart)]
        chart.records += tuple(_earlier_records(chart, before, drawn, name))
        for trace in drawn:
            mode, look = trace["mode"].partition("+")[0], trace.get("line") or trace["marker"]
            for values, more in zip(joined.setdefault((mode, look["color"]), ([], [])), "xy", strict=True):
                values += [*trace[more], None]
    present, chart.traces = chart.traces, []
    for (mode, colour), (x, y) in joined.items():
        marker = {"color": colour, "size": 4, "symbol": "circle", "line": {"width": 0}}
        look = {"line": {"color": colour, "width": 1.3}} if mode == "lines" else {"marker": marker}
        trace = {"type": "scatter", "mode": mode, "x": x, "y": y, "opacity": 0.35, "hoverinfo": "skip"}
        chart.add(trace | look | {"legendrank": 2000}, f"{count} earlier {'draws' if count > 1 else 'draw'}")
    chart.traces += present


def _against(readout: Readout, then: float | str | None) -> Readout:
    own = copy(readout)
    own.pinned = then
    return own
