"""One student's own sample, or their attempt at a By hand view."""

from dataclasses import replace
from typing import NamedTuple, cast

from lecture_core.charts import Chart
from lecture_core.checks import Array
from lecture_core.notebook.svg import charts_svg
from lecture_core.outline import Entry
from lecture_core.teaching.activities import scored_fits
from lecture_core.teaching.by_hand import goal_text
from lecture_core.teaching.controls import Numbers
from lecture_core.teaching.links import Picture, query
from lecture_core.teaching.markup import emphasis
from lecture_core.votes.contract import OwnPicture, PhoneSlider
from lecture_core.votes.limits import Refusal

#: The name of the student's curve in a By hand view.
YOURS = "Yours"
_PHONE_WIDTH = 360


class Work(NamedTuple):
    """What a room keeps of it: each curve, and its risk or objective, by name."""

    curves: dict[str, Array]
    scores: dict[str, float]
    heights: tuple[float, ...] = ()


def curve(chart: Chart, name: str) -> tuple[Array, Array]:
    """Few enough points that a thousand such curves can be sent and drawn."""
    columns = next(record.columns for record in chart.records if record.name == name)
    x, y = (columns[heading] for heading in chart.headings)
    every = max(1, (len(x) - 1) // 40)
    return x[::every].copy(), y[::every].copy()


def own_sample(page: Entry, picture: Picture, seed: int) -> tuple[Work, OwnPicture]:
    view, settings = picture.view, replace(picture.settings, seed=seed)  # type: ignore[call-arg]
    display = view.display(settings)
    fits = scored_fits(display)
    work = Work(
        {fit.name: curve(fit.chart, fit.name)[1] for fit in fits}, {fit.name: fit.risk for fit in fits}
    )
    chart = charts_svg([fits[0].chart], _PHONE_WIDTH) if fits else ""
    return work, {
        "chart": chart,
        "sentence": emphasis(display.sentence),
        "link": page.link(query(view, settings)),
    }


def _heights(picture: Picture) -> Numbers:
    return cast(Numbers, picture.view.settings.controls()["heights"])


def sliders(picture: Picture, work: Work | None) -> list[PhoneSlider]:
    """They begin at the view's defaults, since the presenter's own heights may be the answer."""
    control = _heights(picture)
    values = zip(control.parts, work.heights if work else control.default, strict=True)
    return [{"low": part.low, "high": part.high, "step": part.step, "value": value} for part, value in values]


def read_heights(picture: Picture, sent: object) -> tuple[float, ...]:
    control = _heights(picture)
    try:
        return control.clamp(control.parse(",".join(map(str, sent)) if isinstance(sent, list) else ""))
    except ValueError:
        raise Refusal(400, f"An attempt is a list of {len(control.parts)} numbers.") from None


def own_attempt(page: Entry, picture: Picture, heights: tuple[float, ...] | None) -> tuple[Work, OwnPicture]:
    heights = heights or _heights(picture).default
    view, settings = picture.view, replace(picture.settings, heights=heights, reveal=False)  # type: ignore[call-arg]
    result = view.run(settings)
    display = view.display_of(settings, result)
    chart, objective = display.charts[0], result.yours.objective
    work = Work({YOURS: curve(chart, YOURS)[1]}, {} if objective is None else {YOURS: objective}, heights)
    readout = display.readouts[0]
    goal = "" if objective is None else f" The goal is {goal_text(result.goal)}."
    sentence = f"{readout.label}: **{readout.text}**. {readout.help}{goal}"
    own: OwnPicture = {
        "chart": charts_svg([chart], _PHONE_WIDTH),
        "sentence": emphasis(sentence),
        "link": page.link(query(view, settings)),
    }
    return work, own
