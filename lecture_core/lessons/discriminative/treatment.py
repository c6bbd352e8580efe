"""Inverse propensity weighting, on simulated studies whose treatment effect is known."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit, ndtr

from lecture_core import propensity
from lecture_core.cautions import OverlapWarning
from lecture_core.charts import Axis, Chart, Role
from lecture_core.checks import Array
from lecture_core.progress import track
from lecture_core.teaching import scripts
from lecture_core.teaching.controls import count_stops
from lecture_core.teaching.display import Display, Readout, number
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.settings import Settings, random_seed, slider, stops, toggle

# This view is about poor overlap, and says so itself.
warnings.filterwarnings("ignore", category=OverlapWarning, module=__name__)

EFFECT = 2.0
STUDIES = 200
_ROLES = {"Naive": Role.UNWEIGHTED, "Horvitz–Thompson": Role.RIVAL, "Normalised": Role.ESTIMATE}


@dataclass(frozen=True)
class Treatment(Settings):
    confounding: float = slider(
        "Confounding $c$",
        0.0,
        4.0,
        step=0.25,
        default=1.0,
        help="How strongly $x$ decides who is treated. 0 is a randomised trial.",
    )
    baseline: float = slider(
        "Baseline $b$", 0.0, 10.0, step=1.0, default=0.0, help="Added to every outcome, treated or not."
    )
    estimated: bool = toggle(
        "Estimate the score", default=False, help="By logistic regression, in place of the true score."
    )
    by_arm: bool = toggle(
        "Also divide by arm size",
        default=False,
        help="Adds the formula as printed on the slide, with $n_1$ and $n_0$ in place of $n$.",
    )
    people: int = stops("People $n$", count_stops(50, 1000), default=300, help="The size of each study.")
    seed: int = random_seed()


class Result(NamedTuple):
    """The first study, and each estimator's value in all of them."""

    x: Array
    y: Array
    z: Array
    scores: Array
    estimates: Mapping[str, Array]


def run(settings: Treatment) -> Result:
    shape = (settings.people, 3, STUDIES)
    xs, luck, noise = np.random.default_rng(settings.seed).normal(size=shape).transpose(1, 2, 0)
    true_scores = expit(settings.confounding * xs)
    zs = 1.0 * (ndtr(luck) < true_scores)
    ys = settings.baseline + EFFECT * zs + 2 * xs + noise
    rows, scores = [], []
    for study in track(range(STUDIES), "Running the studies"):
        y, z = ys[study], zs[study]
        p = propensity.logistic_scores(xs[study], z) if settings.estimated else true_scores[study]
        naive, by_arm = propensity.naive_effect(y, z), _divided_by_arm_size(y, z, p)
        weighted = propensity.horvitz_thompson_effect(y, z, p), propensity.normalised_effect(y, z, p)
        rows.append((naive, *weighted, by_arm))
        scores.append(p)
    return Result(
        xs[0], ys[0], zs[0], scores[0], dict(zip([*_ROLES, "By arm"], np.transpose(rows), strict=True))
    )


def _divided_by_arm_size(y: Array, z: Array, p: Array) -> float:
    return float(np.mean(y[z == 1] / p[z == 1]) - np.mean(y[z == 0] / (1 - p[z == 0])))


def _study_chart(settings: Treatment, result: Result) -> Chart:
    chart = Chart(
        "One study, with area showing weight",
        Axis("x, which raises both y and the chance of treatment", (-3.5, 3.5)),
        Axis("outcome y", (settings.baseline - 8, settings.baseline + 10)),
        alt="Outcome against x for treated people and controls. Those who are rare in their arm are larger.",
    )
    for arm, role, name in ((1, Role.SOURCE, "Treated, Z = 1"), (0, Role.TARGET, "Control, Z = 0")):
        own = result.z == arm
        chance = result.scores[own] if arm else 1 - result.scores[own]
        symbol = "circle" if arm else "square"
        chart.points(result.x[own], result.y[own], role, name, weights=1 / chance, size=4, symbol=symbol)
    return chart


def present(settings: Treatment, result: Result) -> Display:
    roles = _ROLES | ({"By arm": Role.DANGER} if settings.by_arm else {})
    spread = Chart(
        f"Estimates from {STUDIES} studies",
        Axis("middle half, with whiskers at 5% and 95%"),
        Axis("estimated effect", (-2, 7)),
        alt="Box plots of the naive, Horvitz–Thompson and normalised estimates beside the true effect, 2.",
    ).hline(EFFECT, Role.TRUTH, "truth")
    readouts = []
    for name, role in roles.items():
        spread.box(name, result.estimates[name], role)
        mean = float(result.estimates[name].mean())
        readouts.append(Readout(name, mean, f"The mean over {STUDIES} studies. The truth is 2.", role))
    naive, plain, normalised = (float(np.sqrt(np.mean((result.estimates[n] - EFFECT) ** 2))) for n in _ROLES)
    error = "Root mean squared error: the typical distance of one study's estimate from 2."
    readouts += [
        Readout("Error, H–T", plain, error, Role.RIVAL),
        Readout("Error, normalised", normalised, error, Role.ESTIMATE),
    ]
    sentence = (
        f"The true effect is 2. One study typically misses it by **{number(naive, 2)}** with no weights, by "
        f"**{number(plain, 2)}** with Horvitz–Thompson, and by **{number(normalised, 2)}** when normalised."
    )
    thin = (
        "Many scores are close to 0 or 1. Rare people with huge weights decide even the mean of the studies."
    )
    return Display(
        [_study_chart(settings, result), spread], readouts, sentence, [thin] * (settings.confounding > 2)
    )


def script(settings: Treatment) -> str:
    estimate = "p = propensity.logistic_scores(x, z)" if settings.estimated else "# p is the true score"
    return scripts.script(
        f"""
        import numpy as np
        from scipy.special import expit, ndtr

        from lecture_core import propensity


        def study(x, luck, noise):
            p = expit({settings.confounding} * x)
            z = ndtr(luck) < p
            y = {settings.baseline} + {EFFECT} * z + 2 * x + noise
            {estimate}
            return (
                propensity.naive_effect(y, z),
                propensity.horvitz_thompson_effect(y, z, p),
                propensity.normalised_effect(y, z, p),
                np.mean(y[z] / p[z]) - np.mean(y[~z] / (1 - p[~z])),
            )


        draws = np.random.default_rng({settings.seed}).normal(size=({settings.people}, 3, {STUDIES})).T
        estimates = np.transpose([study(*draw) for draw in draws])
        for name, values in zip(["Naive", "Horvitz-Thompson", "Normalised", "By arm"], estimates):
            error = np.sqrt(np.mean((values - {EFFECT}) ** 2))
            print(f"{{name}}: mean {{values.mean():.4g}}, error {{error:.4g}}")
        """
    )


_SHOWN = ("confounding", "baseline", "estimated", "by_arm")
VIEW = View("treatment", "Treatment effects", Treatment, _SHOWN, run, present, script, slow=True)
