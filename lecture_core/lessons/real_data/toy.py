"""Shimodaira's example again, with a learner whose penalty takes it from flexible to stiff."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from lecture_core import scenarios
from lecture_core.charts import Axis, Chart, Role
from lecture_core.charts.fit import Fit, fit_chart
from lecture_core.kernels import Gaussian
from lecture_core.learners import KernelRidge
from lecture_core.lessons.real_data import ridge_paths
from lecture_core.lessons.real_data.paired import (
    EXACT_KMM,
    NONE,
    TRUE,
    Scores,
    add_curves,
    column,
    stacked,
)
from lecture_core.progress import track
from lecture_core.teaching import scripts
from lecture_core.teaching.display import Display, Readout, number
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.sample import source_size, target_size
from lecture_core.teaching.settings import Settings, random_seed, stops
from lecture_core.teaching.studies import nearest_on, place_on, wins

PENALTIES = (1e-6, 3e-6, 1e-5, 3e-5, 1e-4, 3e-4, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0)
_DRAWS = 20
_SCENARIO = scenarios.shimodaira()


@dataclass(frozen=True)
class Toy(Settings):
    penalty: float = stops(
        r"Penalty $\lambda$", PENALTIES, default=0.01, help="A large penalty makes the learner stiff."
    )
    bandwidth: float = stops(
        r"Bandwidth $\sigma$", (0.5, 1.0, 1.5, 2.0, 3.0), default=2.0, help="The learner and KMM share it."
    )
    n_source: int = source_size(100, low=20, high=200)
    n_target: int = target_size(100, low=20, high=200)
    seed: int = random_seed()


class Study(NamedTuple):
    """The first draw with its weights, and every draw's excess risk at each of ``PENALTIES``."""

    sample: scenarios.Sample
    weights: Scores
    excess: Scores


def run(settings: Toy) -> Study:
    return _study(replace(settings, penalty=PENALTIES[0]))


@lru_cache(maxsize=32)
def _study(settings: Toy) -> Study:
    kernel, (points, masses) = Gaussian(settings.bandwidth), _SCENARIO.quadrature()
    samples = list(_SCENARIO.draw_many(_DRAWS, settings.n_source, settings.n_target, settings.seed))
    truth, weights, excess = _SCENARIO.regression(points)[:, None], [], []
    for sample in track(samples, "Fitting each draw"):
        x, y = sample.x_source, sample.y_source
        weights.append(ridge_paths.weightings(x, sample.x_target, _SCENARIO.ratio(x), settings.bandwidth))
        gram, across = kernel(x), kernel(points, x)
        fits = {
            key: across @ ridge_paths.coefficients(gram, y, w, PENALTIES) for key, w in weights[-1].items()
        }
        excess.append({key: masses @ (fit - truth) ** 2 for key, fit in fits.items()})
    return Study(samples[0], weights[0], stacked(excess))


def present(settings: Toy, study: Study) -> Display:
    place, sample = place_on(PENALTIES, settings.penalty), study.sample
    penalty, excess = PENALTIES[place], column(study.excess, place)
    learner = {key: KernelRidge(Gaussian(settings.bandwidth), penalty) for key in study.weights}
    fits = [
        Fit(learner[key].fit(sample.x_source, sample.y_source, weights), key.role, key.name)
        for key, weights in study.weights.items()
    ]
    means = [values.mean(axis=0) for values in study.excess.values()]
    chart = Chart(
        f"Mean of {_DRAWS} draws, 95% bars",
        Axis("penalty λ: flexible to stiff", (6e-7, 1.7), log=True),
        Axis("excess target risk", (min(map(min, means)) / 2, 2 * max(map(max, means))), log=True),
        alt="Excess target risk against the penalty, with no weights, true weights and two kinds of KMM.",
    ).shade(penalty / 1.3, penalty * 1.3, Role.TRUTH)
    charts = [
        fit_chart(_SCENARIO, sample, fits, title="The first draw"),
        add_curves(chart, PENALTIES, study.excess),
    ]
    help = "The mean squared distance from the true curve on the target, averaged over draws."
    readouts = [Readout(key.name, float(values.mean()), help, key.role) for key, values in excess.items()]
    # Counts, because one wild KMM fit can widen the interval for a mean until it says nothing.
    true_wins, kmm_wins = (wins(excess[key], excess[NONE]) for key in (TRUE, EXACT_KMM))
    plain_best, true_best = (number(study.excess[key].mean(axis=0).min(), 2) for key in (NONE, TRUE))
    sentence = (
        f"True weights help on **{true_wins}** of {_DRAWS} draws, and KMM on **{kmm_wins}**. "
        f"The lowest risk is **{plain_best}** unweighted, and **{true_best}** with true weights."
    )
    return Display(charts, readouts, sentence)


def script(settings: Toy) -> str:
    penalty = nearest_on(PENALTIES, settings.penalty)
    return scripts.script(
        f"""
        import numpy as np

        from lecture_core import kernels, learners, scenarios
        from lecture_core.ratio import KMM

        scenario, bandwidth = scenarios.shimodaira(), {settings.bandwidth}
        learner = learners.KernelRidge(kernels.Gaussian(bandwidth), {penalty})
        samples = scenario.draw_many({_DRAWS}, {settings.n_source}, {settings.n_target}, seed={settings.seed})

        excess = {{}}
        for sample in samples:
            x, y = sample.x_source, sample.y_source
            weightings = {{"No weights": None, "True weights": scenario.ratio(x)}}
            for name, ridge in [("KMM", 0), ("KMM, ridge", 1)]:
                kmm = KMM(bandwidth=bandwidth, ridge=ridge, epsilon=0, standardize=False)
                weightings[name] = kmm.fit(source=x, target=sample.x_target).weights_
            for name, weights in weightings.items():
                risk = scenario.risk(learner.fit(x, y, weights))
                excess.setdefault(name, []).append(risk - scenario.noise**2)

        for name, values in excess.items():
            print(f"{{name}}: {{np.mean(values):.4g}}")
        """
    )


VIEW = View("toy", "Toy again", Toy, ("penalty", "bandwidth", "n_source"), run, present, script, slow=True)
