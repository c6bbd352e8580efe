"""The exercise in which the student writes the method."""

from functools import partial

import numpy as np
from scipy.optimize import minimize_scalar

from lecture_core.checks import Array
from lecture_core.kernels import Gaussian
from lecture_core.mmd import mmd_squared
from lecture_core.ratio import kmm_weights
from lecture_core.teaching.builds import ROUNDING, SOLVER_GAP, Build


def _slope(given: Array, build: Build, bandwidth: float) -> float:
    """How steeply the MMD² can still fall from these weights, against equal weights. It is 0 at the
    minimum."""
    (source, target), kernel = build.points, Gaussian(bandwidth)
    n, bound, epsilon = len(source), build.arguments["max_weight"], build.arguments["epsilon"]
    K, kappa = kernel(source), kernel(source, target).mean(axis=1)

    def steepest(w: Array) -> float:
        gradient = K @ w / n - kappa
        total = np.clip(bound * np.sum(gradient < 0), n * (1 - epsilon), n * (1 + epsilon))
        best_corner = np.clip(total - bound * np.arange(n), 0, bound)
        return abs(float(gradient @ w - np.sort(gradient) @ best_corner))

    return steepest(given) / steepest(np.ones(n))


def _other_bandwidth(given: Array, build: Build, clearly: float) -> str:
    """Says so if the weights are ``clearly`` times nearer to the minimum for some other bandwidth."""
    right, slope = build.arguments["bandwidth"], partial(_slope, given, build)
    grid = right * np.geomspace(1 / 8, 8, 31)
    start = grid[np.argmin([slope(bandwidth) for bandwidth in grid])]
    best = minimize_scalar(slope, bounds=(start / 1.15, start * 1.15))
    if abs(np.log(best.x / right)) < 0.03 or best.fun > min(slope(right) / clearly, 0.05):
        return ""
    slips = {
        "You have used σ as a variance. ": right**0.5,
        "The 2 is missing from your kernel. ": right / 2**0.5,
        "You have (2σ)² in place of 2σ². ": right * 2**0.5,
    }
    slip = next((words for words, value in slips.items() if abs(np.log(best.x / value)) < 0.05), "")
    return (
        f"They minimise the MMD for a bandwidth of about {best.x:.2g}, and not for σ = {right:g}. "
        f"{slip}The kernel is exp(−d²/2σ²), at a distance d."
    )


def _shortfall(given: Array, build: Build) -> str:
    bound, epsilon = build.arguments["max_weight"], build.arguments["epsilon"]
    if given.min() < -ROUNDING:
        return f"One weight is {given.min():.3g}. No weight may be negative."
    if given.max() > bound + ROUNDING:
        return f"One weight is {given.max():.3g}, above the bound B = {bound:g}."
    if abs(given.mean() - 1) > epsilon + ROUNDING:
        allowed = f"between {1 - epsilon:g} and {1 + epsilon:g}" if epsilon else "1"
        return f"They average {given.mean():.3g}. With ε = {epsilon:g} they must average {allowed}."
    kernel = Gaussian(build.arguments["bandwidth"])
    reached, least, equal = (
        mmd_squared(*build.points, kernel, weights=w) for w in (given.clip(0), build.weights, None)
    )
    gap = (reached - least) / (equal - least)
    # The minimum is so flat that a slightly wrong bandwidth comes as near to it as a solver that stops early.
    if gap < build.solver_gap:
        return _other_bandwidth(given, build, clearly=20)
    advice = "Check the kernel, and the factors before K and κ."
    if gap < 10 * SOLVER_GAP:
        advice += (
            " If they are right, your solver has stopped early: give it a smaller tolerance, such "
            "as tol=1e-10."
        )
    return _other_bandwidth(given, build, clearly=3) or (
        f"They meet the constraints, but leave a squared MMD of {reached:.3g}, where {least:.3g} is possible "
        f"and equal weights leave {equal:.3g}. {advice}"
    )


BUILD = Build(
    kmm_weights,
    {"bandwidth": 0.3, "max_weight": 4.0, "epsilon": 0},
    task=r"Minimise $w^\top K w / n_1^2 - 2 \kappa^\top w / n_1$ over weights between 0 and $B = 4$ that "
    r"average 1. Here $K_{ij} = k(x_i, x_j)$, and $\kappa_i$ is the mean of $k(x_i, \cdot)$ over the target, "
    r"for the Gaussian [kernel](term:kernel) with $\sigma = 0.3$ in the units of $x$. Any solver will do. "
    "Very different weights come near the minimum, so the check uses the [MMD](term:mmd) that your weights "
    "leave, and not the weights themselves.",
    starter="""
bandwidth, B = 0.3, 4.0

# 1. K[i, j] is the kernel between source points i and j: exp(-(x - x')² / (2 * bandwidth²)).
# 2. kappa[i] is the mean of the kernel between source point i and the target points.
# 3. Minimise w·K·w / n² - 2 kappa·w / n, over 0 <= w <= B with mean(w) = 1.
#    cvxpy or scipy.optimize.minimize can do that.
""",
    meanings=r"`bandwidth` is $\sigma$, and `max_weight` is $B$. The mean of the weights may differ "
    "from 1 by up "
    "to `epsilon`, which is 0 in the task above.",
    shortfall=_shortfall,
    # A low bound makes ε matter.
    variations=[("bandwidth", 0.15), ("max_weight", 1.5), ("epsilon", 0.3)],
)
