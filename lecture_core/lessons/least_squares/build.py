"""The exercise in which the student writes the method."""

import numpy as np

from lecture_core.checks import Array
from lecture_core.kernels import Gaussian
from lecture_core.ratio import kulsif_weights, lsif_weights, ulsif_weights
from lecture_core.teaching.builds import Build, kernel_slips

_BANDWIDTH, _PENALTY = 0.3, 0.02


def _unclipped(source: Array, target: Array) -> Array:
    on_source, on_target = (Gaussian(_BANDWIDTH)(x, target) for x in (source, target))
    H = on_source.T @ on_source / len(source)
    weights = on_source @ np.linalg.solve(H + _PENALTY * np.eye(len(target)), on_target.mean(axis=0))
    return (weights + weights.clip(0)) / 2  # near both the raw curve and the clipped one


BUILD = Build(
    ulsif_weights,
    {"bandwidth": _BANDWIDTH, "penalty": _PENALTY},
    task=r"Write uLSIF. Centre a Gaussian basis function on every target point, with $\sigma = 0.3$ in the "
    "units of $x$. "
    r"Solve $(\hat H + \lambda I)\alpha = \hat h$ with $\lambda = 0.02$, set the negative $\alpha_r$ to 0, "
    "and evaluate the weighted sum of the basis functions at the source points.",
    starter="""
bandwidth, penalty = 0.3, 0.02

# 1. Evaluate each basis function, exp(-(x - centre)² / (2 * bandwidth²)), at the points of both samples.
# 2. H[r, s] is the source average of function r times function s. h[r] is the target average of function r.
# 3. Solve for alpha, and set its negative entries to 0.
# 4. Evaluate the weighted sum of the basis functions at the source points.
""",
    slips={
        "You have not clipped the coefficients. Set each negative one to 0 before you form the weighted "
        "sum.": _unclipped,
        "Your λ is twice what it should be. The system is (H + λI)α = h.": {"penalty": 2 * _PENALTY},
        **kernel_slips(_BANDWIDTH),
    },
    meanings=r"`bandwidth` is $\sigma$, and `penalty` is $\lambda$.",
    variations=[("bandwidth", 0.15), ("penalty", 0.2)],
)


def _lsif_shortfall(given: Array, build: Build) -> str:
    """The objective exceeds its minimum by at least half the mean squared difference of the weights."""
    best = build.weights
    if np.mean((given - best) ** 2) < build.solver_gap * best.var():
        return ""
    distance = np.sqrt(np.mean((given - best) ** 2))
    return (
        f"Their root mean square difference from ours is {distance:.2g}. Check H, h and the "
        "constraint α ≥ 0, "
        "and let your solver run for longer."
    )


#: No page sets these two tasks, but a notebook can check them.
LSIF = Build(
    lsif_weights,
    # With a smaller penalty the minimum is so flat that correct solvers give different weights.
    {"bandwidth": 0.5, "penalty": 0.1},
    slips={
        "The penalty λΣα is missing.": {"penalty": 0},
        "Your λ is twice what it should be. The objective is ½αᵀHα − hᵀα + λΣα.": {"penalty": 0.2},
        **kernel_slips(0.5),
    },
    shortfall=_lsif_shortfall,
    variations=[("bandwidth", 0.8), ("penalty", 0.2)],
)
KULSIF = Build(
    kulsif_weights,
    {"bandwidth": _BANDWIDTH, "penalty": _PENALTY},
    slips={
        "The factor n₁ before λ is missing. The system is (K + n₁λI)w = n₁κ.": lambda source, target: (
            kulsif_weights(source, target, bandwidth=_BANDWIDTH, penalty=_PENALTY / len(source))
        ),
        **kernel_slips(_BANDWIDTH),
    },
    variations=[("bandwidth", 0.15), ("penalty", 0.2)],
)
