"""Maximum likelihood for Gaussian mixtures, with AIC or BIC to choose the number of components."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from lecture_core.charts import Axis, Chart, Role
from lecture_core.lessons.separate_densities import estimates, knobs
from lecture_core.lessons.separate_densities.estimates import SIDES, Estimates
from lecture_core.teaching import scripts
from lecture_core.teaching.display import Display, Readout
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.sample import SampleSettings, scenario_choice


@dataclass(frozen=True)
class Mixtures(SampleSettings):
    scenario: str = scenario_choice("two_bumps", "shimodaira", "no_shift", "rough", default="two_bumps")
    components: int | None = knobs.components_stops()
    criterion: str = knobs.criterion_choice()


class Result(NamedTuple):
    shown: Estimates
    #: The fit in which the criterion chose, or None if the estimator refused.
    chosen: Any


def run(settings: Mixtures) -> Result:
    chosen = estimates.tuning_fit(settings, model="mixture", criterion=settings.criterion)
    components = settings.components or (chosen and chosen.components_)
    return Result(estimates.estimate(settings, model="mixture", components=components), chosen)


def _criterion_chart(name: str, result: Result) -> Chart:
    counts, losses = result.chosen.tuning_.grids["source components"], result.chosen.tuning_.losses
    chart = Chart(
        f"{name} of each mixture (lower is better)",
        Axis("components m", (0.7, 6.3), ticks={count: f"{count:g}" for count in counts}),
        Axis(f"{name} above its minimum", (-5, 120)),
        alt=f"{name} against the number of components, for each sample. A ring marks the mixture shown.",
    )
    for (side, role), other_axis in zip(SIDES.items(), (1, 0), strict=True):
        excess = losses.min(axis=other_axis) - losses.min()
        chart.line(counts, excess, role, side.title()).points(counts, excess, role, opacity=1, pin=True)
        if result.shown.fit:
            count = getattr(result.shown.fit.components_, side)
            ring = chart.y.pin(excess[count - 1])
            name_once = "Shown" if side == "target" else None
            chart.points(count, ring, Role.ESTIMATE, name_once, size=17, opacity=1, symbol="circle-open")
    return chart


def present(settings: Mixtures, result: Result) -> Display:
    name, shown = settings.criterion.upper(), result.shown
    charts, readouts = [estimates.density_chart(shown)], estimates.error_readouts(shown)
    sentence, tuned = estimates.quotient_verdict(shown), {}
    if result.chosen:
        picks = result.chosen.components_
        charts.append(_criterion_chart(name, result))
        meaning = f"The number of components with the lowest {name}."
        readouts += [
            Readout(f"{name} picks, {side}", getattr(picks, side), meaning, role)
            for side, role in SIDES.items()
        ]
        drawn = f"; the fits shown have {settings.components} each" if settings.components else ""
        sentence = (
            f"{name} picks **{picks.source}** component{'s' * (picks.source > 1)} for the source and "
            f"**{picks.target}** for the target{drawn}. {sentence}"
        )
        tuned = {"components": picks.target}
    return Display(charts, readouts, sentence, shown.warnings, tuned=tuned)


def script(settings: Mixtures) -> str:
    components = settings.components or "chosen.components_"
    return scripts.script(
        estimates.setup_code(settings),
        f"""
        chosen = SeparateDensities(model="mixture", criterion="{settings.criterion}").fit(**inputs)
        print("Components picked:", *chosen.components_)
        fit = SeparateDensities(model="mixture", components={components}).fit(**inputs)
        """,
        estimates.errors_code(settings),
    )


VIEW = View("mixtures", "Mixtures", Mixtures, ("components", "criterion", "scenario"), run, present, script)
