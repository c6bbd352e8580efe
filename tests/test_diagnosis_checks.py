"""``diagnose`` checks its answer against the tables. ``benchmarks/verdicts.py`` has the rates over many
seeds."""

import numpy as np
import pandas as pd
import pytest

from lecture_core.datasets import SPLITS
from lecture_core.diagnosis import diagnose, levels
from lecture_core.diagnosis.imbalance import imbalances
from lecture_core.diagnosis.missing_codes import without_codes
from lecture_core.diagnosis.preparation import prepare
from lecture_core.labs.your_data.answers import reservations
from lecture_core.tables import read_table
from tests.support import cases


def made(case, seed=0):
    return case(np.random.default_rng(seed))


def prepared(case):
    return prepare(
        case["source"], case["target"], case.get("outcome"), None, None, (None, case.get("target_weights"))
    )


def holds(report, truth):
    return report.mean.interval[0] <= truth <= report.mean.interval[1]


def is_withheld(report):
    return np.isnan([report.mean.weighted, *report.mean.interval]).all() and report.mean.withheld in str(
        report
    )


@pytest.mark.parametrize("name", ["rarer districts trade shares", "the same, as numbers"])
def test_a_shift_among_rarer_values_is_found_and_weighted_away(name):
    report = diagnose(**made(cases.SHIFT[name]))
    assert report.findings.shift.shifted == ["district"]
    assert report.mean.weighted == pytest.approx(300 / 97.5, abs=0.5)
    assert holds(report, 300 / 97.5)


def test_the_test_of_many_values_keeps_its_level_in_tables_of_unequal_size():
    def p_value(rng):
        data = prepared(
            {"source": cases.districts(rng, n=1500), "target": cases.districts(rng, n=80), "outcome": "y"}
        ).data
        return levels.compare(levels.levels_of(data.features[0]), data, data.masses)[0]

    assert 0.03 < np.mean([made(p_value, seed) <= 0.1 for seed in range(150)]) < 0.16


@pytest.mark.parametrize("spelling", cases.SPELLINGS)
def test_a_number_is_tested_however_it_is_held(spelling):
    report = diagnose(**made(cases.spelled(cases.SPELLINGS[spelling], 0.6)))
    assert (report.findings.shift.shifted, report.untested) == (["x"], ())
    assert holds(report, 1.36)


def test_the_headline_names_what_was_not_tested():
    case = made(cases.both(cases.table))
    for start, side in (("2020", "source"), ("2024", "target")):
        remarks = [f"seen in {start} on day {k}" for k in range(300)]
        case[side] = case[side].assign(
            day=pd.date_range(start, periods=300), remark=remarks, row_id=range(300)
        )
    report = diagnose(**case)
    assert (report.shift_found, report.untested) == (False, ("day", "remark"))
    assert "not tested for a shift: “day”, “remark”" in report.headline


def test_no_mean_is_given_while_a_column_in_two_units_could_hide_a_shift():
    case = made(cases.spelled(cases.SPELLINGS["a unit"], 0.6))
    case["target"]["x"] = case["target"].x.str.replace("kg", "lb")
    assert is_withheld(diagnose(**case))
    assert not is_withheld(diagnose(**case, features=["z"]))


def test_the_balance_check_passes_the_true_weights_and_fails_others():
    case = made(cases.shifted(0.7, n=1000))
    data, x = prepared(case).data, case["source"].x.to_numpy()
    for weights, failing in ((np.exp(0.7 * x), []), (np.exp(0.3 * x), ["x"])):
        assert [name for name, left in imbalances(data, weights).items() if left.fails] == failing


def test_weights_that_fail_the_balance_check_give_no_mean():
    rng = np.random.default_rng(0)
    source, target = cases.table(rng, 1500, spread=1.5), cases.table(rng, 1500, spread=0.3)
    target["x"] += rng.choice([-2, 0, 2], 1500)  # three modes, which no quadratic tilt can make
    report = diagnose(source=source, target=target.drop(columns="y"), outcome="y", estimator="semiparametric")
    assert is_withheld(report)
    assert "still differs from the target in “x”" in str(report)


@pytest.mark.parametrize("rates", [(0.1, 0.02), (0.02, 0.1)])
def test_target_labels_refute_the_mean_in_either_direction(rates):
    rng = np.random.default_rng(0)
    source, target = (
        pd.DataFrame({"x": rng.normal(size=2000), "y": 1 * (rng.random(2000) < r)}) for r in rates
    )
    report = diagnose(source=source, target=target, outcome="y")
    assert report.kind == "outcome_changed"
    assert is_withheld(report)


def test_the_page_says_that_the_mean_is_withheld_when_only_the_models_error_shows_a_change():
    rng = np.random.default_rng(0)
    x, noise = rng.normal(size=(2, 2, 400))
    source, target = (
        pd.DataFrame({"x": x[k], "y": slope * x[k] + 0.3 * noise[k]}) for k, slope in enumerate((1, -1))
    )
    report = diagnose(source=source, target=target, outcome="y")
    assert (report.kind, report.findings.disagreement, report.findings.withheld) == (
        "outcome_changed",
        "",
        "",
    )
    assert is_withheld(report)
    assert reservations(report.findings) == [
        f"The outcome's mean on the target is withheld. {report.mean.withheld}"
    ]


def test_a_change_in_any_class_is_seen():
    rng = np.random.default_rng(0)
    source, target = (
        pd.DataFrame({"x": rng.normal(size=1000), "y": rng.choice(list("abc"), 1000, p=shares)})
        for shares in ([0.5, 0.35, 0.15], [0.5, 0.15, 0.35])
    )
    assert is_withheld(diagnose(source=source, target=target, outcome="y"))


def test_a_code_for_missing_is_averaged_in_only_if_it_is_said_to_be_real():
    case = made(cases.unlabelled(cases.coded))
    report = diagnose(**case)
    assert "-999 is taken as a code" in report.cautions[0]
    assert holds(report, 1)
    assert diagnose(**case, missing_codes=[]).mean.plain == pytest.approx(case["source"].y.mean())


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        ([*np.linspace(8, 16, 50), -999, -9999], [-9999, -999]),
        ([*np.geomspace(1, 1e6, 50), -99], [-99]),
        ([1, 2, 3, 4, 5] * 9 + [9] * 3, [9]),
        ([1, 2, 3, 4, 5] * 9 + [99], [99]),
        ([*range(18, 91), -1, -1, -1], [-1]),
        ([*range(0, 5000, 7), *[999] * 20], [999]),
        ([*range(18, 100)], []),
        ([-1, 0, 1] * 20, []),
        ([*range(-1, 30)] * 5, []),
        ([*range(-2000, 2000, 3)], []),
        ([0] * 50 + [1, 2, 5000], []),
    ],
)
def test_which_numbers_are_taken_for_codes(values, codes):
    assert without_codes([np.array(values, dtype=float)], None)[1] == codes


@pytest.mark.parametrize("people", [5, 12, 60])
@pytest.mark.parametrize("first", [None, 1], ids=["own numbers", "both from 1"])
def test_people_are_recognised_whatever_the_column_is_called(people, first):
    found = [
        prepared(made(cases.both(lambda rng: cases.patients(rng, people, first)), seed)) for seed in range(10)
    ]
    # Five people under the same five numbers cannot be told from a category.
    least = 0 if first and people == 5 else 8
    assert sum(each.groups == "k" for each in found) >= least
    assert all(each.has_too_few for each in found if each.groups and people < 30)


def test_with_few_people_the_report_says_that_it_cannot_tell():
    report = diagnose(**made(cases.both(lambda rng: cases.patients(rng, 8))))
    assert report.headline == "Too few rows to tell"
    assert is_withheld(report)


def test_a_measurement_or_a_category_is_not_taken_for_a_person():
    def ages(rng, youngest=20):
        age = rng.integers(youngest, youngest + 30, 600)
        return pd.DataFrame({"age": age, "pulse": age + rng.normal(0, 3, 600), "y": rng.normal(size=600)})

    for case in (
        cases.unlabelled(ages, 45),
        cases.SHIFT["the same, as numbers"],
        cases.both(cases.districts),
    ):
        assert [prepared(made(case, seed)).groups for seed in range(5)] == [None] * 5


@pytest.mark.parametrize("scale", [1, 1000, 0.001], ids=["a sample", "a census", "shares"])
def test_cells_with_counts_each_get_their_share(scale):
    case = made(cases.census)
    case["target"]["people"] *= scale
    report = diagnose(**case)
    shares = report.weights.groupby([case["source"].age, case["source"].sex]).sum() / 1000
    wanted = case["target"].set_index(["age", "sex"]).people
    assert shares[wanted.index].tolist() == pytest.approx((wanted / wanted.sum()).tolist(), abs=1e-3)
    assert report.shift_found
    assert holds(report, 2.12)


def test_a_cell_with_no_source_rows_gives_no_mean_and_undeclared_counts_are_pointed_out():
    case = made(cases.census)
    assert is_withheld(diagnose(**case | {"source": case["source"].query("age != 'old' or sex != 'M'")}))
    assert "cells with counts" in diagnose(**case | {"target_weights": None}).reason


def test_what_the_reader_skipped_is_in_the_report():
    case = made(cases.both(cases.table))
    case["source"] = read_table(b"Survey of 2024\n\n" + case["source"].to_csv(index=False).encode(), "s.csv")
    assert any("Survey of 2024" in note for note in diagnose(**case).notes)


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["about 3 events in 400 rows", "the same in 300 rows", "random column types"]
)
def test_an_interval_that_is_given_holds_the_mean(name):
    runs = [
        (diagnose(**case), truth) for case, truth in (made(cases.MEANS[name], seed) for seed in range(20))
    ]
    given = [holds(report, truth) for report, truth in runs if report.mean and not report.mean.withheld]
    assert len(given) >= 10
    assert len(given) - sum(given) <= 2


@pytest.mark.parametrize("split", SPLITS.values(), ids=SPLITS)
def test_no_column_of_the_real_tables_is_taken_for_a_person(split):
    report = diagnose(
        source=split.source.iloc[:600], target=split.target.iloc[:600], outcome=split.table.outcome
    )
    assert report.findings.prepared.groups is None
