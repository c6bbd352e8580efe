"""A frame is all that the browser shows for a link, and a function of that link alone."""

import logging
from collections.abc import Callable, Sequence

import orjson

from lecture_core.charts import Chart
from lecture_core.charts.handle import Handle
from lecture_core.render.contract import BindingPart, ChartPart, DisplayPart, Frame, HandlePart, SettingsPart
from lecture_core.render.html import macros
from lecture_core.teaching.activities import activity_of
from lecture_core.teaching.display import Display, number
from lecture_core.teaching.lesson import Lesson
from lecture_core.teaching.links import MAX_EARLIER_DRAWS, Picture
from lecture_core.teaching.markup import inline
from lecture_core.teaching.overlays import differences, overlaid
from lecture_core.teaching.scripts import Run

#: The macros that show readouts, tables and remarks.
HTML = macros("render/templates/display.html")

_log = logging.getLogger(__name__)
_UNWRITTEN = "# No script could be written for these settings.\n"
_FAILED = "This picture could not be computed. Your settings are kept: change one, or press *Reset*."


def frame(lesson: Lesson, picture: Picture, *, with_data: bool = True) -> Frame:
    def displayed() -> DisplayPart:
        return displayed_part(picture, *overlaid(picture, picture.view.display(picture.settings)), with_data)

    return guarded_frame(lesson, picture, displayed)


def frame_to_show(lesson: Lesson, picture: Picture) -> Frame:
    """The charts' data would double its size, and only a download needs them."""
    return frame(lesson, picture, with_data=False)


def guarded_frame(lesson: Lesson, picture: Picture, display: Callable[[], DisplayPart]) -> Frame:
    """Never raises: a picture that fails is replaced by a message."""
    try:
        shown = display()
    except Exception:
        _log.exception("View %r failed with %r", picture.view.id, picture.settings)
        shown = display_part(Display([], [], ""))
        shown.update({"failed": True, "summary": HTML.remarks("failure", [_FAILED]), "script": _UNWRITTEN})
    return {**settings_part(lesson, picture), **shown}


def displayed_part(
    picture: Picture, display: Display, further: Sequence[Run], with_data: bool = True
) -> DisplayPart:
    view, settings = picture.view, picture.settings
    shown = display_part(display, with_data)
    controls = settings.controls()  # a goal has only some of its view's
    if found := {name: v for name, v in {**display.tuned, **display.chosen}.items() if name in controls}:
        shown["untuned"] = {name: controls[name].spell(controls[name].clamp(v)) for name, v in found.items()}
    if activity := activity_of(view, display):
        shown["activity"] = activity
    try:
        shown["script"] = view.script(settings, display, further)
    except Exception:
        _log.exception("The script of view %r failed with %r", view.id, settings)
        shown["script"] = _UNWRITTEN
    return shown


def settings_part(lesson: Lesson, picture: Picture) -> SettingsPart:
    settings, preset = picture.settings, lesson.preset_showing(picture.view, picture.settings)
    carried = {name: control for name, control in settings.active_controls().items() if control.carried}
    return {
        "link": picture.link,
        "preset": {"id": preset.id, "note": inline(preset.note)} if preset else None,
        "sample": {
            name: inline(control.describe(value))
            for name, control in carried.items()
            if (value := getattr(settings, name)) != control.default
        },
        "overlays": inline(_overlays_note(picture)),
        "notes": HTML.remarks("note", [" ".join(picture.notes)]) if picture.notes else "",
    }


def _overlays_note(picture: Picture) -> str:
    parts = []
    if picture.pinned is not None:
        then = differences(picture.pinned, picture.settings)
        parts.append(
            f"**Pinned:** {then}."
            if then
            else "**Pinned.** Change something, and this picture stays behind it, in faint lines."
        )
    if picture.earlier_seeds is not None:
        parts.append(
            f"**Keeping draws:** each *New sample* leaves a trace, up to the last {MAX_EARLIER_DRAWS}."
        )
    return " ".join(parts)


def display_part(display: Display, with_data: bool = True) -> DisplayPart:
    return {
        "charts": charts_part(display.charts, with_data),
        "summary": HTML.summary(display),
        "warnings": HTML.remarks("warning", display.warnings),
        "table": HTML.table(display.table) if display.table else "",
        "tuned": {name: {"value": float(v), "text": number(v, 2)} for name, v in display.tuned.items()},
        "offered": {name: list(options) for name, options in display.offered.items()},
        "met": display.met,
    }


def charts_part(charts: Sequence[Chart], with_data: bool = True) -> list[ChartPart]:
    return [_chart_part(chart, with_data) for chart in charts]


def _chart_part(chart: Chart, with_data: bool) -> ChartPart:
    part: ChartPart = {
        "title": chart.title,
        "key": chart.key,
        "alt": chart.alt,
        "figure": to_json(chart.figure()).decode(),
        "handles": [_handle_part(handle) for handle in chart.handles],
        "rows": len(chart.y.categories or ()),
        "large": chart.is_large,
    }
    if with_data:
        part["data"] = to_json(chart.data()).decode()
    return part


def _handle_part(handle: Handle) -> HandlePart:
    bindings = [
        BindingPart(name=each.name, part=each.part, places=each.places) if each else None
        for each in (handle.across, handle.up)
    ]
    return {"at": [handle.x, handle.y], "role": handle.role.name, "label": handle.label, "bindings": bindings}


def to_json(value: object) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY)
