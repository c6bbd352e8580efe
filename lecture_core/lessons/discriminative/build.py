"""The exercise in which the student writes the method."""

from sklearn.linear_model import LogisticRegression

from lecture_core.checks import Array
from lecture_core.ratio import classifier_weights
from lecture_core.teaching.builds import Build


def _chances(source: Array, target: Array) -> Array:
    """Of being from the source."""
    return 1 / (1 + BUILD.weights * len(target) / len(source))


BUILD: Build = Build(
    classifier_weights,
    {"classifier": LogisticRegression(C=1e12, tol=1e-10)},
    task="Pool the samples, with $Z = 1$ for the source and $Z = 0$ for the target. Fit a logistic "
    "regression of $Z$ on $x$, with an intercept and no penalty. Turn its score at each source point into "
    "a weight.",
    starter="""
# 1. Pool the samples. Label the source 1 and the target 0.
# 2. Fit a logistic regression of the label on x. scikit-learn's is penalised unless you ask otherwise.
# 3. With p its chance of "source" at each source point, turn the odds (1 - p) / p into the ratio.
""",
    slips={
        "Your classifier is penalised, as scikit-learn's is by default. Give it a huge C.": {
            "classifier": LogisticRegression()
        },
        "These are the scores p themselves. The weight is (n₁/n₀)(1 − p)/p.": _chances,
        "These are the chances 1 − p of being from the target. The weight is (n₁/n₀)(1 − p)/p.": (
            lambda source, target: 1 - _chances(source, target)
        ),
    },
)
