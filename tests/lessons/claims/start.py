import numpy as np
from scipy.optimize import brentq


def slope(scored):
    return scored.model.coefficients_[1]


def ratio(at, x):
    return at.result.scenario.ratio(np.atleast_1d(x))


CLAIMS = {
    "idea": {
        "?line": lambda at: (
            slope(at.result.unweighted) > 0 and at.but(n_source=1000)["Risk, no weights"] > 0.25
        ),
        "Fit a line to the source": lambda at: 2.2 < at["Risk, no weights"] / at["Best in class"] < 4.2,
        "Show the two laws": lambda at: abs(brentq(lambda x: ratio(at, x)[0] - 1, 0, 1) - 0.4) < 0.1,
        "Divide one by the other": lambda at: (
            round(at.result.scenario.ratio_bound, 1) == 3.6 and ratio(at, 1.2)[0] < 0.01
        ),
        "Turn the weights on": lambda at: slope(at.result.weighted) < 0 < slope(at.result.unweighted),
        "?cost": lambda at: 60 < at["Effective size"] < 100,
        "Sort the weights": lambda at: at["Effective size"] < 100 and np.mean(at.result.weights < 0.2) > 0.25,
        "?cubic": lambda at: max(at["Risk, no weights"], at["Risk, estimate"]) < 0.105,
        "Pull the two laws apart": lambda at: (
            min(at["Risk, no weights"], at["Risk, estimate"]) > 2 * at["Best in class"]
        ),
    }
}


def work():
    source, target = np.array([0.8, 0.2]), np.array([0.5, 0.5])
    return np.linalg.solve(np.diag(source), target)[1]
