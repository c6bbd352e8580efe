"""Gretton's breast-cancer experiment: select near the mean, weight in five ways, and train an SVM."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from sklearn import config_context
from sklearn.svm import SVC

from lecture_core import sampling
from lecture_core.charts import Axis
from lecture_core.checks import Array
from lecture_core.datasets import TABLES
from lecture_core.kernels import Gaussian
from lecture_core.lessons.real_data.paired import ROLES, Scores, stacked
from lecture_core.progress import track
from lecture_core.ratio import KMM, ClassifierRatio
from lecture_core.teaching.display import Readout, ResultPath
from lecture_core.teaching.settings import Settings, choice, listed_slider, long_run, random_seed
from lecture_core.teaching.studies import nearest_on
from lecture_core.weights import normalise

COSTS = (0.01, 0.02, 0.03, 0.05, 0.1, 0.3, 1.0, 10.0, 100.0)
POOLS = (10, 20, 30, 50)
BANDWIDTH = 5**0.5  # the slide's σ = 5 is a variance
_DRAWS, _LONG_DRAWS = 10, 100


def pool_slider(default: int) -> Any:
    help = "The share of the 683 biopsies from which the source is selected. The rest are the target."
    return listed_slider("Pool, % of the table", POOLS, default=default, help=help)


def cost_slider(default: float) -> Any:
    help = "The factor on the losses in the SVM's objective. A small $C$ means strong regularisation."
    return listed_slider("Cost $C$", COSTS, default=default, help=help)


@dataclass(frozen=True)
class Biopsies(Settings):
    cost: float = cost_slider(0.03)
    pool: int = pool_slider(30)
    scaling: str = choice(
        "Inputs",
        {"z_scores": "Standardised", "raw": "Raw, 1 to 10"},
        default="z_scores",
        help="The slides do not say how the inputs are scaled. The scale changes both the selection "
        "and the kernel.",
    )
    long_run: bool = long_run(f"{_LONG_DRAWS} draws", seconds=8)
    seed: int = random_seed()

    @property
    def draws(self) -> int:
        return _LONG_DRAWS if self.long_run else _DRAWS

    @property
    def svm_cost(self) -> float:
        return nearest_on(COSTS, self.cost)

    @property
    def pool_percent(self) -> int:
        return nearest_on(POOLS, self.pool)


class Means(NamedTuple):
    n_source: float
    errors: dict[str, float]


@lru_cache(maxsize=2)
def biopsy_table(scaling: str) -> tuple[Array, Array, Array]:
    x, y = TABLES["breast_cancer"].arrays()
    x = sampling.z_scores(x) if scaling == "z_scores" else x
    return x, y, Gaussian(BANDWIDTH)(x)


@lru_cache(maxsize=1200)
def weighted_draw(scaling: str, pool: int, seed: int, draw: int) -> tuple[sampling.Selection, Scores]:
    x, y, _ = biopsy_table(scaling)
    rows = sampling.select(sampling.near_mean(x), len(y) * pool // 100, seed, draw)
    source, target, labels = x[rows.source], x[rows.target], y[rows.source].astype(int)
    kmm = KMM(bandwidth=BANDWIDTH, ridge=0, epsilon=0, standardize=False)
    classifier = ClassifierRatio(features="squares", penalty=10, folds=2)
    return rows, {
        "No weights": np.ones(len(labels)),
        "True weights": rows.true_weights,
        "KMM": kmm.fit(source=source, target=target).weights_,
        "Classifier": classifier.fit(source=source, target=target).weights_,
        "Balanced": 1 / np.bincount(labels)[labels],
    }


def svm_calls(gram: Array, y: Array, rows: sampling.Selection, weights: Array, cost: float) -> Array:
    """What ``learners.SVM`` predicts on the target, but sooner: the kernel matrix is computed once."""
    kept, weights = rows.source[weights > 1e-12], weights[weights > 1e-12]
    if np.ptp(y[kept]) == 0:
        return np.full(len(rows.target), y[kept[0]])
    with config_context(assume_finite=True, skip_parameter_validation=True):
        svm = SVC(C=cost, kernel="precomputed").fit(gram[kept].take(kept, axis=1), y[kept], weights)
    return (svm.dual_coef_[0] @ gram[kept[svm.support_]] + svm.intercept_)[rows.target] > 0


@lru_cache(maxsize=4000)
def outcome(scaling: str, pool: int, seed: int, draw: int, cost: float) -> Scores:
    """For each weighting: the target error, and the share of the target called malignant."""
    (_, y, gram), (rows, weights) = biopsy_table(scaling), weighted_draw(scaling, pool, seed, draw)
    calls = {name: svm_calls(gram, y, rows, normalise(w), cost) for name, w in weights.items()}
    return {name: np.mean([said != y[rows.target], said], axis=1) for name, said in calls.items()}


def experiment(svm_cost: float, pool_percent: int, scaling: str, seed: int, draws: int) -> Means:
    sizes = [len(weighted_draw(scaling, pool_percent, seed, draw)[0].source) for draw in range(draws)]
    scores = stacked([outcome(scaling, pool_percent, seed, draw, svm_cost) for draw in range(draws)])
    return Means(sum(sizes) / draws, {name: values[:, 0].mean() for name, values in scores.items()})


@lru_cache(maxsize=32)
def curves(
    scaling: str, pools: tuple[int, ...], costs: tuple[float, ...], seed: int, draws: int
) -> list[Scores]:
    """Both parts of ``outcome``, with a row for each draw and a column for each pool and cost."""
    rows = [
        stacked([outcome(scaling, pool, seed, draw, cost) for pool in pools for cost in costs])
        for draw in track(range(draws), "Training SVMs on each draw")
    ]
    return [{name: values[..., part] for name, values in stacked(rows).items()} for part in (0, 1)]


def error_axis() -> Axis:
    return Axis(
        "target error", (0.02, 0.7), log=True, ticks={p / 100: f"{p}%" for p in (3, 5, 10, 20, 35, 50)}
    )


def scaling_warnings(settings: Biopsies) -> list[str]:
    if settings.scaling == "z_scores":
        return []
    return ["With raw inputs, only about 7% of the source is malignant. That is too few for weights to help."]


def readouts(means: Means) -> list[Readout]:
    how = {
        "No weights": "equal weights",
        "True weights": "the true weights, which the slides call importance sampling (IS)",
        "KMM": "KMM without regularisation",
        "Classifier": "weights from a classifier of source against target",
        "Balanced": "weights that only give both classes the same total, and ignore the target",
    }
    help, at = (
        "The share of the target that the SVM gets wrong, averaged over draws, with {}.",
        ResultPath(means),
    )
    errors = [
        Readout(name, at.errors[name], help.format(how[name]), ROLES[name], percent=True) for name in how
    ]
    return [*errors, Readout("Source points", at.n_source, "The mean number of biopsies kept from the pool.")]
