"""The exercise in which the student writes the method."""

from lecture_core.ratio import kliep_weights
from lecture_core.teaching.builds import Build

BUILD = Build(
    kliep_weights,
    {"bandwidth": 0.3},
    task=r"Put a Gaussian bump with $\sigma = 0.3$, in the units of $x$, on every target point. Their sum "
    r"with heights $\alpha \ge 0$ is $\hat w$. Maximise the target's mean of $\log \hat w$, while the "
    r"source's mean of $\hat w$ is 1. Give $\hat w$ at the source points.",
    starter="""
bandwidth = 0.3

# 1. Evaluate each bump, exp(-(x - centre)² / (2 * bandwidth²)), at the points of both samples.
# 2. Maximise the mean of log w over the target, over alpha >= 0, with the source's mean of w equal to 1.
#    cvxpy or scipy.optimize.minimize can do that.
# 3. Evaluate w at the source points.
""",
    slips={
        "You have used σ as a variance. The bump is exp(−d²/2σ²), at a distance d.": {"bandwidth": 0.3**0.5},
        "The 2 is missing from your bump. It is exp(−d²/2σ²), at a distance d.": {"bandwidth": 0.3 / 2**0.5},
    },
)
