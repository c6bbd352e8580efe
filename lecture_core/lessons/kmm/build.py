"""The exercise in which the student writes the method."""

from lecture_core.checks import Array
from lecture_core.kernels import Gaussian
from lecture_core.mmd import mmd_squared
from lecture_core.ratio import kmm_weights
from lecture_core.teaching.builds import ROUNDING, SOLVER_GAP, Build, Samples

_BANDWIDTH, _BOUND = 0.3, 4.0


def _shortfall(given: Array, best: Array, points: Samples) -> str:
    if given.min() < -ROUNDING:
        return f"One weight is {given.min():.3g}. No weight may be negative."
    if given.max() > _BOUND + ROUNDING:
        return f"One weight is {given.max():.3g}, above the bound B = {_BOUND:g}."
    if abs(given.mean() - 1) > ROUNDING:
        return f"They average {given.mean():.3g}. With ε = 0 they must average 1."
    reached, least, equal = (
        mmd_squared(*points, Gaussian(_BANDWIDTH), weights=w) for w in (given.clip(0), best, None)
    )
    if reached - least < SOLVER_GAP * (equal - least):
        return ""
    return (
        f"They meet the constraints, but leave a squared MMD of {reached:.3g}, where {least:.3g} is possible "
        f"and equal weights leave {equal:.3g}. Check the kernel, and the factors before K and κ."
    )


BUILD = Build(
    kmm_weights,
    {"bandwidth": _BANDWIDTH, "max_weight": _BOUND, "epsilon": 0},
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
    shortfall=_shortfall,
)
