from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lecture_core.comparison import Scored
from lecture_core.ratio import KMM
from lecture_core.teaching.display import number
from lecture_core.teaching.sample import ModelSettings
from lecture_core.teaching.standard import method_display, standard_summary, verdict
from tests.support.displays import check_display
from tests.support.lessons import readouts


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.1, "0.100"),
        (-2.345, "−2.35"),
        (99.7, "99.7"),
        (1234.5, "1,234"),
        (7, "7"),
        (0.0, "0"),
        (2e-9, "2.0×10⁻⁹"),
        (np.inf, "∞"),
    ],
)
def test_numbers_for_people(value, text):
    assert number(value) == text


@given(st.floats(1e-4, 9e5))
def test_a_number_keeps_three_digits(value):
    assert float(number(value).replace(",", "")) == pytest.approx(value, rel=5e-3)


@pytest.mark.parametrize(
    ("factor", "words"),
    [(0.4, "cut the target risk"), (0.8, "still far"), (1.01, "left the"), (1.5, "**raised**")],
)
def test_the_verdict_follows_the_risks(factor, words):
    result = ModelSettings().baseline().with_weights(np.ones(200))
    assert words in verdict(replace(result, weighted=Scored(None, factor * result.unweighted.risk)))


def test_a_method_that_refuses_still_leaves_a_picture_and_its_reason():
    settings = ModelSettings()
    display = method_display(settings, settings.baseline().with_estimator(KMM(max_weight=0.5)), "KMM")
    check_display(display)
    assert "max_weight" in display.warnings[0]


@pytest.mark.parametrize(
    ("scenario", "reason"), [("no_overlap", "No ratio exists"), ("wide_target", "infinite variance")]
)
def test_a_breakdown_is_explained(scenario, reason):
    display = standard_summary(ModelSettings(scenario=scenario).baseline().with_estimator(KMM()), "KMM")
    assert reason in display.warnings[0]
    assert (readouts(display)["Ratio error"] == "no ratio exists") == (scenario == "no_overlap")
