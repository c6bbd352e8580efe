"""What each student of a class can do with a picture on their phone."""

from typing import Literal, NamedTuple

from lecture_core.charts import Chart, Role
from lecture_core.teaching.by_hand import ByHand
from lecture_core.teaching.display import Display
from lecture_core.teaching.view import AnyView

#: Draw a sample of their own, or set the heights of a By hand view.
Activity = Literal["samples", "attempts"]


class ScoredFit(NamedTuple):
    chart: Chart
    name: str
    role: Role
    risk: float


def scored_fits(display: Display) -> list[ScoredFit]:
    """The fitted curves that have a target risk. A readout and a curve that share a role belong together."""
    risks = {
        readout.role: readout.value
        for readout in display.readouts
        if readout.label.startswith(("Risk, ", "Target risk")) and not isinstance(readout.value, str)
    }
    return [
        ScoredFit(chart, name, role, risks[role])
        for chart in display.charts
        for name, role in chart.fits.items()
        if role in risks
    ]


def activity_of(view: AnyView, display: Display) -> Activity | None:
    if issubclass(view.settings, ByHand):
        return "attempts"
    return "samples" if view.keeps_draws and scored_fits(display) else None
