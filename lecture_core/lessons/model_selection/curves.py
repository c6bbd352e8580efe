"""Plain and weighted cross-validation of a row of candidates on one sample. Two views share this."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from lecture_core.charts import Axis, Chart, Role
from lecture_core.charts.fit import Fit, fit_chart
from lecture_core.checks import Array
from lecture_core.learners import PolynomialRidge
from lecture_core.lessons.model_selection import knobs
from lecture_core.ratio import AutoRatio
from lecture_core.scenarios import Sample
from lecture_core.selection import cross_validate, fit_weighted
from lecture_core.teaching import scripts
from lecture_core.teaching.display import Display, Readout, number
from lecture_core.teaching.method import fitted
from lecture_core.teaching.sample import SampleSettings, source_size
from lecture_core.teaching.settings import choice, stops
from lecture_core.teaching.standard import breakdowns
from lecture_core.teaching.studies import place_on


@dataclass(frozen=True)
class Candidate(SampleSettings):
    scenario: str = knobs.scenario()
    n_source: int = source_size(low=20)
    degree: int = knobs.degree()
    power: float = knobs.power()
    ratio: str = choice(
        "Ratio $w$",
        {"true": "True", "estimated": "Estimated"},
        default="true",
        help="For fitting and for scoring. The estimate uses only the inputs of the two samples.",
    )
    folds: int = stops("Folds", (2, 3, 5, 10), default=5, help="Each is held out once. All fits share them.")


@dataclass(frozen=True)
class Knob:
    """The setting that is searched, and its grid."""

    name: str
    grid: tuple[float, ...]
    axis: Axis
    largest_risk: float

    def candidates(self, settings: Candidate) -> tuple[tuple[int, float], ...]:
        """Pairs of degree and power."""
        if self.name == "degree":
            return tuple((int(degree), settings.power) for degree in self.grid)
        return tuple((settings.degree, power) for power in self.grid)

    def position(self, settings: Candidate) -> int:
        return place_on(self.grid, getattr(settings, self.name))


@dataclass(frozen=True, eq=False)
class Curves:
    """From ``models`` on, each has one entry a candidate."""

    sample: Sample
    ratio: Array
    models: Sequence[PolynomialRidge]
    plain: Array
    plain_error: Array
    weighted: Array
    weighted_error: Array
    risk: Array

    @property
    def picks(self) -> tuple[int, int, int]:
        """Plain cross-validation's, weighted cross-validation's, and the best."""
        return lowest(self.plain), lowest(self.weighted), lowest(self.risk)


def lowest(scores: Array) -> int:
    return int(scores.argmin())


def run(knob: Knob, settings: Candidate) -> Curves:
    return _curves(settings.sample_only(), settings.ratio, settings.folds, knob.candidates(settings))


@lru_cache(maxsize=64)
def _curves(
    settings: SampleSettings, ratio: str, folds: int, candidates: tuple[tuple[int, float], ...]
) -> Curves:
    scenario, sample = settings.build_scenario(), settings.draw()
    x, y = sample.x_source, sample.y_source
    w = scenario.ratio(x) if ratio == "true" else fitted(settings.draw(), AutoRatio).weights_
    models, rows = [], []
    for degree, power in candidates:
        learner = PolynomialRidge(degree)
        weighted = cross_validate(learner, x, y, score_weights=w, train_weights=w**power, folds=folds)
        plain = weighted.scored_with(None)
        models.append(fit_weighted(learner, x, y, w**power))
        scores = plain.estimate, plain.standard_error, weighted.estimate, weighted.standard_error
        rows.append((*scores, scenario.risk(models[-1])))
    return Curves(sample, w, models, *np.transpose(rows))


def _scores_chart(knob: Knob, curves: Curves, here: int) -> Chart:
    alt = (
        "Plain and weighted cross-validation scores with their standard errors, and the true target risk, "
        f"against the {knob.name}. A ring marks the lowest point of each curve."
    )
    up = Axis("squared error", (0.04, knob.largest_risk), log=True)
    chart = Chart("Two scores and the truth", knob.axis, up, alt=alt)
    grid, half = np.array(knob.grid), 0.25 * (knob.grid[1] - knob.grid[0])
    chart.shade(grid[here] - half, grid[here] + half, Role.RIVAL)
    for values, error, role, name, ring in (
        (curves.plain, curves.plain_error, Role.UNWEIGHTED, "Plain CV", 24),
        (curves.weighted, curves.weighted_error, Role.ESTIMATE, "Weighted CV", 19),
        (curves.risk, None, Role.TRUTH, "Target risk", 14),
    ):
        # A bar that reaches 0 has no lower end on a log axis.
        bars = None if error is None else np.minimum(error, 0.999 * values)
        chart.line(grid, values, role, name, error=bars).points(grid, values, role, name, opacity=1, pin=True)
        pick = lowest(values)
        chart.points(grid[pick], chart.y.pin(values[pick]), role, size=ring, opacity=1, symbol="circle-open")
    return chart


def _verdict(knob: Knob, curves: Curves) -> str:
    if np.ptp(curves.risk) <= 1e-9 * curves.risk.min():
        return f"Every {knob.name} gives the same fit here, with target risk **{number(curves.risk[0])}**."
    plain, weighted, best = (
        f"{knob.name} **{knob.grid[pick]:g}** (target risk **{number(curves.risk[pick])}**)"
        for pick in curves.picks
    )
    picks = f"Plain CV picks {plain}, and weighted CV {weighted}."
    if plain == weighted:
        picks = f"Both scores pick {plain}."
    if best in (plain, weighted):
        winner = "That" if plain == weighted else "Plain CV's" if best == plain else "Weighted CV's"
        return f"{picks} {winner} is the best on offer."
    return f"{picks} The best is {best.replace('target risk ', '')}."


def present(knob: Knob, settings: Candidate, curves: Curves) -> Display:
    scenario, here, (plain, weighted, _) = settings.build_scenario(), knob.position(settings), curves.picks
    fits = [
        Fit(curves.models[plain], Role.UNWEIGHTED, "Plain pick"),
        Fit(curves.models[weighted], Role.ESTIMATE, "Weighted pick"),
        Fit(curves.models[here], Role.RIVAL, f"This {knob.name}"),
    ]
    training = curves.ratio ** knob.candidates(settings)[here][1]
    charts = [
        _scores_chart(knob, curves, here),
        fit_chart(scenario, curves.sample, fits, training, "The fits, with training weights"),
    ]
    at = f"At this {knob.name}:"
    readouts = [
        Readout("Plain CV", curves.plain[here], f"{at} the mean held-out squared error.", Role.UNWEIGHTED),
        Readout("Weighted CV", curves.weighted[here], f"{at} the same, weighted by w.", Role.ESTIMATE),
        Readout("Standard error", curves.weighted_error[here], "Of weighted CV. It tends to be too small."),
        Readout("Target risk", curves.risk[here], f"{at} exact, for the fit to all the points.", Role.TRUTH),
    ]
    return Display(charts, readouts, _verdict(knob, curves), breakdowns(scenario))


def script(knob: Knob, settings: Candidate) -> str:
    imports, ratio = "from lecture_core import learners, scenarios, selection", "scenario.ratio(x)"
    if settings.ratio == "estimated":
        imports += "\nfrom lecture_core.ratio import AutoRatio"
        ratio = "AutoRatio().fit(source=x, target=sample.x_target).weights_"
    fixed = "power" if knob.name == "degree" else "degree"
    return scripts.script(
        imports,
        f"{settings.sample_code()}\nx, y = sample.x_source, sample.y_source\nw = {ratio}",
        f"""
        {fixed} = {getattr(settings, fixed)}
        for {knob.name} in {list(knob.grid)}:
            learner = learners.PolynomialRidge(degree)
            weighted = selection.cross_validate(
                learner, x, y, score_weights=w, train_weights=w**power, folds={settings.folds}
            )
            plain = weighted.scored_with(None)
            risk = scenario.risk(selection.fit_weighted(learner, x, y, w**power))
            print(
                f"{knob.name} {{{knob.name}}}: plain CV {{plain.estimate:.4g}}, target risk {{risk:.4g}},",
                f"weighted CV {{weighted.estimate:.4g}} ± {{weighted.standard_error:.4g}}",
            )
        """,
    )
