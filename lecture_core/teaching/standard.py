"""The standard pair of charts for a comparison, with its readouts, sentence and script."""

import math
from textwrap import indent

from lecture_core.cautions import PoorOverlap
from lecture_core.charts import Chart, Role
from lecture_core.charts.fit import Fit, fit_chart
from lecture_core.charts.ratio import ratio_chart
from lecture_core.scenarios import Scenario
from lecture_core.teaching.comparison import Comparison, baselines
from lecture_core.teaching.display import Display, Readout, number
from lecture_core.teaching.sample import ModelSettings
from lecture_core.teaching.scripts import script
from lecture_core.weights import effective_sample_size, normalise, ratio_error


def standard_display(result: Comparison, name: str) -> Display:
    """``name`` is the method's, short enough for a legend."""
    return Display(
        charts=standard_charts(result, name),
        readouts=[*risk_readouts(result, name), *weight_readouts(result)],
        sentence=verdict(result),
        # Where the truth is known to be hopeless, the estimator's guess at that adds nothing.
        warnings=breakdowns(result.scenario) + [w for w in result.warnings if _is_news(w, result.scenario)],
        tuned=result.tuned,
    )


def _is_news(warning: str, scenario: Scenario) -> bool:
    return not (isinstance(warning, PoorOverlap) and breakdowns(scenario))


def standard_charts(result: Comparison, name: str) -> tuple[Chart, Chart]:
    fits = [Fit(result.unweighted.model, Role.UNWEIGHTED, "No weights")]
    if result.weighted:
        fits.append(Fit(result.weighted.model, Role.ESTIMATE, name))
    if result.truly_weighted:
        fits.append(Fit(result.truly_weighted.model, Role.TRUE_WEIGHTS, "True weights"))
    return (
        ratio_chart(result.scenario, result.sample, result.weights, result.curve, name),
        fit_chart(result.scenario, result.sample, fits, result.weights),
    )


def risk_readouts(result: Comparison, name: str) -> list[Readout]:
    loss = "log-loss" if result.scenario.is_classification else "squared error"
    meaning = f"Target risk: the expected {loss} on the target, of the fit"
    return [
        Readout("Risk, no weights", result.unweighted.risk, f"{meaning} with no weights.", Role.UNWEIGHTED),
        Readout(
            f"Risk, {name.lower() if name.istitle() else name}",
            result.weighted.risk if result.weighted else "no weights",
            f"{meaning} with the weights shown.",
            Role.ESTIMATE,
        ),
        Readout(
            "Risk, true weights",
            result.truly_weighted.risk if result.truly_weighted else _why_undefined(result),
            f"{meaning} weighted by the true ratio.",
            Role.TRUE_WEIGHTS,
        ),
        Readout(
            "Best in class", result.best.risk, "The lowest target risk that a model of this form can have."
        ),
    ]


def weight_readouts(result: Comparison) -> list[Readout]:
    weights = result.weights
    error: float | str = "no weights"
    if weights is not None:
        known = result.true_weights
        error = _why_undefined(result) if known is None else ratio_error(weights, known)
    return [
        Readout(
            "Ratio error", error, "Mean distance from the true ratio, of the weights rescaled to mean 1."
        ),
        Readout(
            "Effective size",
            "no weights" if weights is None else effective_sample_size(weights),
            "Effective sample size (ESS): how many equally weighted points these are worth, (Σw)² / Σw².",
        ),
        Readout(
            "Largest weight",
            "no weights" if weights is None else float(normalise(weights).max()),
            "After rescaling the weights to mean 1.",
        ),
    ]


def _why_undefined(result: Comparison) -> str:
    return "all zero" if result.scenario.has_ratio else "no ratio exists"


def verdict(result: Comparison) -> str:
    """What weighting did on this sample, whether it won or lost."""
    before = result.unweighted.risk
    if result.weighted is None or result.weights is None:
        return f"There are no weights to use, so the target risk stays at {number(before)}."
    after, n = result.weighted.risk, len(result.weights)
    effective = round(effective_sample_size(result.weights))
    cost = f"the {n:,} points {'still' if effective == n else 'now'} count as **{effective:,}**"
    change = f"the target risk from **{number(before)}** to **{number(after)}**"
    if math.isclose(after, before, rel_tol=0.02):
        return f"Weighting left the target risk at about **{number(after)}**, and {cost}."
    if after > before:
        return f"Weighting **raised** {change}, and {cost}."
    if after > 2 * result.best.risk:
        return f"Weighting cut {change}, still far from the best possible {number(result.best.risk)}; {cost}."
    return f"Weighting cut {change}, {'but' if effective < 0.9 * n else 'and'} {cost}."


def breakdowns(scenario: Scenario) -> list[str]:
    """Why the mathematics of weighting fails in this scenario, if it does."""
    if not scenario.has_ratio:
        return [
            f"No ratio exists: {scenario.uncovered:.0%} of the target lies where the source has no density, "
            "so the ratio would divide by zero. No weights can stand in for that part."
        ]
    if math.isinf(scenario.ratio_second_moment):
        return [
            "The true weights have infinite variance, because the target's tails are much heavier than the "
            "source's. Rare points decide the result: try *New sample* a few times."
        ]
    return []


def standard_script(settings: ModelSettings, imports: str, weights_code: str) -> str:
    """A script for the standard readouts. ``weights_code`` defines ``w`` from ``sample``."""
    known = baselines(settings).true_weights is not None
    return script(
        _risks_script(settings, imports, weights_code, weighted=True),
        ('print(f"Ratio error: {weights.ratio_error(w, w_true):.4g}")\n' if known else "")
        + 'print(f"Effective size: {weights.effective_sample_size(w):.4g}")\n'
        + 'print(f"Largest weight: {weights.normalise(w).max():.4g}")',
    )


def refusal_script(settings: ModelSettings, imports: str, weights_code: str) -> str:
    """The same where the method finds no usable weights: it prints the reason, and the other risks."""
    attempt = f"try:\n{indent(weights_code, '    ')}\nexcept ValueError as refusal:\n    print(refusal)"
    return _risks_script(settings, imports, attempt, weighted=False)


def _risks_script(settings: ModelSettings, imports: str, weights_code: str, *, weighted: bool) -> str:
    known = baselines(settings).true_weights is not None
    cases = '"no weights": None' + ', "weighted": w' * weighted + ', "true weights": w_true' * known
    return script(
        f"from lecture_core import learners, scenarios{', weights' * weighted}\n{imports}",
        settings.sample_code() + ("\nw_true = scenario.ratio(sample.x_source)" if known else ""),
        weights_code,
        f"""
        learner = {settings.learner_code()}
        cases = {{{cases}}}
        for name, sample_weight in cases.items():
            learner.fit(sample.x_source, sample.y_source, sample_weight)
            print(f"Risk, {{name}}: {{scenario.risk(learner):.4g}}")
        print(f"Best in class: {{scenario.risk(scenario.best_fit(learner)):.4g}}")
        """,
    )
