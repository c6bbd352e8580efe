"""Shimodaira's example again, with a learner whose penalty sets its flexibility."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from lecture_core import scenarios
from lecture_core.charts import Axis, Chart, Role
from lecture_core.charts.fit import Fit, fit_chart
from lecture_core.kernels import Gaussian
from lecture_core.learners import KernelRidge
from lecture_core.lessons.real_data.paired import ROLES, Scores, add_curves, column, stacked
from lecture_core.lessons.real_data.ridge_paths import coefficients, weightings
from lecture_core.progress import track
from lecture_core.teaching.display import Display, Readout, ResultPath, number
from lecture_core.teaching.sample import source_size, target_size
from lecture_core.teaching.settings import Settings, listed_slider, random_seed
from lecture_core.teaching.studies import place_on, wins
from lecture_core.teaching.view import View

PENALTIES = (1e-6, 3e-6, 1e-5, 3e-5, 1e-4, 3e-4, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0)
DRAWS = 20
SCENARIO = scenarios.shimodaira()


@dataclass(frozen=True)
class Toy(Settings):
    penalty: float = listed_slider(
        r"Penalty $\lambda$", PENALTIES, default=0.01, help="A large penalty makes the model less flexible."
    )
    bandwidth: float = listed_slider(
        r"Bandwidth $\sigma$ (in $x$)",
        (0.5, 1.0, 1.5, 2.0, 3.0),
        default=2.0,
        help="The model and KMM use the same bandwidth.",
    )
    n_source: int = source_size(100, low=20, high=200)
    n_target: int = target_size(100, low=20, high=200)
    seed: int = random_seed()


class Study(NamedTuple):
    sample: scenarios.Sample  # the first draw
    weights: Scores  # on that draw
    excess: Scores  # the excess risk, by draw and by penalty
    means: dict[str, float]  # at the chosen penalty


@lru_cache(maxsize=32)
def fit_draws(
    bandwidth: float, n_source: int, n_target: int, seed: int
) -> tuple[scenarios.Sample, Scores, Scores]:
    kernel, (points, masses) = Gaussian(bandwidth), SCENARIO.quadrature()
    samples = list(SCENARIO.draw_many(DRAWS, n_source, n_target, seed))
    truth, weights, excess = SCENARIO.regression(points)[:, None], [], []
    for sample in track(samples, "Fitting each draw"):
        x, y = sample.x_source, sample.y_source
        weights.append(weightings(x, sample.x_target, SCENARIO.ratio(x), bandwidth))
        gram, across = kernel(x), kernel(points, x)
        fits = {name: across @ coefficients(gram, y, w, PENALTIES) for name, w in weights[-1].items()}
        excess.append({name: masses @ (fit - truth) ** 2 for name, fit in fits.items()})
    return samples[0], weights[0], stacked(excess)


def experiment(penalty: float, bandwidth: float, n_source: int, n_target: int, seed: int) -> Study:
    sample, weights, excess = fit_draws(bandwidth, n_source, n_target, seed)
    means = {name: values[:, place_on(PENALTIES, penalty)].mean() for name, values in excess.items()}
    return Study(sample, weights, excess, means)


def present(settings: Toy, study: Study) -> Display:
    place, sample = place_on(PENALTIES, settings.penalty), study.sample
    penalty, excess = PENALTIES[place], column(study.excess, place)
    learner = {name: KernelRidge(Gaussian(settings.bandwidth), penalty) for name in study.weights}
    fits = [
        Fit(learner[name].fit(sample.x_source, sample.y_source, weights), ROLES[name], name)
        for name, weights in study.weights.items()
    ]
    means = [values.mean(axis=0) for values in study.excess.values()]
    chart = Chart(
        f"Mean of {DRAWS} draws",
        Axis("penalty λ (larger: less flexible)", (6e-7, 1.7), log=True),
        Axis("excess target risk", (min(map(min, means)) / 2, 2 * max(map(max, means))), log=True),
        alt="Excess target risk against the penalty, with no weights, true weights and two kinds of KMM.",
    ).shade(penalty / 1.3, penalty * 1.3, Role.TRUTH)
    charts = [
        fit_chart(SCENARIO, sample, fits, title="Fits to the first draw"),
        add_curves(chart, PENALTIES, study.excess),
    ]
    help = "The excess target risk, averaged over draws."
    readouts = [Readout(name, ResultPath(study).means[name], help, ROLES[name]) for name in excess]
    # Counts, because one wild KMM fit can widen the interval for a mean until it says nothing.
    true_wins, kmm_wins = (wins(excess[key], excess["No weights"]) for key in ("True weights", "KMM"))
    plain_best, true_best = (
        number(study.excess[key].mean(axis=0).min(), 2) for key in ("No weights", "True weights")
    )
    sentence = (
        f"True weights help on **{true_wins}** of {DRAWS} draws, and KMM on **{kmm_wins}**. "
        f"The lowest excess risk is **{plain_best}** with no weights, and **{true_best}** with true weights."
    )
    return Display(charts, readouts, sentence)


VIEW = View(
    "toy", "Flexible models", Toy, ("penalty", "bandwidth", "n_source"), experiment, present, slow=True
)
