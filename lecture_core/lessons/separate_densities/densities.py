"""Two nonparametric density estimates, each with its own bandwidth, beside their quotient."""

from dataclasses import dataclass
from typing import Any

from lecture_core.lessons.separate_densities import estimates, knobs
from lecture_core.lessons.separate_densities.estimates import SIDES, Estimates
from lecture_core.teaching import scripts
from lecture_core.teaching.display import Display, number
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.sample import SampleSettings, scenario_choice

_AUTOMATIC = "*Automatic* takes the value with this sample's best leave-one-out likelihood."


@dataclass(frozen=True)
class Densities(SampleSettings):
    scenario: str = scenario_choice(*knobs.WITH_RATIO)
    model: str = knobs.model_choice("kde", "histogram", "neighbours")
    source_bandwidth: float | None = knobs.bandwidth_stops(
        "Source bandwidth $h_1$", None, _AUTOMATIC, when=knobs.has_bandwidth
    )
    target_bandwidth: float | None = knobs.bandwidth_stops(
        "Target bandwidth $h_0$", None, _AUTOMATIC, when=knobs.has_bandwidth
    )
    neighbours: int = knobs.neighbours_stops(30)
    kernel: str = knobs.kernel_choice()


def _given(settings: Densities) -> dict[str, Any]:
    return {side: getattr(settings, f"{side}_bandwidth") for side in SIDES}


def run(settings: Densities) -> Estimates:
    if settings.model == "neighbours":
        return estimates.estimate(settings, model="neighbours", neighbours=settings.neighbours)
    shape, given = {"model": settings.model, "kernel": settings.kernel}, _given(settings)
    if None in given.values():
        tuned = estimates.tuning_fit(settings, **shape)
        if tuned is None:
            return estimates.estimate(settings, **shape)
        given = {side: value or getattr(tuned.bandwidth_, side) for side, value in given.items()}
    return estimates.estimate(settings, **shape, bandwidth=tuple(given.values()))


def present(settings: Densities, result: Estimates) -> Display:
    sentence, tuned = estimates.quotient_verdict(result), {}
    if result.fit:
        source, target = (number(result.errors[side], 2) for side in SIDES)
        sentence = (
            f"The source's estimate is off by an area of {source}, the target's by {target}. {sentence}"
        )
        if result.fit.bandwidth_:
            tuned = {f"{side}_bandwidth": getattr(result.fit.bandwidth_, side) for side in SIDES}
    charts = [estimates.density_chart(result), estimates.quotient_chart(result)]
    return Display(charts, estimates.error_readouts(result), sentence, result.warnings, tuned=tuned)


def script(settings: Densities) -> str:
    if settings.model == "neighbours":
        lines = [f'estimator = SeparateDensities(model="neighbours", neighbours={settings.neighbours})']
    else:
        shape = f'kernel="{settings.kernel}"' if settings.model == "kde" else 'model="histogram"'
        given = _given(settings)
        pair = ", ".join(str(value or f"tuned.{side}") for side, value in given.items())
        lines = [f"estimator = SeparateDensities({shape}, bandwidth=({pair}))"]
        if None in given.values():
            lines.insert(0, f"tuned = SeparateDensities({shape}).fit(**inputs).bandwidth_")
    fit = "\n".join([*lines, "fit = estimator.fit(**inputs)"])
    return scripts.script(estimates.setup_code(settings), fit, estimates.errors_code(settings))


_SHOWN = ("source_bandwidth", "target_bandwidth", "neighbours", "model", "scenario")
VIEW = View("densities", "Two densities", Densities, _SHOWN, run, present, script)
