"""The score that chooses the radius, beside the true loss that it estimates."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from lecture_core.charts import Axis, Chart, Role
from lecture_core.charts.ratio import ratio_chart, x_grid
from lecture_core.checks import Array
from lecture_core.lessons.histogram.knobs import radius_stops
from lecture_core.ratio import BallRatio
from lecture_core.ratio.ball import ball_estimates, default_threshold
from lecture_core.scenarios import Sample, Scenario
from lecture_core.teaching import scripts
from lecture_core.teaching.display import Display, Readout, number
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.sample import SampleSettings, scenario_choice
from lecture_core.teaching.standard import breakdowns

_OTHER_SAMPLES = 8
_LEVELS = (np.arange(1000) + 0.5) / 1000


@dataclass(frozen=True)
class Validation(SampleSettings):
    scenario: str = scenario_choice("shimodaira", "two_bumps", "rough", "wide_target", "no_shift")
    radius: float | None = radius_stops(None)


@dataclass(frozen=True, eq=False)
class Search:
    """A sample, and its held-out score and true loss at each radius on the estimator's grid."""

    sample: Sample
    radii: Array
    scores: Array
    losses: Array

    @property
    def chosen(self) -> float:
        return float(self.radii[self.scores.argmin()])


@dataclass(frozen=True, eq=False)
class Validated:
    search: Search
    #: The radii chosen on other samples.
    others: Array
    radius: float
    loss: float
    curve: Array


def _estimates(x: Array, sample: Sample, radii: Array) -> Array:
    source, target = sample.x_source, sample.x_target
    spread = np.vstack([source, target]).std()
    return ball_estimates(x[:, None], source, target, radii * spread, default_threshold(len(source)))


def true_losses(scenario: Scenario, sample: Sample, radii: Array) -> Array:
    """½ E₁ŵ² − E₀ŵ over the laws. ŵ jumps, so evenly spaced quantiles serve as the nodes."""
    at_source = _estimates(scenario.source[0].quantile(_LEVELS), sample, radii)
    at_target = _estimates(scenario.target[0].quantile(_LEVELS), sample, radii)
    return np.mean(at_source**2, axis=0) / 2 - np.mean(at_target, axis=0)


def _tuned(sample: Sample) -> BallRatio:
    return BallRatio().fit(source=sample.x_source, target=sample.x_target)


@lru_cache(maxsize=32)
def search(settings: SampleSettings) -> Search:
    sample = settings.draw()
    tuning = _tuned(sample).tuning_
    assert tuning is not None
    radii = tuning.grids["radius"]
    return Search(sample, radii, tuning.losses, true_losses(settings.build_scenario(), sample, radii))


@lru_cache(maxsize=32)
def _other_choices(settings: SampleSettings) -> Array:
    batch = settings.build_scenario().draw_many(
        _OTHER_SAMPLES, settings.n_source, settings.n_target, settings.seed + 1
    )
    return np.array([_tuned(sample).radius_ for sample in batch])


def run(settings: Validation) -> Validated:
    scenario, found = settings.build_scenario(), search(settings.sample_only())
    radius = np.array([found.chosen if settings.radius is None else settings.radius])
    return Validated(
        found,
        _other_choices(settings.sample_only()),
        float(radius[0]),
        float(true_losses(scenario, found.sample, radius)[0]),
        _estimates(x_grid(scenario), found.sample, radius)[:, 0],
    )


def _loss_chart(scenario: Scenario, result: Validated) -> Chart:
    found, floor = result.search, -scenario.ratio_second_moment / 2
    low = min(found.scores.min(), found.losses.min(), floor if np.isfinite(floor) else 0)
    chart = Chart(
        "Score each radius",
        Axis("radius r, in standard deviations", (0.015, 12), log=True),
        Axis("loss (lower is better)", (low * 1.2, 0.05)),
        alt="The held-out score and the true loss against the radius, with the radius that validation picks.",
    ).vline(result.radius, Role.ESTIMATE)
    if np.isfinite(floor):
        chart.hline(floor, Role.TRUE_WEIGHTS, "true ratio")
    chart.hline(-0.5, Role.UNWEIGHTED, "" if floor > -0.6 else "no weights")
    chart.line(found.radii, found.losses, Role.TRUTH, "True loss")
    chart.line(found.radii, found.scores, Role.ESTIMATE, "Held-out score", width=3.5)
    chart.points([found.chosen], [found.scores.min()], Role.ESTIMATE, "Chosen", size=14, opacity=1)
    level = np.full(len(result.others), low * 1.14)
    name = f"On {_OTHER_SAMPLES} other samples"
    return chart.points(chart.x.pin(result.others), level, Role.ESTIMATE, name, symbol="circle-open", size=8)


def present(settings: Validation, result: Validated) -> Display:
    scenario, found = settings.build_scenario(), result.search
    best, least = float(found.radii[found.losses.argmin()]), float(found.losses.min())
    readouts = [
        Readout("Chosen radius", found.chosen, "The one with the lowest held-out score.", Role.ESTIMATE),
        Readout("Best radius", best, "The one on the same grid with the lowest true loss.", Role.TRUTH),
        Readout("True loss at r", result.loss, "½ E₁ŵ² − E₀ŵ at the slider's radius. No weights give −0.5."),
        Readout("True loss at best", least, "The same at the best radius.", Role.TRUTH),
    ]
    here = "There" if settings.radius is None else f"At your r = {settings.radius:g}"
    sentence = (
        f"Validation picks r = **{number(found.chosen, 2)}**. {here} the true loss is "
        f"**{number(result.loss)}**, against **{number(least)}** at the grid's best radius, "
        f"{number(best, 2)}, and −0.5 with no weights."
    )
    charts = [_loss_chart(scenario, result), ratio_chart(scenario, found.sample, curve=result.curve)]
    return Display(charts, readouts, sentence, breakdowns(scenario), tuned={"radius": found.chosen})


def script(settings: Validation) -> str:
    radius = settings.radius or "tuned.radius_"
    return scripts.script(
        "import numpy as np\n\nfrom lecture_core import scenarios\nfrom lecture_core.ratio import BallRatio",
        settings.sample_code(),
        f"""
        source, target = np.sort(sample.x_source[:, 0]), np.sort(sample.x_target[:, 0])
        tuned = BallRatio().fit(source=sample.x_source, target=sample.x_target)
        levels = (np.arange({len(_LEVELS)}) + 0.5) / {len(_LEVELS)}
        x1, x0 = scenario.source[0].quantile(levels), scenario.target[0].quantile(levels)


        def estimate(x, radius):
            r = radius * np.r_[source, target].std()
            p0, p1 = ((s.searchsorted(x + r) - s.searchsorted(x - r)) / len(s) for s in (target, source))
            return np.divide(p0, p1, out=np.zeros(len(x)), where=p1 >= tuned.threshold_)


        def true_loss(radius):
            return np.mean(estimate(x1, radius) ** 2) / 2 - np.mean(estimate(x0, radius))


        best = min(tuned.tuning_.grids["radius"], key=true_loss)
        print(f"Chosen radius: {{tuned.radius_:.4g}}")
        print(f"True loss at r: {{true_loss({radius}):.4g}}")
        print(f"Best radius: {{best:.4g}}, with true loss {{true_loss(best):.4g}}")
        """,
    )


_SHOWN = ("radius", "scenario", "n_source", "n_target")
VIEW = View("validation", "Choosing r", Validation, _SHOWN, run, present, script)
