"""The exercise in which the student writes the method."""

import numpy as np
from scipy.optimize import nnls

from lecture_core.checks import Array
from lecture_core.kernels import Gaussian
from lecture_core.ratio import kliep_weights, nwj_weights
from lecture_core.teaching.builds import ROUNDING, Build, kernel_slips


def _extended(weights: Array, build: Build) -> tuple[Array, Array]:
    """The sum of basis functions nearest to ``weights``, at the source points and at the target points."""
    source, target = build.points
    on_source, on_target = (Gaussian(build.arguments["bandwidth"])(x, target) for x in (source, target))
    alpha = nnls(on_source, weights, maxiter=1000)[0]
    return on_source @ alpha, on_target @ alpha


def _objective(weights: Array, build: Build) -> float:
    at_source, at_target = _extended(weights, build)
    return float(np.log(at_target / at_source.mean()).mean())


def _shortfall(given: Array, build: Build) -> str:
    if abs(given.mean() - 1) > ROUNDING:
        return f"They average {given.mean():.3g}. The normalisation constraint makes them average 1."
    if np.abs(_extended(given, build)[0] - given).max() > 2 * ROUNDING:
        return (
            "No sum of these Gaussians with α ≥ 0 gives your weights. Check that there is one on every "
            f"target point, that σ = {build.arguments['bandwidth']:g}, and that no α is negative."
        )
    reached, most = _objective(given, build), _objective(build.weights, build)
    if most - reached < build.solver_gap * most:  # equal weights reach 0
        return ""
    return (
        f"They meet the constraints, but the target's mean of log ŵ is about {reached:.3f}, where {most:.3f} "
        "is possible. Check the objective and σ, and let your solver run for longer."
    )


BUILD = Build(
    kliep_weights,
    {"bandwidth": 0.3},
    task=r"Centre a Gaussian basis function with $\sigma = 0.3$, in the units of $x$, on every target point. "
    r"Their sum with coefficients $\alpha \ge 0$ is $\hat w$. Maximise the target's mean of $\log \hat w$, "
    r"while the source's mean of $\hat w$ is 1. Give $\hat w$ at the source points. Any solver will do: your "
    "weights are judged by how near they come to the maximum.",
    starter="""
bandwidth = 0.3

# 1. Evaluate each basis function, exp(-(x - centre)² / (2 * bandwidth²)), at the points of both samples.
# 2. Maximise the mean of log w over the target, over alpha >= 0, with the source's mean of w equal to 1.
#    cvxpy or scipy.optimize.minimize can do that.
# 3. Evaluate w at the source points.
""",
    slips=kernel_slips(0.3),
    meanings=r"`bandwidth` is $\sigma$.",
    shortfall=_shortfall,
    variations=[("bandwidth", 0.15)],
)

#: No page sets this task, but a notebook can check it.
NWJ = Build(
    nwj_weights,
    {"bandwidth": 0.3, "penalty": 0.1},
    slips={
        "Your λ is twice what it should be. The penalty is (λ/2)‖g‖².": {"penalty": 0.2},
        **kernel_slips(0.3),
    },
    variations=[("bandwidth", 0.6), ("penalty", 0.02)],
)
