"""Wang's pseudo-labels against hold-out validation, as ways to choose the penalty."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from lecture_core.adaptation import Brownian, PseudoLabelRidge
from lecture_core.charts import Axis, Chart, Role
from lecture_core.checks import Array
from lecture_core.lessons.adaptivity.averages import margin, verdict, with_margin
from lecture_core.lessons.adaptivity.interval import GRID, bound_stops, curve_choice, draw_chart, problem
from lecture_core.progress import track
from lecture_core.scenarios import Sample, Scenario
from lecture_core.teaching import scripts
from lecture_core.teaching.display import Display, Readout
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.sample import source_size, target_size
from lecture_core.teaching.settings import Settings, random_seed, stops, toggle
from lecture_core.teaching.studies import wins

DRAWS = 100
RULES = {
    Role.UNWEIGHTED: ("Hold-out", "least error on the second half of the source"),
    Role.ESTIMATE: ("Pseudo-labels", "least distance from the imputer at the target inputs"),
    Role.TRUE_WEIGHTS: ("Weighted hold-out", "least error on the second half, weighted by the true ratio"),
    Role.TRUTH: ("Best candidate", "least target error, which needs the true curve"),
}


@dataclass(frozen=True)
class PseudoLabels(Settings):
    imputer_penalty: float = stops(
        r"Imputer's penalty $n_1 \tilde\lambda$",
        (0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0),
        default=0.1,
        help="How smooth the pseudo-labels are. The method calls for a light penalty, such as 0.1.",
    )
    curve: str = curve_choice("swell")
    unbounded: bool = toggle(
        "Unbounded ratio", default=False, help="Source density $3(1 - x)^2$ and target density $3x^2$."
    )
    bound: int = bound_stops(10, when=lambda settings: not settings.unbounded)
    n_source: int = source_size(2000, 100, 2500)
    n_target: int = target_size(500, 50, 1000)
    seed: int = random_seed()

    def problem(self) -> Scenario:
        return problem(None if self.unbounded else self.bound, self.curve)

    def fit(self, sample: Sample) -> PseudoLabelRidge:
        estimator = PseudoLabelRidge(Brownian(), imputer_ridge=self.imputer_penalty / self.n_source)
        return estimator.fit(sample.x_source, sample.y_source, target=sample.x_target)


@dataclass(frozen=True, eq=False)
class Result:
    ridges: Array
    #: The target error, with one row for each draw and one column for each candidate.
    candidates: Array
    #: The candidate that each rule picks in each draw.
    picks: Mapping[Role, list[int]]

    def errors(self, rule: Role) -> Array:
        return self.candidates[np.arange(DRAWS), self.picks[rule]]


def _judge(scenario: Scenario, sample: Sample, fit: PseudoLabelRidge) -> tuple[Array, dict[Role, int]]:
    """Each candidate's target error, and each rule's pick."""
    points, masses = scenario.quadrature()
    errors = (fit.candidates_.predict(points) - scenario.regression(points)) ** 2 @ masses
    x, y = sample.x_source[fit.held_out_], sample.y_source[fit.held_out_]
    losses = (fit.candidates_.predict(x) - y) ** 2
    scores = losses.mean(axis=1), fit.scores_, losses @ scenario.ratio(x), errors
    return errors, {rule: int(score.argmin()) for rule, score in zip(RULES, scores, strict=True)}


@lru_cache(maxsize=64)
def run(settings: PseudoLabels) -> Result:
    scenario, rows, picks = settings.problem(), [], []
    batch = scenario.draw_many(DRAWS, settings.n_source, settings.n_target, settings.seed)
    for sample in track(batch, "Choosing a penalty for each sample"):
        fit = settings.fit(sample)
        errors, picked = _judge(scenario, sample, fit)
        rows.append(errors)
        picks.append(picked)
    return Result(fit.ridges_, np.array(rows), {rule: [pick[rule] for pick in picks] for rule in RULES})


def _fit_chart(settings: PseudoLabels) -> Chart:
    scenario = settings.problem()
    sample = scenario.draw(settings.n_source, settings.n_target, settings.seed)
    fit = settings.fit(sample)
    alt = "One sample, the imputer, and the two fits that hold-out validation and pseudo-labels choose."
    chart = draw_chart(scenario, sample, alt)
    chart.line(GRID, fit.imputer_.predict(GRID), Role.SECOND_RIVAL, "Imputer", width=1.2, dash="solid")
    curves, picks = fit.candidates_.predict(GRID), _judge(scenario, sample, fit)[1]
    for rule, width in ((Role.ESTIMATE, 3.5), (Role.UNWEIGHTED, 2.5)):
        chart.line(GRID, curves[picks[rule]], rule, RULES[rule][0], width=width)
    return chart


def _choice_chart(result: Result) -> Chart:
    means, margins = result.candidates.mean(axis=0), margin(result.candidates.T)
    span = 0.7 * result.errors(Role.TRUTH).mean(), 1.3 * means.max()  # the imputer affects neither end
    chart = Chart(
        f"What each rule picks, over {DRAWS} draws",
        Axis("penalty λ (each rule at its median)", (result.ridges[0] / 1.5, 2), log=True),
        Axis("mean target error (risk − noise)", span, log=True),
        alt="The mean target error of each fixed penalty, with each rule's median penalty and mean error.",
    )
    chart.band(result.ridges, means - margins, means + margins, Role.TRUTH)
    chart.line(result.ridges, means, Role.TRUTH, "Fixed λ", width=1.5)
    # Rules often share a median, so each is drawn a little aside; candidates are a factor of 2 apart.
    for nudge, (rule, (name, _)) in zip((0.8, 1.08, 0.93, 1.25), RULES.items(), strict=True):
        errors, ridge = result.errors(rule), nudge * np.median(result.ridges[result.picks[rule]])
        chart.points(ridge, errors.mean(), rule, name, size=10, opacity=0.9, error=margin(errors), pin=True)
    return chart


def present(settings: PseudoLabels, result: Result) -> Display:
    pseudo, plain = result.errors(Role.ESTIMATE), result.errors(Role.UNWEIGHTED)
    readouts = [
        Readout(
            name, float(result.errors(rule).mean()), f"Mean target error of the fit with the {how}.", rule
        )
        for rule, (name, how) in RULES.items()
    ]
    won, lost = wins(pseudo, plain), wins(plain, pseudo)
    for label, share in (("Draws won", won / len(plain)), ("Draws lost", lost / len(plain))):
        help = "By pseudo-labels against hold-out. In the other draws both pick the same fit."
        readouts.append(Readout(label, float(share), help, percent=True))
    sentence = (
        f"Tuned on held-out source points, the target error averages {with_margin(plain)}. "
        f"Tuned on pseudo-labels it is {verdict(pseudo, plain)}."
    )
    return Display([_fit_chart(settings), _choice_chart(result)], readouts, sentence)


def script(settings: PseudoLabels) -> str:
    shift = "ramps(" if settings.unbounded else f"halves({settings.bound}, "
    return scripts.script(
        f"""
        import numpy as np

        from lecture_core import adaptation

        scenario = adaptation.{shift}"{settings.curve}")
        points, masses = scenario.quadrature("target")
        light = {settings.imputer_penalty} / {settings.n_source}
        estimator = adaptation.PseudoLabelRidge(adaptation.Brownian(), imputer_ridge=light)


        def errors_of_the_picks(sample):
            fit = estimator.fit(sample.x_source, sample.y_source, target=sample.x_target)
            errors = (fit.candidates_.predict(points) - scenario.regression(points)) ** 2 @ masses
            x, y = sample.x_source[fit.held_out_], sample.y_source[fit.held_out_]
            losses = (fit.candidates_.predict(x) - y) ** 2
            scores = losses.mean(axis=1), fit.scores_, losses @ scenario.ratio(x), errors
            return [errors[score.argmin()] for score in scores]


        batch = scenario.draw_many({DRAWS}, {settings.n_source}, {settings.n_target}, seed={settings.seed})
        plain, pseudo, weighted, best = np.transpose([errors_of_the_picks(sample) for sample in batch])
        print(f"Hold-out {{plain.mean():.4g}}, pseudo-labels {{pseudo.mean():.4g}}")
        print(f"Weighted hold-out {{weighted.mean():.4g}}, best candidate {{best.mean():.4g}}")
        print(f"Draws won: {{np.mean(pseudo < plain - 1e-9):.4g}}")
        print(f"Draws lost: {{np.mean(pseudo > plain + 1e-9):.4g}}")
        """
    )


_SHOWN = ("imputer_penalty", "curve", "bound", "unbounded", "n_source")
VIEW = View("pseudo", "Pseudo-labels", PseudoLabels, _SHOWN, run, present, script, slow=True)
