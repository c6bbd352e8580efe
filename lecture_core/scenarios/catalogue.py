"""The scenarios that the lessons share. Links name them, so their laws must not change."""

from collections.abc import Callable, Mapping, Sequence
from types import MappingProxyType

import numpy as np
from scipy.interpolate import PchipInterpolator
from scipy.special import expit

from lecture_core.checks import Array, as_points, check_count, check_number
from lecture_core.scenarios.laws import Bounded, Law, Normal, NormalMixture, Uniform
from lecture_core.scenarios.scenario import Scenario


def _cubic(source: Law, target: Law, x_range: tuple[float, float] = (-1.1, 1.9)) -> Scenario:
    return Scenario(
        (source,), (target,), lambda x: x[..., 0] ** 3 - x[..., 0], x_range=x_range, y_range=(-1.5, 2.5)
    )


def shimodaira() -> Scenario:
    """Source N(0.5, 0.5²), target N(0, 0.3²), y = x³ − x + N(0, 0.3²) (Shimodaira, 2000)."""
    return _cubic(Normal(0.5, 0.5), Normal(0, 0.3))


def wide_target() -> Scenario:
    """Shimodaira's laws swapped. The target is so much wider that the weights have infinite variance."""
    return _cubic(Normal(0, 0.3), Normal(0.5, 0.5))


def no_shift() -> Scenario:
    """Shimodaira's source on both sides, so the ratio is 1."""
    return _cubic(Normal(0.5, 0.5), Normal(0.5, 0.5))


def no_overlap(gap: float = 0.25) -> Scenario:
    """Shimodaira's cubic on two unit intervals ``gap`` apart. A negative gap lets them overlap in part."""
    check_number(gap, "gap", above=-1)
    return _cubic(Uniform(0.5, 1.5), Uniform(-0.5 - gap, 0.5 - gap), x_range=(-1.4, 1.7))


def gaussian(
    source_mean: float = 0.0, source_sd: float = 0.8, target_mean: float = 0.8, target_sd: float = 0.4
) -> Scenario:
    """Two normal laws of your choice, and y = sin 2x + N(0, 0.3²)."""
    source, target = Normal(source_mean, source_sd), Normal(target_mean, target_sd)
    return Scenario((source,), (target,), lambda x: np.sin(2 * x[..., 0]), y_range=(-2.2, 2.2))


def own(
    source: Sequence[tuple[float, float]] = ((-0.4, 0.8),),
    target: Sequence[tuple[float, float]] = ((0.6, 0.4),),
    curve: Sequence[tuple[float, float]] = ((-2.4, 0.5), (-1.2, -1.0), (0.0, 1.2), (1.2, 0.0), (2.4, -1.5)),
    noise: float = 0.3,
) -> Scenario:
    """A problem of your own. Each law is an equal mixture of normal ones, given as pairs of mean and sd.

    E[y | x] passes through the points of ``curve`` without overshooting them, and is level beyond them.
    """
    given = {"source": source, "target": target, "curve": curve}
    pairs = {name: as_points(values, name, 2) for name, values in given.items()}
    x, y = pairs["curve"].T
    if len(x) < 2 or (np.diff(x) <= 0).any():
        raise ValueError("curve needs at least two points, in rising order of x.")
    laws = [
        (NormalMixture(tuple(Normal(*part) for part in pairs[name].tolist())),)
        for name in ("source", "target")
    ]
    through = PchipInterpolator(x, y)
    return Scenario(
        laws[0], laws[1], lambda at: through(at[..., 0].clip(x[0], x[-1])), noise, y_range=(-2.5, 2.5)
    )


def two_bumps() -> Scenario:
    """Source N(0, 2²), target an equal mixture of N(±1.5, 0.4²), y = sin x + N(0, 0.3²)."""
    target = NormalMixture((Normal(-1.5, 0.4), Normal(1.5, 0.4)))
    return Scenario(
        (Normal(0, 2),), (target,), lambda x: np.sin(x[..., 0]), x_range=(-5, 5), y_range=(-2.2, 2.2)
    )


def _on_unit_cube(source: tuple[Law, ...], target: tuple[Law, ...]) -> Scenario:
    return Scenario(
        source,
        target,
        lambda x: 8 * (x[..., 0] - 0.5) ** 2,
        x_range=(0, 1),
        y_range=(-1, 3),
        ratio_range=(0, 3.5),
    )


def rough(periods: int = 10) -> Scenario:
    """Rough densities with a smooth ratio, on [0, 1]; y = 8(x − ½)² + N(0, 0.3²).

    The source is a square wave with heights 1.9 and 0.1, and the ratio is proportional to e²ˣ.
    """
    pieces = 2 * check_count(periods, "periods")

    def square_wave(x: Array) -> Array:
        return np.where(np.minimum(np.floor(pieces * x), pieces - 1) % 2 == 0, 1.9, 0.1)

    target = Bounded(lambda x: square_wave(x) * np.exp(2 * x), pieces)
    return _on_unit_cube((Bounded(square_wave, pieces),), (target,))


def lipschitz(dimension: int = 1) -> Scenario:
    """A uniform source on [0, 1]ᵈ, with ratio 0.2 + 1.6 · (a tent over x₁ that peaks at ¾).

    The ratio is Lipschitz, has a kink, and stays within [0.2, 1.8], as the theorems on rates ask.
    y = 8(x₁ − ½)² + N(0, 0.3²).
    """
    others = (Uniform(),) * (check_count(dimension, "dimension") - 1)
    tent = Bounded(lambda x: np.interp(x, [0, 0.75, 1], [0.2, 1.8, 0.2]), pieces=4)
    return _on_unit_cube((Uniform(), *others), (tent, *others))


def classification() -> Scenario:
    """Two inputs and a label with log-odds 3(x₂ − x₁²/2 + 1). The target sees one arm of the parabola."""
    return Scenario(
        (Normal(0, 1.2), Normal(0, 1.2)),
        (Normal(1.3, 0.6), Normal(0, 0.8)),
        lambda x: expit(3 * (x[..., 1] - x[..., 0] ** 2 / 2 + 1)),
        noise=None,
        x_range=(-3.5, 3.5),
        y_range=(-3.5, 3.5),
        ratio_range=(0, 8),
    )


def _shifted_normal(shifts: list[float], direction: Array) -> Scenario:
    return Scenario(
        (Normal(),) * len(shifts),
        tuple(Normal(check_number(shift, "shift")) for shift in shifts),
        lambda x: (x @ direction) ** 2 / 2,
        x_range=(-3.5, 4.5),
        y_range=(-2, 6),
        ratio_range=(0, 8),
    )


def one_shifted(dimension: int = 5, shift: float = 0.75) -> Scenario:
    """Source N(0, I); the target moves by ``shift`` in x₁ alone. y = x₁²/2 + N(0, 0.3²)."""
    check_count(dimension, "dimension")
    return _shifted_normal([shift] + [0.0] * (dimension - 1), np.eye(dimension)[0])


def all_shifted(dimension: int = 5, shift: float = 0.3) -> Scenario:
    """Source N(0, I); the target moves by δ = ``shift`` in every coordinate, so ESS/n → exp(−dδ²).

    y = s²/2 + N(0, 0.3²), with s = (x₁ + … + x_d)/√d.
    """
    check_count(dimension, "dimension")
    return _shifted_normal([shift] * dimension, np.full(dimension, dimension**-0.5))


SCENARIOS: Mapping[str, Callable[..., Scenario]] = MappingProxyType(
    {
        build.__name__: build
        for build in (
            shimodaira,
            gaussian,
            own,
            two_bumps,
            wide_target,
            no_overlap,
            no_shift,
            rough,
            classification,
            one_shifted,
            all_shifted,
            lipschitz,
        )
    }
)
