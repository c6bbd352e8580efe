from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import norm
from sklearn.neural_network import MLPClassifier

from lecture_core.charts.regions import outlines, polygon
from lecture_core.lessons.classification import LESSON, flexible, plane, task
from lecture_core.ratio import KMM
from tests.support.chart_data import check_data, columns_of
from tests.support.displays import check_display
from tests.support.lessons import over_seeds


def runs(name, seeds, **changes):
    preset = LESSON.presets[name]
    return over_seeds(replace(preset, settings=replace(preset.settings, **changes)), seeds)


def values(results, training, measure):
    return np.array([result[training][measure] for result in results])


def gains(results):
    return values(results, "weighted", "target") - values(results, "plain", "target")


def area(points):
    x, y = points.T
    return (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2


def test_the_weights_are_the_density_ratio_and_the_accuracy_is_the_targets():
    result, rng = plane.experiment(1.0, 0.3, "true", 0), np.random.default_rng(1)
    x = result["sample"].x[task.TRAIN]
    ratio = (norm.pdf(x, [1, 0.3], [0.55, 0.5]) / norm.pdf(x, [-0.6, 0])).prod(axis=1)
    assert result["sample"].weights[task.TRAIN] == pytest.approx(ratio / ratio.mean())
    x = rng.normal([1, 0.3], [0.55, 0.5], (400_000, 2))
    y = rng.random(len(x)) < expit(5 * (x[:, 1] - np.sin(1.5 * x[:, 0] + 0.9)))
    for training in ("plain", "weighted"):
        assert result[training]["target"] == pytest.approx(result[training]["model"].score(x, y), abs=0.004)


def test_the_weighted_estimate_is_centred_on_the_truth_and_its_interval_covers_it():
    results = runs("ordinary", 150)
    source, estimate, target, margin = (
        values(results, "plain", m) for m in ("source", "estimate", "target", "margin")
    )
    assert (source.mean(), target.mean()) == pytest.approx((0.85, 0.64), abs=0.01)
    assert estimate.mean() == pytest.approx(target.mean(), abs=0.01)
    assert np.mean(abs(estimate - target) < margin) > 0.9
    assert estimate.std() > 2 * source.std()
    assert np.mean([result["size"] for result in results]) == pytest.approx(40, abs=4)
    assert gains(results).min() > 0.05


def test_weights_gain_twenty_points_on_the_far_slope():
    assert gains(runs("far-slope", 30)).mean() == pytest.approx(0.2, abs=0.03)


def test_estimated_weights_give_most_of_the_gain():
    assert gains(runs("estimated", 8)).mean() > 0.85 * gains(runs("ordinary", 8)).mean()


def test_at_the_edge_the_line_and_the_estimate_jump_about():
    edge, near = runs("edge", 40), runs("ordinary", 40)
    errors = [
        values(each, "weighted", "estimate") - values(each, "weighted", "target") for each in (edge, near)
    ]
    assert errors[0].std() > 3 * errors[1].std()
    assert values(edge, "weighted", "target").std() > 3 * values(near, "weighted", "target").std()
    assert np.mean(abs(errors[0]) < values(edge, "weighted", "margin")) < 0.9


def test_a_network_gains_early_and_loses_a_little_late():
    early, late = (runs("trained", 6, steps=steps) for steps in (20, 300))
    assert gains(early).mean() == pytest.approx(0.2, abs=0.03)
    assert -0.04 < gains(late).mean() < 0


def test_the_gain_of_trees_fades():
    assert gains(runs("few-trees", 20)).mean() == pytest.approx(0.1, abs=0.03)
    assert gains(runs("few-trees", 8, trees=60)).mean() < 0.01


def test_a_polynomial_needs_weights_only_for_evaluation():
    assert -0.04 < gains(runs("high-degree", 25)).mean() < -0.003
    cubic = runs("high-degree", 25, degree=3)
    means = [values(cubic, "plain", measure).mean() for measure in ("source", "estimate", "target")]
    assert means == pytest.approx([0.9, 0.85, 0.85], abs=0.012)
    best = expit(abs(task.log_odds([1, 0.3] + task.TARGET_SD * task.NODES))).mean()
    assert best - means[2] < 0.03
    edge = runs("high-degree", 12, degree=3, across=3, up=-0.6)
    assert max(values(edge, training, "target").mean() for training in ("plain", "weighted")) < 0.7


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_the_checkpoints_are_those_of_one_training_run():
    sample = task.draw(0, 1.0, 0.3, "true")
    saved, rows = flexible.train(sample, 1, "network", 30), task.TRAIN
    whole = MLPClassifier(**saved.get_params() | {"max_iter": 30, "n_iter_no_change": 30})
    whole.fit(sample.x[rows], sample.y[rows], sample.weights[rows])
    assert saved.predict_proba(sample.x) == pytest.approx(whole.predict_proba(sample.x), abs=1e-6)


def test_an_estimator_that_refuses_leaves_equal_weights_and_says_so(monkeypatch):
    def refuse(*_, **__):
        raise ValueError("No overlap.")

    monkeypatch.setattr(KMM, "fit", refuse)
    sample = task.Sample(0, (1, 0.3), "kmm")
    assert (set(sample.weights), sample.warnings) == ({1}, ["Equal weights are used. No overlap."])


@pytest.mark.parametrize(
    ("surface", "expected"),
    [
        (lambda x, y: y - x / 2 - 0.5, 6),
        (lambda x, y: 0.5 - abs(np.hypot(x, y) - 1), 2 * np.pi),
        (lambda x, y: np.hypot(x, y) - 1, 16 - np.pi),
        (lambda x, y: x * y, 8),
        (lambda x, y: 1 + 0 * x, 16),
    ],
)
def test_the_outlines_enclose_the_positive_region(surface, expected):
    grid = np.linspace(-2, 2, 80)
    assert area(polygon(outlines(grid, grid, surface(*np.meshgrid(grid, grid))))) == pytest.approx(
        expected, abs=0.02
    )


def test_the_chart_draws_the_classifiers_boundary_and_its_mistakes():
    settings = plane.Plane()
    result = plane.VIEW.run(settings)
    display = plane.present(settings, result)
    check_display(display)
    check_data(display.charts[0])
    drawn, model, sample = columns_of(display.charts[0]), result["weighted"]["model"], result["sample"]
    boundary = np.c_[drawn["With weights"]["x₁"], drawn["With weights"]["x₂"]]
    assert model.decision_function(boundary) == pytest.approx(0, abs=1e-3)
    assert len(drawn["Mistakes"]["x₁"]) == np.sum(
        model.predict(sample.x[task.TARGET]) != sample.y[task.TARGET]
    )
