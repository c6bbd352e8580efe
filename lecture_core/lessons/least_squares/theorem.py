"""Kanamori's theorem on Shimodaira's example: LSIF on a fixed basis, against its limit."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.optimize import nnls

from lecture_core import scenarios
from lecture_core.charts import Axis, Chart, Role
from lecture_core.checks import Array
from lecture_core.progress import track
from lecture_core.teaching.controls import log_positions
from lecture_core.teaching.display import Display, Readout, ResultPath, number
from lecture_core.teaching.settings import Settings, choice, listed_slider, random_seed
from lecture_core.teaching.studies import place_on, slope
from lecture_core.teaching.view import View

SIZES = (40, 80, 160, 320, 640)
CENTRES = (-0.45, -0.15, 0.15)
DRAWS = 60
TOY = scenarios.shimodaira()
_GROWTH = {"square": "n₀ = n₁²/40", "equal": "n₀ = n₁", "fixed": "n₀ = 10"}
TARGET_SIZES = {"square": [n**2 // 40 for n in SIZES], "equal": list(SIZES), "fixed": [10] * len(SIZES)}


@dataclass(frozen=True)
class Theorem(Settings):
    size: int = listed_slider(
        "Source points $n_1$",
        SIZES,
        default=160,
        help="The sample size for the readouts and the twenty estimates.",
    )
    growth: str = choice(
        "Target points",
        _GROWTH,
        default="square",
        help=(
            "How the target sample grows with the source sample. The theorem assumes that it grows as "
            "the square."
        ),
    )
    bandwidth: float = listed_slider(
        r"Bandwidth $\sigma$ (in $x$)",
        log_positions(0.1, 1.0),
        default=0.25,
        help="The width of each basis function, in the units of $x$.",
    )
    penalty: float = listed_slider(
        r"Regularisation $\lambda$",
        (0.0, 0.01, 0.03, 0.1, 0.2, 0.3),
        default=0.01,
        help="It is the same for every sample size.",
    )
    seed: int = random_seed()


class Study(NamedTuple):
    best: Array  # α*
    bias: float  # ½ E(w* − w)²
    fits: dict[str, Array]  # for each growth, α̂ by size and draw
    gaps: dict[str, Array]  # J(α̂) − J(α*)
    distances: dict[str, Array]  # ½ E(ŵ − w*)²


class Medians(NamedTuple):
    study: Study
    gap: float
    distance: float
    slope: float | None


def basis(x: Array, bandwidth: float) -> Array:
    return np.exp(-((x - CENTRES) ** 2) / (2 * bandwidth**2))


def lsif(H: Array, h: Array, penalty: float) -> Array:
    """The programme, written as non-negative least squares."""
    lower = np.linalg.cholesky(H + 1e-10 * np.eye(len(h)))
    return nnls(lower.T, np.linalg.solve(lower, h - penalty), maxiter=150)[0]


@lru_cache(maxsize=32)
def fit_many(bandwidth: float, penalty: float, seed: int) -> Study:
    points, masses = TOY.quadrature("source")
    phi, ratio = basis(points, bandwidth), TOY.ratio(points)
    H, h = phi.T * masses @ phi, masses * ratio @ phi
    best = lsif(H, h, penalty)

    batch = TOY.draw_many(DRAWS, SIZES[-1], TARGET_SIZES["square"][-1], seed)
    fits = {growth: np.empty((len(SIZES), DRAWS, len(CENTRES))) for growth in TARGET_SIZES}
    for draw, sample in enumerate(track(batch, "Solving LSIF for each sample")):
        source = basis(sample.x_source, bandwidth)
        sums = basis(sample.x_target, bandwidth).cumsum(axis=0)
        for growth, alphas in fits.items():
            for row, (n, m) in enumerate(zip(SIZES, TARGET_SIZES[growth], strict=True)):
                alphas[row, draw] = lsif(source[:n].T @ source[:n] / n, sums[m - 1] / m, penalty)

    distances = {g: np.sum((a - best) @ H * (a - best), axis=-1) / 2 for g, a in fits.items()}
    gaps = {g: distances[g] + (a - best) @ (H @ best - h + penalty) for g, a in fits.items()}
    return Study(best, float(masses @ (phi @ best - ratio) ** 2 / 2), fits, gaps, distances)


def median_slope(gaps: Array) -> float | None:
    """The power of n₁ that the median gap follows. None if regularisation has made it exactly zero."""
    medians = np.median(gaps, axis=1)
    return slope(SIZES, medians) if medians.min() > 0 else None


def experiment(size: int, growth: str, bandwidth: float, penalty: float, seed: int) -> Medians:
    study, row = fit_many(bandwidth, penalty, seed), place_on(SIZES, size)
    gap, distance = np.median([study.gaps[growth][row], study.distances[growth][row]], axis=1)
    return Medians(study, gap, distance, median_slope(study.gaps[growth]))


def _charts(settings: Theorem, study: Study) -> list[Chart]:
    row, grid = place_on(SIZES, settings.size), np.linspace(-1.1, 1.3, 61)
    rate = Chart(
        "The gap to the best coefficients",
        Axis("source points n₁", (34, 900), log=True, ticks={n: str(n) for n in SIZES}),
        Axis("median of J(α̂) − J(α*)", (1e-4, 1), log=True),
        alt="The median gap in the objective against the source's size on log axes, for three target sizes.",
    ).shade(SIZES[row] / 1.07, SIZES[row] * 1.07, Role.TRUTH)
    guide = 1 / np.array(SIZES)
    rate.line(SIZES, guide, Role.TRUTH, width=2, series="Rate 1/n₁")
    rate.label(SIZES[-1], guide[-1], "1/n₁", Role.TRUTH, xshift=24)
    others = iter((Role.RIVAL, Role.SECOND_RIVAL))
    for growth, gaps in study.gaps.items():
        role, width = (Role.ESTIMATE, 3.5) if growth == settings.growth else (next(others), 2)
        rate.line(
            SIZES, np.median(gaps, axis=1), role, _GROWTH[growth], markers=True, width=width, at_edge=True
        )

    phi = basis(grid[:, None], settings.bandwidth)
    alt = "Twenty estimates against x, their limit for these three basis functions, and the true ratio."
    fits = Chart("Twenty estimates", Axis("x", (-1.1, 1.3)), Axis("weight w(x)", (-0.25, 6)), alt=alt)
    fits.lines(grid, study.fits[settings.growth][row, :20] @ phi.T, Role.ESTIMATE, "LSIF", opacity=0.45)
    fits.line(grid, phi @ study.best, Role.TRUTH, "Their limit w*", width=4, dash="solid")
    return [rate, fits.line(grid, TOY.ratio(grid), Role.TRUE_WEIGHTS, "True ratio")]


def present(settings: Theorem, result: Medians) -> Display:
    study, row, power, at = result.study, place_on(SIZES, settings.size), result.slope, ResultPath(result)
    readouts = [
        Readout("Gap in J", at.gap, f"J(α̂) − J(α*), the median over {DRAWS} draws.", Role.ESTIMATE),
        Readout(
            "Slope",
            at.slope,
            "The slope of log gap against log n₁. The rate 1/n₁ has −1.",
            otherwise="no gap",
        ),
        Readout(
            "From w* to w",
            at.study.bias,
            "½ E(w* − w)² under the source. No sample size changes it.",
            Role.TRUTH,
        ),
        Readout(
            "From ŵ to w*",
            at.distance,
            "½ E(ŵ − w*)² under the source: the median. It never exceeds the gap.",
        ),
    ]
    course = "" if power is None else f", with a slope of **{number(power, 2)}** (1/n₁ has −1)"
    sentence = (
        f"At n₁ = {SIZES[row]} the gap is **{number(result.gap, 2)}**{course}. The limit w* has a bias of "
        f"**{number(study.bias, 2)}**."
    )
    return Display(_charts(settings, study), readouts, sentence)


_SHOWN = ("size", "growth", "bandwidth", "penalty")
VIEW = View(
    "theorem", "Convergence rate", Theorem, _SHOWN, experiment, present, slow=True, picks=("size", "growth")
)
