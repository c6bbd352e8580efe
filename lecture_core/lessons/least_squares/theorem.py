"""Kanamori's theorem on Shimodaira's example: LSIF on fixed bumps, against the best that they allow."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from lecture_core import scenarios
from lecture_core.charts import Axis, Chart, Role
from lecture_core.checks import Array
from lecture_core.progress import track
from lecture_core.ratio.basis import bumps
from lecture_core.solvers.least_squares_constrained import constrained_path
from lecture_core.teaching import scripts
from lecture_core.teaching.controls import log_stops
from lecture_core.teaching.display import Display, Readout, number
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.settings import Settings, choice, random_seed, stops
from lecture_core.teaching.studies import place_on, slope

SIZES = (40, 80, 160, 320, 640)
CENTRES = (-0.45, -0.15, 0.15)
_DRAWS = 60
_TOY = scenarios.shimodaira()
_GROWTH = {"square": "n₀ = n₁²/40", "equal": "n₀ = n₁", "fixed": "n₀ = 10"}
_TARGET_SIZES = {"square": [n**2 // 40 for n in SIZES], "equal": list(SIZES), "fixed": [10] * len(SIZES)}


@dataclass(frozen=True)
class Theorem(Settings):
    size: int = stops("Source points $n_1$", SIZES, default=160, help="Where to read the curves.")
    growth: str = choice(
        "Target points",
        _GROWTH,
        default="square",
        help="How the target sample grows with the source sample. The theorem asks for the square.",
    )
    bandwidth: float = stops(
        r"Bandwidth $\sigma$",
        log_stops(0.1, 1.0),
        default=0.25,
        help="The width of a bump, in the units of $x$.",
    )
    penalty: float = stops(
        r"Penalty $\lambda$",
        (0.0, 0.01, 0.03, 0.1, 0.2, 0.3),
        default=0.01,
        help="It is the same at every size.",
    )
    seed: int = random_seed()


@dataclass(frozen=True, eq=False)
class Study:
    """For each growth, ``fits`` is (size, draw, bump) and ``gaps`` and ``distances`` are (size, draw).

    A gap is J(α̂) − J(α*), a distance is ½ E₁(ŵ − w*)², and ``bias`` is ½ E₁(w* − w)².
    """

    best: Array
    bias: float
    fits: Mapping[str, Array]
    gaps: Mapping[str, Array]
    distances: Mapping[str, Array]


def _features(x: Array, bandwidth: float) -> Array:
    return bumps((x - np.array(CENTRES)) ** 2, bandwidth)


def run(settings: Theorem) -> Study:
    return _study(replace(settings, size=SIZES[0], growth="square"))


@lru_cache(maxsize=32)
def _study(settings: Theorem) -> Study:
    points, masses = _TOY.quadrature("source")
    phi, ratio, penalty = _features(points, settings.bandwidth), _TOY.ratio(points), settings.penalty
    H, h = phi.T * masses @ phi, masses * ratio @ phi

    def solve(H: Array, h: Array) -> Array:
        return constrained_path(H, h, np.array([penalty]))[:, 0]

    def quadratic(alpha: Array) -> Array:
        return np.sum(alpha @ H * alpha, axis=-1) / 2

    batch = _TOY.draw_many(_DRAWS, SIZES[-1], _TARGET_SIZES["square"][-1], settings.seed)
    fits = {growth: np.empty((len(SIZES), _DRAWS, len(CENTRES))) for growth in _GROWTH}
    for draw, sample in enumerate(track(batch, "Solving LSIF for each sample")):
        source, target = (_features(x, settings.bandwidth) for x in (sample.x_source, sample.x_target))
        sums = target.cumsum(axis=0)
        for growth, alphas in fits.items():
            for row, (n, m) in enumerate(zip(SIZES, _TARGET_SIZES[growth], strict=True)):
                alphas[row, draw] = solve(source[:n].T @ source[:n] / n, sums[m - 1] / m)
    best = solve(H, h)
    gaps = {g: quadratic(a) - quadratic(best) - (a - best) @ (h - penalty) for g, a in fits.items()}
    distances = {growth: quadratic(alphas - best) for growth, alphas in fits.items()}
    return Study(best, float(masses @ (phi @ best - ratio) ** 2 / 2), fits, gaps, distances)


def median_slope(gaps: Array) -> float | None:
    """The power of n₁ that the median gap follows. None if a penalty has made it exactly zero."""
    medians = np.median(gaps, axis=1)
    return slope(SIZES, medians) if medians.min() > 0 else None


def _charts(settings: Theorem, study: Study) -> list[Chart]:
    row, grid = place_on(SIZES, settings.size), np.linspace(-1.1, 1.3, 61)
    rate = Chart(
        "The gap to the best coefficients",
        Axis("source points n₁", (34, 900), log=True, ticks={n: str(n) for n in SIZES}),
        Axis("median of J(α̂) − J(α*)", (1e-4, 1), log=True),
        alt="The median gap in the objective against the source's size on log axes, for three target sizes.",
    ).shade(SIZES[row] / 1.07, SIZES[row] * 1.07, Role.TRUTH)
    guide = 1 / np.array(SIZES)
    rate.line(SIZES, guide, Role.TRUTH, width=2).label(SIZES[-1], guide[-1], "1/n₁", Role.TRUTH, xshift=24)
    others = iter((Role.RIVAL, Role.SECOND_RIVAL))
    for growth, gaps in study.gaps.items():
        role, width = (Role.ESTIMATE, 3.5) if growth == settings.growth else (next(others), 2)
        rate.line(
            SIZES, rate.y.pin(np.median(gaps, axis=1)), role, _GROWTH[growth], markers=True, width=width
        )

    phi = _features(grid[:, None], settings.bandwidth)
    alt = "Twenty fits against x, around the best sum of these three bumps, and the true ratio."
    fits = Chart("Twenty of the fits", Axis("x", (-1.1, 1.3)), Axis("weight w(x)", (-0.25, 6)), alt=alt)
    fits.lines(grid, study.fits[settings.growth][row, :20] @ phi.T, Role.ESTIMATE, "LSIF", opacity=0.45)
    fits.line(grid, phi @ study.best, Role.TRUTH, "Their limit w*", width=4, dash="solid")
    return [rate, fits.line(grid, _TOY.ratio(grid), Role.TRUE_WEIGHTS, "True ratio")]


def present(settings: Theorem, study: Study) -> Display:
    row, gaps = place_on(SIZES, settings.size), study.gaps[settings.growth]
    gap, distance = (float(np.median(values[row])) for values in (gaps, study.distances[settings.growth]))
    power = median_slope(gaps)
    readouts = [
        Readout("Gap in J", gap, f"J(α̂) − J(α*), the median over {_DRAWS} samples.", Role.ESTIMATE),
        Readout(
            "Slope", "no gap" if power is None else power, "The power of n₁ that the green curve follows."
        ),
        Readout(
            "From ŵ to w*", distance, "½ E(ŵ − w*)² under the source: the median. It never exceeds the gap."
        ),
        Readout(
            "From w* to w",
            study.bias,
            "½ E(w* − w)² under the source. No sample size changes it.",
            Role.TRUTH,
        ),
    ]
    course = "" if power is None else f", with a slope of **{number(power, 2)}** (1/n₁ has −1)"
    sentence = (
        f"At n₁ = {SIZES[row]} the gap is **{number(gap, 2)}**{course}. The limit w* keeps a bias of "
        f"**{number(study.bias, 2)}**."
    )
    return Display(_charts(settings, study), readouts, sentence)


def script(settings: Theorem) -> str:
    targets = _TARGET_SIZES[settings.growth]
    return scripts.script(
        f"""
        import numpy as np
        from scipy.optimize import nnls

        from lecture_core import kernels, scenarios

        toy, penalty = scenarios.shimodaira(), {settings.penalty}
        kernel, centres = kernels.Gaussian({settings.bandwidth}), {list(CENTRES)}


        def lsif(H, h):  # the programme, written as non-negative least squares
            lower = np.linalg.cholesky(H + 1e-10 * np.eye(len(h)))
            return nnls(lower.T, np.linalg.solve(lower, h - penalty))[0]


        points, masses = toy.quadrature("source")
        phi, ratio = kernel(points, centres), toy.ratio(points)
        H, h = phi.T * masses @ phi, masses * ratio @ phi
        best = lsif(H, h)
        print(f"From w* to w: {{masses @ (phi @ best - ratio) ** 2 / 2:.4g}}")


        def errors(sample):
            source, target = kernel(sample.x_source, centres), kernel(sample.x_target, centres)
            step = lsif(source.T @ source / len(source), target.mean(axis=0)) - best
            distance = step @ H @ step / 2
            return distance + step @ (H @ best - h + penalty), distance


        sizes, target_sizes = {list(SIZES)}, {targets}
        batches = [toy.draw_many({_DRAWS}, *n, seed={settings.seed}) for n in zip(sizes, target_sizes)]
        gaps, distances = np.median([list(map(errors, batch)) for batch in batches], axis=1).T
        print(f"Gap in J: {{gaps[{place_on(SIZES, settings.size)}]:.4g}}")
        print(f"From the fit to w*: {{distances[{place_on(SIZES, settings.size)}]:.4g}}")
        if gaps.min() > 0:
            print(f"Slope: {{np.polyfit(np.log(sizes), np.log(gaps), 1)[0]:.4g}}")
        """
    )


_SHOWN = ("size", "growth", "bandwidth", "penalty")
VIEW = View("theorem", "Against n", Theorem, _SHOWN, run, present, script, slow=True)
