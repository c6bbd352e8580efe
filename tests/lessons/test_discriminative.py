"""The claims of the lesson on discriminative learning, against quadrature and over many seeds."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy.special import expit, logit, rel_entr
from sklearn.dummy import DummyClassifier
from sklearn.tree import DecisionTreeClassifier

from lecture_core import scenarios
from lecture_core.lessons.discriminative import LESSON, calibration, trees, weights
from lecture_core.propensity import ratio_from_scores, scores_from_ratio
from lecture_core.ratio import ClassifierRatio
from lecture_core.weights import overlap, ratio_error
from tests.support.lessons import over_seeds


@cache
def runs(preset, seeds=5):
    return over_seeds(LESSON.presets[preset], seeds)


def mean_weight(preset, seeds=5):
    return np.mean([result.weights.mean() for result in runs(preset, seeds)])


def test_automatic_is_the_librarys_default():
    for scenario in ("shimodaira", "two_bumps"):
        result = weights.VIEW.run(weights.Weights(scenario=scenario))
        default = ClassifierRatio().fit(source=result.sample.x_source, target=result.sample.x_target)
        assert result.weights == pytest.approx(default.weights_)


@pytest.mark.parametrize(("slope", "offset"), [(1, 0.1), (0.5, 0), (2, -1)])
def test_the_log_loss_bounds_the_ratio_error(slope, offset):
    scenario, sizes, target_share = scenarios.lipschitz(), {"n_source": 1, "n_target": 3}, 0.75
    x, masses = scenario.quadrature("source")
    w = scenario.ratio(x)
    mixture, p = masses * (1 - target_share + target_share * w), scores_from_ratio(w, **sizes)
    guess = expit(slope * logit(p) + offset)
    error = masses @ np.abs(ratio_from_scores(guess, **sizes) - w)
    excess = mixture @ (rel_entr(p, guess) + rel_entr(1 - p, 1 - guess))
    assert error == pytest.approx(mixture @ (np.abs(guess - p) / guess) / target_share)
    assert error <= np.sqrt(excess / 2) / (target_share * guess.min())


@pytest.mark.parametrize(("preset", "odds"), [("many-targets", 5), ("few-targets", 0.2), ("no-shift", 2)])
def test_the_odds_average_the_ratio_of_the_sizes(preset, odds):
    settings, fits = LESSON.presets[preset].settings, [result.fit for result in runs(preset)]
    assert np.mean([(1 / f.scores_[f.labels_ == 1] - 1).mean() for f in fits]) == pytest.approx(
        odds, rel=0.05
    )
    truths = [settings.build_scenario().ratio(replace(settings, seed=s).draw().x_source) for s in range(5)]
    assert np.mean([np.abs(f.weights_ - truth).mean() for f, truth in zip(fits, truths, strict=True)]) < 0.15
    if preset == "few-targets":
        assert all(np.mean(f.scores_ > 0.5) > 0.99 for f in fits)
    if preset == "no-shift":
        assert np.mean([f.auc_ for f in fits]) == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize("seed", range(3))
def test_the_auc_does_not_measure_coverage(seed):
    random = np.random.default_rng(seed)
    covered = {"source": random.normal(0, 1, 2000), "target": random.normal(0, 0.03, 2000)}
    missed = {"source": random.uniform(0, 1, 2000), "target": random.uniform(0.2, 1.2, 2000)}
    for samples, auc, uncovered in ((covered, 0.98, 0), (missed, 0.68, 0.2)):
        fit = ClassifierRatio(features="quadratic", penalty=0.001).fit(**samples)
        assert fit.auc_ == pytest.approx(auc, abs=0.1 * (1 - auc) + 0.005)
        assert overlap(**samples).uncovered == pytest.approx(uncovered, abs=0.06)


def test_ties_count_half_in_the_auc():
    sample = scenarios.shimodaira().draw()
    constant = ClassifierRatio(classifier=DummyClassifier(strategy="uniform"))
    assert constant.fit(source=sample.x_source, target=sample.x_target).auc_ == pytest.approx(0.5)


@pytest.mark.parametrize(("preset", "power"), [("too-sure", 4), ("too-timid", 0.3)])
def test_confidence_keeps_the_accuracy_and_raises_the_ratio_to_a_power(preset, power):
    for seed, result in enumerate(runs(preset)):
        honest = calibration.VIEW.run(calibration.Calibration(confidence=1.0, seed=seed))
        assert result.accuracy == honest.accuracy
        assert result.weights == pytest.approx(result.true_weights**power, rel=1e-3, abs=1e-9)
        assert result.log_loss > honest.log_loss
        assert result.error > 0.45


def test_a_more_accurate_tree_gives_worse_weights():
    for seed in range(5):
        result = trees.VIEW.run(trees.Trees(seed=seed))
        assert result.training_accuracy > np.mean((result.logistic.scores_ > 0.5) == result.logistic.labels_)
        assert result.error > 2 * result.logistic_error
    assert all(r.training_accuracy == 1 and not r.weights.any() for r in runs("memorised"))
    assert mean_weight("forest", 2) == pytest.approx(0.2, abs=0.06)


def test_a_trees_mean_weight_is_the_share_of_the_target_in_mixed_leaves():
    settings = trees.Trees(n_target=300)
    sample = settings.draw()
    tree = DecisionTreeClassifier(min_samples_leaf=settings.leaf, random_state=0)
    tree.fit(np.vstack([sample.x_source, sample.x_target]), np.repeat([1, 0], [200, 300]))
    share = np.isin(tree.apply(sample.x_target), tree.apply(sample.x_source)).mean()
    assert trees.VIEW.run(settings).weights.mean() == pytest.approx(share)


def estimates(preset):
    return {
        name: np.concatenate([r.estimates[name] for r in runs(preset, 3)])
        for name in runs(preset, 3)[0].estimates
    }


def test_weighting_finds_the_effect_and_dividing_by_arm_size_doubles_it():
    x, masses = scenarios.Normal().quadrature()
    naive = 2 + 2 * 4 * masses @ (x * expit(x))
    assert [values.mean() for values in estimates("by-arm").values()] == pytest.approx(
        [naive, 2, 2, 4], abs=0.07
    )
    assert [values.mean() for values in estimates("randomised").values()][:3] == pytest.approx(
        [2] * 3, abs=0.04
    )


def test_the_integrated_weights_stay_small_and_the_fit_survives():
    preset = LESSON.presets["more-data"]
    for seed, result in enumerate(runs("more-data")):
        truth = result.scenario.ratio(result.scenario.draw(preset.settings.n_source, seed=seed).x_source)
        assert ratio_error(result.two_step.model.weights_, truth) < 0.15
        assert result.joint.model.weights_.mean() == pytest.approx(0.5, abs=0.05)
        assert result.joint.risk == pytest.approx(result.two_step.risk, abs=0.005)
        assert result.joint.risk < result.best_risk + 0.02 < result.unweighted.risk
