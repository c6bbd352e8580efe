"""The five questions, in order."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import pandas as pd
from numpy.typing import ArrayLike

from lecture_core.checks import check_choice
from lecture_core.diagnosis.benefit import Benefit, find_benefit
from lecture_core.diagnosis.checks import first_failure, run_checks
from lecture_core.diagnosis.coverage import find_coverage
from lecture_core.diagnosis.findings import Findings
from lecture_core.diagnosis.learners import check_request, task_for
from lecture_core.diagnosis.mean import find_mean
from lecture_core.diagnosis.outcome import Outcome
from lecture_core.diagnosis.performance import Performance, find_performance
from lecture_core.diagnosis.preparation import Prepared, prepare
from lecture_core.diagnosis.report import Report, write_report
from lecture_core.diagnosis.shift import find_shift
from lecture_core.diagnosis.trial import run_trial
from lecture_core.diagnosis.weighting import Weighting, find_weights
from lecture_core.ratio import ESTIMATORS

T = TypeVar("T")
_NO_OUTCOME = "Choose an outcome to find out. That also takes it out of the features, as it must be."


def diagnose(
    *,
    source: pd.DataFrame,
    target: pd.DataFrame,
    outcome: str | None = None,
    groups: str | None = None,
    features: Sequence[str] | None = None,
    source_weights: str | ArrayLike | None = None,
    target_weights: str | ArrayLike | None = None,
    estimator: str = "auto",
    model: Any = "linear",
    metric: str | None = None,
    missing_codes: Sequence[float] | None = None,
) -> Report:
    """Test for a shift, estimate weights, and say how a model will do on the target and if weights help.

    - ``outcome``: the column to predict, of numbers or classes. The target may lack it, wholly or in part.
    - ``groups``: the column that says whose row it is. One person's rows then stay together in every test
      and fold. Exact copies are found without it, and mostly so is this column, whatever it is called.
    - ``features``: by default, every other numeric or categorical column that both tables have.
    - ``source_weights``, ``target_weights``: survey weights, as a column's name or one number a row. A target
      of cells takes its counts here.
    - ``estimator``: a key of ``ratio.ESTIMATORS``.
    - ``model``: "linear", "trees", or a scikit-learn estimator or pipeline. Copies of yours are fitted, with
      the weights and without, to the original feature columns and any others that it names.
    - ``metric``: a scikit-learn scorer's name. By default "accuracy" or "neg_mean_absolute_error".
    - ``missing_codes``: the numbers that stand for a missing value. By default, likely ones such as −999.

    With no shift, a shift is reported in at most about 3% of cases. The same tables give the same report.
    """
    check_choice(estimator, "estimator", ESTIMATORS)
    check_request(model, metric)
    outcome, groups = (None if name is None else str(name) for name in (outcome, groups))
    prepared = prepare(
        source, target, outcome, groups, features, (source_weights, target_weights), missing_codes
    )
    data, read = prepared.data, prepared.outcome
    task = task_for(read, model, metric) if isinstance(read, Outcome) else None
    shift = find_shift(data)
    coverage = find_coverage(data, shift)
    weighting = _or_reason(lambda: find_weights(data, estimator))
    mean, disagreement = None, ""
    if (
        isinstance(read, Outcome)
        and not isinstance(weighting, str)
        and weighting.weights[pd.notna(read.source)].any()
    ):
        mean, disagreement = find_mean(data, str(outcome), read, weighting.weights)
    checks = run_checks(prepared, shift, coverage, weighting, disagreement, features is not None)
    performance = None
    benefit: Benefit | str = read if isinstance(read, str) else _NO_OUTCOME
    if task:
        performance, benefit = _try_model(
            prepared, str(outcome), model, task, weighting, first_failure(checks)
        )
    findings = Findings(
        prepared, shift, coverage, weighting, benefit, mean, disagreement, checks, performance, estimator
    )
    return write_report(findings, source.index)


def _try_model(
    prepared: Prepared,
    name: str,
    model: Any,
    task: tuple[Outcome, str],
    weighting: Weighting | str,
    withheld: str,
) -> tuple[Performance, Benefit | str]:
    data, (outcome, metric) = prepared.data, task
    trial = _or_reason(lambda: run_trial(prepared, outcome, name, model))
    if isinstance(trial, str):
        performance = Performance(metric, withheld=trial)
        return performance, "The model could not be evaluated, so weights were not tried."
    if isinstance(weighting, str):
        performance = find_performance(data, trial, metric, None, withheld)
        return performance, "Without weights there is nothing to compare."
    return (
        find_performance(data, trial, metric, weighting.weights, withheld),
        _or_reason(lambda: find_benefit(data, trial, weighting.weights)),
    )


def _or_reason(work: Callable[[], T]) -> T | str:
    try:
        return work()
    except ValueError as refusal:
        return str(refusal)
