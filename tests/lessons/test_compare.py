"""The comparison's bookkeeping, and each claim of its guide, over many draws."""

import re
from dataclasses import replace

import numpy as np
import pytest

from lecture_core import outline, ratio
from lecture_core.charts import Axis
from lecture_core.lessons.compare import LESSON, contest, figures, knobs, standings
from lecture_core.render.prose import instructions
from lecture_core.teaching.sample import ModelSettings
from lecture_core.teaching.uncertainty import margin
from tests.support.displays import check_display, check_script
from tests.support.lessons import readouts

FOUR = "separate_densities kmm semiparametric auto"
SAMPLE, DRAWS = LESSON.view("sample"), LESSON.view("draws")


def play(methods, draws, n=200, published=False, **settings):
    """Each entry of a contest, by its name without the form."""
    case = ModelSettings(n_source=n, n_target=n, **settings)
    result = contest.experiment(case.baseline(), tuple(methods.split()), published, draws, case.seed)
    entries = standings.Standings(result, published).entries
    return {entry.name.partition(" (")[0]: entry for entry in entries}


def weights(name, seed, published=False, **settings):
    return contest.weigh(ModelSettings(**settings).build_scenario(), (200, 200, seed), name, published)[0]


def means(entries, measure="error"):
    return {name: entry.mean(measure) for name, entry in entries.items()}


def share_choosing(entries, model):
    return np.mean([next(iter(t["choice"])).startswith(model) for t in entries["Automatic blend"].trials])


def test_the_scores_are_those_of_a_method_page_on_the_same_sample():
    shared = {"scenario": "gaussian", "n_source": 60, "n_target": 80, "seed": 3, "degree": 2}
    page = outline.lesson("kmm").view("weights")
    there = readouts(page.display(page.settings(**shared)))
    kmm = standings.Standings(SAMPLE.run(SAMPLE.settings(methods=("kmm",), **shared)), False).estimators[0]
    for measure, label in {
        "error": "Ratio error",
        "risk": "Risk, KMM",
        "ess": "Effective sample size",
    }.items():
        assert kmm.mean(measure) == pytest.approx(there[label], rel=1e-4)
    assert kmm.mean("excess") == pytest.approx(there["Risk, KMM"] - there["Best in class"], abs=1e-5)


def test_a_new_estimator_appears_by_itself_and_is_fitted_once_a_sample(monkeypatch):
    fits = []

    class Newcomer(ratio.RatioEstimator):
        def _fit(self, source, target):
            fits.append(len(source))
            return np.exp(-source[:, 0])

    monkeypatch.setattr(contest, "ESTIMATORS", {**ratio.ESTIMATORS, "newcomer": Newcomer})
    for module in (knobs, standings):
        monkeypatch.setattr(module, "NAMES", {**ratio.NAMES, "newcomer": "Newcomer"})
    assert list(knobs.method_choices().metadata["control"].options)[-1] == "newcomer"
    display = SAMPLE.display(SAMPLE.settings(methods=("newcomer",)))
    assert [row[0] for row in display.table.rows] == ["No weights", "Newcomer", "True weights"]
    DRAWS.run(DRAWS.settings(methods=("newcomer",), draws=3, degree=2))
    assert len(fits) == 3


def test_the_page_opens_on_four_methods_and_every_estimator_has_a_name():
    assert list(ratio.NAMES) == list(ratio.ESTIMATORS)
    view = LESSON.view(None)
    names = [row[0].partition(" (")[0] for row in view.display(view.settings()).table.rows]
    assert names == ["No weights", "KMM", "KLIEP", "Exponential tilting", "uLSIF", "True weights"]


def test_a_new_sample_changes_every_draw():
    first, second = (play("", 100, 20, seed=seed)["No weights"].values("risk") for seed in (0, 1))
    assert len({*first, *second}) == 200


@pytest.mark.parametrize("view", LESSON.views[:4], ids=lambda view: view.id)
def test_no_estimator_leaves_the_two_baselines(view):
    settings = view.settings(methods=(), measure="time")
    display = view.display(settings)
    check_display(display)
    check_script(view.script(settings, display), display)
    assert len(display.charts) == 2
    assert "no estimator is chosen" in display.sentence


def test_a_refusal_is_reported_and_never_scored():
    settings = SAMPLE.settings(scenario="no_overlap", methods=("separate_densities",))
    display = SAMPLE.display(settings)
    check_script(SAMPLE.script(settings, display), display)
    assert readouts(display)["Lowest risk"] == "no estimate"
    assert "Separate densities" in display.warnings[-1]
    assert "no usable weights" in display.table.rows[1][-1]


def test_one_refused_draw_leaves_an_estimator_with_no_mean(monkeypatch):
    refusals = [True, False]

    class Fussy(ratio.RatioEstimator):
        def _fit(self, source, target):
            return np.zeros(len(source)) if refusals.pop() else np.ones(len(source))

    monkeypatch.setattr(contest, "ESTIMATORS", {"fussy": Fussy})
    monkeypatch.setattr(standings, "NAMES", {"fussy": "Fussy"})
    fussy = play("fussy", 2)["Fussy"]
    assert (fussy.refusals, fussy.mean("risk"), fussy.contest.lowest["risk"]) == (1, None, None)


def test_a_costly_study_is_cut_short_and_says_so():
    largest = DRAWS.settings(methods=tuple(ratio.ESTIMATORS), n_source=1000, n_target=1000)
    assert largest.repeats == 1 < replace(largest, long_run=True).repeats < 100
    assert DRAWS.settings(long_run=True).repeats == 100
    assert "2 of 6 draws" in DRAWS.present(DRAWS.settings(), DRAWS.run(DRAWS.settings(draws=2))).warnings[0]
    for preset in LESSON.presets.values():
        assert getattr(preset.settings, "repeats", 1) == getattr(preset.settings, "wanted", 1)


def test_the_sentence_counts_paired_wins():
    first, second = sorted(list(play(FOUR, 6).values())[1:-1], key=lambda entry: entry.mean("error"))[:2]
    pairs = zip(first.values("error"), second.values("error"), strict=True)
    # AutoRatio sometimes chooses the very model of its rival. That is a tie, whichever way it rounds.
    wins = sum(a < b and a != pytest.approx(b) for a, b in pairs)
    sentence = DRAWS.display(DRAWS.settings()).sentence
    assert f"**{first.name}**" in sentence
    assert f"{second.name}, in **{wins} of 6** draws, and equal in 1." in sentence


def test_a_gain_by_rounding_alone_is_a_tie():
    plain = play("", 1)["No weights"]
    for gain, wins in ((1e-15, False), (1e-3, True)):
        risk = plain.mean("risk") - gain
        result = contest.Contest({"rival": [{"risk": risk}]}, {"risk": {"rival": risk}}, {}, 0.0)
        rival = standings.Entry("rival", "Rival", result)
        assert rival.is_below(plain, "risk") == rival.beats(plain, "risk") == wins


def test_names_at_the_ends_of_curves_keep_their_order_and_their_distance():
    ends = np.r_[np.linspace(0.001, 0.02, 12), 0.99]
    heights = figures._label_heights(Axis("", (0, 1)), ends[::-1])[::-1]
    assert np.diff(heights).min() > 0.06
    assert 0 < heights[0] < heights[-1] < 1


def test_the_true_weights_are_a_floor_for_the_error_but_not_for_the_risk():
    *others, truth = play(FOUR, 20).values()
    assert truth.values("error") == pytest.approx(
        [abs(1 - weights("True weights", 1000 * draw).mean()) for draw in range(20)]
    )
    assert all((entry.values("error") >= truth.values("error") - 1e-12).all() for entry in others)
    assert all((entry.values("risk") < truth.values("risk")).any() for entry in others[1:])


def test_on_the_cubic_luck_picks_the_winner_and_any_weights_beat_none():
    plain, *four, _ = play(FOUR, 20).values()
    errors, excess = (np.array([entry.values(measure) for entry in four]) for measure in ("error", "excess"))
    assert np.bincount(errors.argmin(axis=0)).max() < 15
    assert errors.min(axis=1).max() < errors.max(axis=1).min()  # the clouds overlap
    assert excess.mean(axis=1).max() < 0.1 * plain.mean("excess")
    assert np.corrcoef(errors)[np.triu_indices(4, 1)].mean() > 0  # a hard draw is hard for all


def test_the_switch_runs_the_nearest_forms_to_the_papers_and_leaves_the_others_alone():
    forms = {
        "KMM": ratio.KMM(ridge=0),
        "KLIEP": ratio.KLIEP(min_coverage=0, hold_out="target"),
        "uLSIF": ratio.ULSIF(clip="coefficients", criterion="squared"),
        "KuLSIF": ratio.KuLSIF(),
    }
    entries = play("kmm kliep ulsif kulsif", 1, published=True)
    for name, estimator in forms.items():
        direct = ModelSettings().baseline().with_estimator(estimator)
        assert entries[name].mean("error") == pytest.approx(direct.ratio_error)
    assert ratio.LSIF().criterion == ratio.KuLSIF().criterion == "bounded"


@pytest.mark.parametrize("published", [False, True])
@pytest.mark.parametrize("view", LESSON.views[:4], ids=lambda view: view.id)
def test_the_picture_and_its_sentence_say_which_form_is_on_show(view, published):
    assert "published" in view.shown
    assert not view.settings().published
    methods = ("kmm", "kliep", "ulsif") if view is SAMPLE else ("kmm",)
    settings = view.settings(methods=methods, published=published)
    display = view.display(settings)
    form, other = ("(published)", "(default)") if published else ("(default)", "(published)")
    for shown in (*(str(chart.layout) for chart in display.charts), str(display.table)):
        assert all(f"{ratio.NAMES[method]} {form}" in shown for method in methods)
        assert other not in shown
    assert ("As published" if published else "With our changes") in display.sentence
    assert "KuLSIF" not in display.sentence
    check_script(view.script(settings, display), display)
    flipped = readouts(view.display(replace(settings, methods=("kmm",), published=not published)))
    assert flipped["Lowest error"] != pytest.approx(readouts(display)["Lowest error"], rel=0.01)


def test_the_sentence_says_that_kmm_and_kulsif_agree_when_both_are_shown():
    display = SAMPLE.display(SAMPLE.settings(methods=("kmm", "kulsif")))
    assert "Default KMM and KuLSIF give nearly the same weights" in display.sentence


@pytest.mark.parametrize("view", LESSON.views[:5], ids=lambda view: view.id)
def test_the_text_in_sight_owns_up_to_our_additions_and_offers_the_switch(view):
    unfolded = re.sub(r"^::: fold.*?^:::$", "", LESSON.explanations[view.id], flags=re.MULTILINE | re.DOTALL)
    words = " ".join(re.sub(r"\]\([^)]*\)|[][*]", "", unfolded).split())
    assert "default KMM, KLIEP and uLSIF include changes that we made" in words
    assert "Default KMM and KuLSIF give nearly the same weights" in words
    if "published" in view.shown:
        assert any(each.settings.published for each in instructions(unfolded, view))
    else:
        assert "(compare?view=sample&published=true)" in unfolded


def test_default_kmm_is_nearly_kulsif_and_published_kmm_is_not():
    def correlation(name, published=False, draws=8, **settings):
        pairs = (
            (weights(name, seed, published, **settings), weights("kulsif", seed, **settings))
            for seed in range(0, 1000 * draws, 1000)
        )
        return np.median([np.corrcoef(*pair)[0, 1] for pair in pairs])

    assert correlation("kmm") > 0.99
    assert correlation("kmm", published=True) < 0.9
    for scenario in ("two_bumps", "wide_target", "one_shifted"):
        assert correlation("kmm", draws=3, scenario=scenario) > 0.9


def test_our_additions_halve_the_ratio_error_of_kmm_and_kliep_but_a_fit_needs_only_averages():
    ours, theirs = (play("kmm kliep ulsif", 20, published=published) for published in (False, True))
    factors = {
        name: np.median(theirs[name].values("error")) / np.median(ours[name].values("error")) for name in ours
    }
    assert min(factors["KMM"], factors["KLIEP"]) > 2
    assert factors["uLSIF"] == pytest.approx(1, abs=0.4)
    kmm, plain = theirs["KMM"], theirs["No weights"]
    assert (kmm.values("excess") < 0.5 * plain.values("excess")).all()
    assert (kmm.values("error") > plain.values("error")).any()


def test_bars_are_95_percent_intervals_and_one_draw_has_none():
    chart = DRAWS.display(DRAWS.settings()).charts[0]
    bars = [trace["error_x"]["array"][0] for trace in chart.traces if "error_x" in trace]
    assert bars == pytest.approx([margin(e.values("error")) for e in play(FOUR, 6).values()], rel=1e-3)
    sizes = LESSON.view("sizes")
    assert chart.key == sizes.display(sizes.settings()).charts[0].key == "bars: 95% interval"
    assert DRAWS.display(DRAWS.settings(draws=1)).charts[0].key == ""


def test_with_the_right_model_for_y_weights_add_noise():
    plain, *weighted = means(play(FOUR, 20, degree=3), "excess").values()
    assert plain < min(weighted)


def test_without_overlap_the_risks_scatter_and_each_estimator_refuses_or_warns():
    entries = list(play(" ".join(ratio.ESTIMATORS), 2, scenario="no_overlap").values())[1:]
    assert all(trial["warnings"] for entry in entries for trial in entry.trials)
    risks = np.array([entry.values("risk") for entry in entries if not entry.refusals])
    assert (risks.max(axis=0) > 10 * risks.min(axis=0)).all()
    assert len(set(risks.argmin(axis=0))) > 1
    assert all(
        trial["choice"] for entry in entries if entry.name == "Automatic blend" for trial in entry.trials
    )


def test_with_no_shift_auto_ratio_usually_leans_to_equal_weights():
    assert share_choosing(play("auto", 10, scenario="no_shift"), "equal weights") > 0.7


def test_only_the_wrong_form_misses_two_bumps():
    errors = means(play(" ".join(ratio.ESTIMATORS), 2, scenario="two_bumps"))
    assert errors.pop("Exponential tilting") > 0.9 * errors.pop("No weights")
    assert max(errors.values()) < 0.5
    assert share_choosing(play("auto", 5, scenario="two_bumps"), "kernel") == 1


def test_simple_methods_lead_with_few_points_and_the_right_form_improves_at_the_parametric_rate():
    entries = play(FOUR, 40, n=20)
    few, many = means(entries), play("semiparametric", 20, n=320)
    assert max(few["Exponential tilting"], few["Separate densities"]) < min(
        few["KMM"], few["Automatic blend"]
    )
    assert np.log(means(many)["Exponential tilting"] / few["Exponential tilting"]) / np.log(
        16
    ) == pytest.approx(-0.5, abs=0.15)
    assert many["No weights"].mean("excess") > 0.5 * entries["No weights"].mean("excess")
    assert share_choosing(entries, "quadratic") < 0.5 < share_choosing(play(FOUR, 20), "quadratic")


def test_idle_inputs_hurt_separate_densities_most_and_auto_ratio_least():
    one, twenty = (play(FOUR, 5, 150, scenario="one_shifted", dimension=d) for d in (1, 20))
    before, after = means(one), means(twenty)
    order = ["Automatic blend", "Exponential tilting", "KMM", "No weights", "Separate densities"]
    assert sorted(order, key=after.get) == order
    harm = {name: after[name] - before[name] for name in order if name != "No weights"}
    assert 0 < harm["Automatic blend"] == min(harm.values())
    assert harm["Separate densities"] > 2 * max(harm["KMM"], harm["Exponential tilting"])
    assert twenty["KMM"].mean("ess") > one["KMM"].mean("ess")
    assert twenty["True weights"].mean("excess") > one["True weights"].mean("excess")


def test_auto_ratio_usually_names_the_one_shifted_input():
    assert share_choosing(play("auto", 6, scenario="one_shifted", dimension=10), "linear in column 0") > 0.5


def test_when_every_input_shifts_the_logistic_models_tie():
    errors = means(play(f"{FOUR} classifier", 3, 150, scenario="all_shifted", dimension=10))
    for name in ("Automatic blend", "Classifier"):
        assert errors[name] == pytest.approx(errors["Exponential tilting"], rel=0.2)
        assert errors[name] < errors["KMM"] < errors["Separate densities"]
    truth = play("", 1, 50_000, scenario="all_shifted", dimension=5)["True weights"]
    assert truth.mean("ess") / 50_000 == pytest.approx(np.exp(-5 * 0.3**2), rel=0.03)


def test_auto_ratio_misses_a_mild_shift_in_a_small_sample():
    entries = play("auto", 20, 40, scenario="lipschitz", dimension=1)
    assert share_choosing(entries, "equal weights") > 0.6
    assert entries["Automatic blend"].mean("excess") > 2 * entries["True weights"].mean("excess")


def test_the_guide_names_the_limits_on_rows():
    assert ratio.KMM.max_points == ratio.KuLSIF.max_points == 5_000
    assert ratio.AutoRatio.max_points is ratio.ULSIF.max_points is None
