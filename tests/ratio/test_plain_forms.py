"""Each class against the plain function that opens its file, and ``solver="cvxpy"`` against cvxpy itself."""

import ast
import inspect

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier

from lecture_core import ratio, scenarios
from lecture_core.cautions import NotConverged
from lecture_core.ratio import ESTIMATORS, RatioEstimator

METHODS = [key for key in ESTIMATORS if key != "auto"]
RAW, EVERY_POINT = {"standardize": False}, {"standardize": False, "n_centres": 1000}
SMOOTH = {"bandwidth": 0.6, "penalty": 0.05}
NEIGHBOURS = {"classifier": KNeighborsClassifier(30)}
BOUNDED = {"bandwidth": 0.5, "max_weight": 2.5, "epsilon": 0.1, "ridge": 0.1}
#: The plain function's arguments, and the class's that mean the same.
MATCHES = [
    (
        "separate_densities",
        {"source_bandwidth": 0.4, "target_bandwidth": 0.2},
        RAW | {"bandwidth": (0.4, 0.2)},
    ),
    ("ball", {"radius": 0.4, "threshold": 0.11}, RAW | {"radius": 0.4, "threshold": 0.11}),
    ("kmm", BOUNDED, RAW | BOUNDED),
    ("classifier", NEIGHBOURS, RAW | NEIGHBOURS | {"cross_fit": False}),
    (
        "classifier",
        {"classifier": LogisticRegression(C=1 / 2, tol=1e-10)},
        RAW | {"features": "linear", "penalty": 2},
    ),
    ("kliep", {"bandwidth": 0.6}, EVERY_POINT | {"bandwidth": 0.6, "min_coverage": 0}),
    ("nwj", SMOOTH, EVERY_POINT | SMOOTH),
    ("semiparametric", {"degree": 2}, {"degree": 2, "penalty": 0}),
    ("lsif", SMOOTH, EVERY_POINT | SMOOTH),
    ("ulsif", SMOOTH, EVERY_POINT | SMOOTH | {"clip": "coefficients"}),
    ("kulsif", SMOOTH, RAW | SMOOTH),
]
CONVEX = [m for m in MATCHES if "solver" in ESTIMATORS[m[0]]().get_params() and "classifier" not in m[2]]
PLANE = scenarios.Scenario(
    scenarios.shimodaira().source * 2, scenarios.shimodaira().target * 2, lambda x: x[..., 0]
)


def samples(scenario=None, seed=0):
    sample = (scenario or scenarios.shimodaira()).draw(60, 40, seed)
    return {"source": sample.x_source, "target": sample.x_target}


def plain(key):
    return getattr(ratio, f"{key}_weights")


@pytest.mark.parametrize("key", METHODS)
def test_a_file_opens_with_a_short_plain_form_and_its_class_has_one_base(key):
    first = next(
        node
        for node in ast.parse(inspect.getsource(inspect.getmodule(ESTIMATORS[key]))).body
        if not isinstance(node, ast.Expr | ast.Import | ast.ImportFrom)
    )
    assert first.name == plain(key).__name__ in ratio.__all__
    assert first.end_lineno - first.lineno + 1 < 20
    assert ESTIMATORS[key].__bases__ == (RatioEstimator,)
    assert key in {match[0] for match in MATCHES}


@pytest.mark.parametrize(("key", "arguments", "settings"), MATCHES, ids=[match[0] for match in MATCHES])
@pytest.mark.parametrize(("scenario", "seed"), [(None, 0), (None, 1), (PLANE, 2)], ids=["0", "1", "plane"])
def test_the_class_gives_the_plain_forms_weights(key, arguments, settings, scenario, seed):
    data = samples(scenario, seed)
    expected = plain(key)(**data, **arguments)
    assert np.ptp(expected) > 0.5
    assert ESTIMATORS[key](**settings).fit(**data).weights_ == pytest.approx(expected, abs=3e-3, rel=1e-3)


@pytest.mark.parametrize(("key", "arguments", "settings"), CONVEX, ids=[match[0] for match in CONVEX])
def test_with_cvxpy_the_weights_are_cvxpys_own(monkeypatch, key, arguments, settings):
    """A wrong answer from cvxpy shows in the weights, so no other route has had the last word."""
    import cvxpy as cp

    def fit():
        return ESTIMATORS[key](**settings, solver="cvxpy").fit(**samples())

    expected, unpack = plain(key)(**samples(), **arguments), cp.Problem.unpack
    assert fit().weights_ == pytest.approx(expected, abs=3e-3, rel=1e-3)
    assert not any(isinstance(warning, NotConverged) for warning in fit().warnings_)

    def spoiled(problem, solution):
        for name, value in solution.primal_vars.items():
            solution.primal_vars[name] = 0.9 * value
        solution.status = "optimal_inaccurate"
        unpack(problem, solution)

    monkeypatch.setattr(cp.Problem, "unpack", spoiled)
    result = fit()
    assert np.abs(result.weights_ - expected).max() > 0.03
    (warning,) = [warning for warning in result.warnings_ if isinstance(warning, NotConverged)]
    assert "optimal_inaccurate" in warning


@pytest.mark.parametrize("ridge", [0, 0.001])
def test_kmm_with_cvxpy_is_the_printed_programme_even_where_the_minimum_is_flat(ridge):
    arguments = {"bandwidth": 0.25, "max_weight": 1000, "epsilon": 0.03, "ridge": ridge}
    data = samples()
    centred = {name: x - np.vstack([*data.values()]).mean() for name, x in data.items()}
    expected = ratio.kmm_weights(**centred, **arguments)
    assert ratio.KMM(**arguments, **RAW, solver="cvxpy").fit(**data).weights_ == pytest.approx(
        expected, abs=1e-4
    )
