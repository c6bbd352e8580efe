"""What holds long arrays displays in a few lines, which say what matters."""

import pickle

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

from lecture_core import (
    comparison,
    datasets,
    kernels,
    learners,
    mmd,
    outline,
    ratio,
    scenarios,
    selection,
    tables,
)
from lecture_core.summaries import summarised

SCENARIO = scenarios.shimodaira()
SAMPLE = SCENARIO.draw(60, 50)
PAIR = {"source": SAMPLE.x_source, "target": SAMPLE.x_target}


def test_the_librarys_results_say_what_matters_in_a_few_lines():
    result = comparison.baselines(SCENARIO, SAMPLE, learners.PolynomialRidge()).with_estimator(ratio.ULSIF())
    validation = selection.cross_validate(LinearRegression(), SAMPLE.x_source, SAMPLE.y_source)
    test = mmd.permutation_test(*PAIR.values(), kernels.Gaussian(1))
    cars = datasets.SPLITS["us_to_other"]
    for shown, words in (
        (SAMPLE, "60 source and 50 target"),
        (SCENARIO.draw_many(7), "7 samples"),
        (SCENARIO, "Normal(mean=0.5, sd=0.5)"),
        (scenarios.all_shifted(20), "20 × Normal"),
        (scenarios.no_overlap(), "100% of the target is uncovered"),
        (result, f"{result.weighted.risk:.4g}"),
        (result.estimator.tuning_, f"{result.estimator.bandwidth_:.4g}"),
        (result.estimator, f"bandwidth_={result.estimator.bandwidth_:.4g}"),
        (validation, f"{validation.estimate:.4g}"),
        (tables.encode(cars.source, cars.target), "horsepower"),
        (test, f"{test.p_value:.4g}"),
    ):
        assert words in repr(shown)
        assert len(repr(shown)) < 900


@pytest.mark.parametrize("key", ratio.ESTIMATORS)
def test_an_estimator_displays_its_settings_and_once_fitted_what_it_found(key):
    estimator = ratio.ESTIMATORS[key]()
    assert repr(estimator) == f"{type(estimator).__name__}()"
    assert "not fitted" in estimator._repr_html_()
    w = estimator.fit(**PAIR).weights_
    estimator.warnings_.append("<b>doubtful")
    text, html = estimator._repr_mimebundle_().values()
    assert f"{w.sum() ** 2 / (w**2).sum():.0f} of 60" in text
    assert len(text) < 300
    assert "&lt;b&gt;doubtful" in html
    assert len(html) < 2000


def test_a_views_result_is_still_the_experiments_own():
    view = outline.lesson("kmm").view("embeddings")
    result = view.run(view.settings())
    assert f"{result.mmd_now:.4g}" in repr(result)
    assert pickle.loads(pickle.dumps(result)).mmd_now == result._asdict()["mmd_now"]
    table = summarised({f"<{k}>": {"values": np.arange(1000.0)} for k in range(100)})
    assert table["<99>"]["values"][999] == 999
    assert len(repr(table)) < 1000
    assert "<0>" not in table._repr_html_()
