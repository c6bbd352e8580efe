"""Five bumps to raise and lower by hand, against KLIEP's likelihood."""

from functools import lru_cache

import numpy as np

from lecture_core.checks import Array
from lecture_core.teaching.by_hand import (
    CENTRES,
    Attempt,
    Attempts,
    FiveBumps,
    attempt_with,
    five_bumps,
    hand_display,
    ratio_bumps_chart,
)
from lecture_core.teaching.display import Display
from lecture_core.teaching.view import View


@lru_cache(maxsize=64)
def solved(bandwidth: float, seed: int) -> Array:
    import cvxpy as cp

    _, on_source, on_target = five_bumps(bandwidth, seed)
    alpha = cp.Variable(len(CENTRES), nonneg=True)
    likelihood = cp.sum(cp.log(on_target @ alpha))
    cp.Problem(cp.Maximize(likelihood), [on_source.mean(axis=0) @ alpha == 1]).solve("CLARABEL")
    return np.maximum(np.array(alpha.value), 0)


def experiment(heights: tuple[float, ...], bandwidth: float, reveal: bool, seed: int) -> Attempts:
    baseline, on_source, on_target = five_bumps(bandwidth, seed)

    def attempt(alpha: Array) -> Attempt:
        if not alpha.any():
            return Attempt(alpha, None, baseline)
        scale = 1 / np.mean(on_source @ alpha)  # the budget
        likelihood = np.mean(np.log(scale * on_target @ alpha))
        return Attempt(alpha, likelihood, attempt_with(baseline, scale * on_source @ alpha), scale)

    solver = attempt(solved(bandwidth, seed)) if reveal else None
    return Attempts(np.array(CENTRES), attempt(np.array(heights)), solver)


def present(settings: FiveBumps, result: Attempts) -> Display:
    chart = ratio_bumps_chart(settings, result, "Your bumps, and their sum on a budget")
    help = "The mean of log ŵ over the target points. Higher is better, and equal weights score 0."
    return hand_display(result, chart, "Score", help, "raise the score")


VIEW = View("hand", "By hand", FiveBumps, ("bandwidth", "reveal"), experiment, present)
