"""``plot``: the course's two standard charts, with your weights in them."""

from collections.abc import Mapping
from itertools import cycle
from typing import Any

import numpy as np

from lecture_core.charts import Chart, Role
from lecture_core.charts.fit import Fit, fit_chart
from lecture_core.charts.ratio import MAX_MARKERS, ratio_chart
from lecture_core.checks import Array, as_weights
from lecture_core.comparison import baselines
from lecture_core.learners import Logistic, PolynomialRidge
from lecture_core.notebook.figures import figure_of
from lecture_core.scenarios import Sample, Scenario
from lecture_core.summaries import as_label
from lecture_core.teaching.display import number

_ROLES = (Role.ESTIMATE, Role.RIVAL, Role.SECOND_RIVAL, Role.DANGER)
#: The names that the two charts use themselves.
_TAKEN = {
    "Source",
    "Target",
    "Exact",
    "No weights",
    "True weights",
    "True ratio",
    "True curve",
    "True boundary",
}
_TAKEN |= {"Source density", "Target density"}


def plot(scenario: Scenario, sample: Sample, weights: Any = None, *, learner: Any = None) -> Any:
    """A Plotly figure: your weights beside the true ratio, and the model fitted with each.

    ``weights`` maps a name to one weight for each source point, or to a fitted estimator. One array alone
    will do too. ``learner`` is the model for y: by default a straight line, or a logistic regression.
    """
    check_scenario(scenario)
    if not isinstance(sample, Sample):
        raise TypeError(f"sample must come from scenario.draw(), but it is a {type(sample).__name__}.")
    if (inputs := np.shape(sample.x_source)[-1]) != scenario.dimension:
        raise ValueError(f"The sample has {inputs} input(s), but the scenario has {scenario.dimension}.")
    named = {} if weights is None else weights if isinstance(weights, Mapping) else {"Your weights": weights}
    baseline = baselines(scenario, sample, usual_learner(scenario) if learner is None else learner)

    ratios, fits = (
        ratio_chart(scenario, sample),
        [Fit(baseline.unweighted.model, Role.UNWEIGHTED, "No weights")],
    )
    risks, sizes = [f"no weights {number(baseline.unweighted.risk)}"], None
    for (name, given), role in zip(named.items(), cycle(_ROLES)):
        label = f"{name} (yours)" if name in _TAKEN else as_label(str(name)) or "Your weights"
        w = _weights(given, f"weights[{name!r}]", len(sample.x_source))
        _add_weights(ratios, scenario, sample, w, role, label)
        try:
            scored = baseline.with_weights(w).weighted
        except ValueError as cause:
            raise ValueError(f"No model can be fitted with the weights {name!r}. {cause}") from None
        assert scored is not None
        fits.append(Fit(scored.model, role, label))
        risks.append(f"{label} {number(scored.risk)}")
        sizes = w if len(named) == 1 else None
    if baseline.truly_weighted:
        fits.append(Fit(baseline.truly_weighted.model, Role.TRUE_WEIGHTS, "True weights"))
        risks.append(f"true weights {number(baseline.truly_weighted.risk)}")
    figure = figure_of([ratios, fit_chart(scenario, sample, fits, sizes)])
    title = {"text": f"Target risk: {' · '.join(risks)}", "font": {"size": 13}, "x": 0.5}
    layout = figure.layout
    return figure.update_layout(
        title=title | {"y": 1, "yanchor": "top", "pad": {"t": 14}},
        margin_t=layout.margin.t + 24,
        height=layout.height + 24,
    )


def check_scenario(scenario: object) -> None:
    if not isinstance(scenario, Scenario):
        given = type(scenario).__name__
        raise TypeError(f"scenario must be a Scenario, such as scenarios.shimodaira(), but it is a {given}.")


def usual_learner(scenario: Scenario) -> Any:
    return Logistic() if scenario.is_classification else PolynomialRidge(degree=1)


def _weights(given: Any, name: str, count: int) -> Array:
    if hasattr(given, "fit") and not hasattr(given, "weights_"):
        raise ValueError(
            f"{name} is not fitted. Call its fit(source=sample.x_source, target=sample.x_target)."
        )
    if callable(given) and not hasattr(given, "weights_"):
        raise TypeError(f"{name} is a function. Call it on the sample, and give the weights that it returns.")
    return as_weights(getattr(given, "weights_", given), name, count)


def _add_weights(chart: Chart, scenario: Scenario, sample: Sample, w: Array, role: Role, name: str) -> None:
    # The heaviest points are never the ones left out.
    shown = np.union1d(np.arange(len(w))[:MAX_MARKERS], np.argsort(w)[-100:])
    x = sample.x_source[shown]
    across = x if scenario.dimension == 1 else scenario.ratio(x)
    chart.points(across, w[shown], role, name, opacity=0.8, pin=True, at_edge=scenario.dimension > 1)
