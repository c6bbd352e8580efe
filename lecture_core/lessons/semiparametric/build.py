"""The exercise in which the student writes the method."""

from lecture_core.ratio import semiparametric_weights
from lecture_core.teaching.builds import Build

BUILD = Build(
    semiparametric_weights,
    {"degree": 2},
    task=r"Fit the ratio $g(x) = \exp(\theta_0 + \theta_1 x + \theta_2 x^2)$ by empirical "
    "likelihood, with no "
    "penalty, and give $g$ at the source points. You may maximise the likelihood directly, or use "
    "[the equivalent logistic regression](semiparametric?view=masses).",
    starter="""
# 1. Pool the samples, and form the features 1, x and x².
# 2. Maximise the empirical likelihood. Or fit an unpenalised logistic regression of "is from the target",
#    and correct its intercept for the two sample sizes.
# 3. Evaluate g = exp(theta · features) at the source points.
""",
    slips={"The feature x² is missing.": {"degree": 1}},
    meanings="`degree` is the highest power of $x$ among the features, which is 2 in the task above.",
    variations=[("degree", 1)],
)
