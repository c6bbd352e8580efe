"""The exercise in which the student writes the method."""

from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB

from lecture_core.checks import Array
from lecture_core.ratio import classifier_weights
from lecture_core.teaching.builds import Build


def _probabilities(source: Array, target: Array) -> Array:
    """Of being from the source."""
    return 1 / (1 + BUILD.on((source, target)).weights * len(target) / len(source))


BUILD: Build = Build(
    classifier_weights,
    {"classifier": LogisticRegression(C=1e12, tol=1e-10)},
    task="Pool the samples, with $Z = 1$ for the source and $Z = 0$ for the target. Fit a logistic "
    "regression of $Z$ on $x$, with an intercept and no regularisation. At each source point, turn its "
    "probability of the source into a weight.",
    starter="""
# 1. Pool the samples. Label the source 1 and the target 0.
# 2. Fit a logistic regression of the label on x. scikit-learn's is regularised by default.
# 3. With p the probability of the source at each source point, turn the odds (1 - p) / p into the ratio.
""",
    slips={
        "Your classifier is regularised, as scikit-learn's is by default. Give it a very large C.": {
            "classifier": LogisticRegression()
        },
        "These are the probabilities p of the source. The weight is (n₁/n₀)(1 − p)/p.": _probabilities,
        "These are the probabilities 1 − p of the target. The weight is (n₁/n₀)(1 − p)/p.": (
            lambda source, target: 1 - _probabilities(source, target)
        ),
    },
    meanings="`classifier` is a scikit-learn classifier that is not fitted yet. For the task above it is "
    "an unregularised logistic regression. Fit the one that you are given.",
    variations=[("classifier", GaussianNB())],
)
