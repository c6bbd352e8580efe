"""``compare``: the course's contest between estimators, with a student's entries in it."""

import time
from collections.abc import Callable, Iterable, Mapping
from copy import deepcopy
from dataclasses import dataclass
from html import escape
from typing import Any

import pandas as pd

from lecture_core import scenarios
from lecture_core.charts import Chart
from lecture_core.checks import Array, check_choice, check_count
from lecture_core.comparison import baselines
from lecture_core.lessons.compare import contest, figures, report
from lecture_core.lessons.compare.contest import NO_WEIGHTS, Record
from lecture_core.lessons.compare.standings import Standings
from lecture_core.notebook.figures import figure_of
from lecture_core.notebook.own_code import Unusable, in_a_line, mismatch, own_traceback, weights_from
from lecture_core.notebook.plotting import check_scenario, usual_learner
from lecture_core.notebook.svg import picture_html
from lecture_core.ratio import ESTIMATORS
from lecture_core.scenarios import Sample, Scenario
from lecture_core.summaries import as_label, html_text
from lecture_core.teaching.display import Table
from lecture_core.teaching.standard import breakdowns

#: One estimator for each of the course's seven methods.
SEVEN = ("separate_densities", "ball", "kmm", "classifier", "kliep", "semiparametric", "ulsif")
_COLUMNS = {"error": "ratio_error", "risk": "risk", "ess": "effective_size", "time": "milliseconds"}
_LONGEST_LABEL = 28
#: One object, so that the course's estimators are not fitted again at each call.
_SHIMODAIRA = scenarios.shimodaira()


@dataclass(frozen=True, repr=False, eq=False)
class Results:
    """The scores of a contest, and the entries that could not be scored."""

    #: For each entry of yours that failed, its exception or the fault in its weights.
    failures: dict[str, str]
    _tracebacks: dict[str, str]
    _standings: Standings
    _warnings: list[str]

    @property
    def table(self) -> pd.DataFrame:
        """The means over the draws, one row for each way of weighting. NaN marks what does not exist."""
        entries = self._standings.entries
        means = {column: [entry.mean(measure) for entry in entries] for measure, column in _COLUMNS.items()}
        return pd.DataFrame(means, pd.Index([entry.name for entry in entries], name="weights"), dtype=float)

    def figure(self) -> Any:
        """A Plotly figure of each entry's ratio error and excess risk."""
        return figure_of(self._charts())

    def _charts(self) -> list[Chart]:
        labelled = self._standings.renamed(lambda name: as_label(name, _LONGEST_LABEL))
        return [
            figures.row_chart(labelled, measure) for measure in figures.measures_shown(labelled, "excess")
        ]

    def _title(self) -> str:
        return f"Means {report.over_draws(self._standings)}. A lower ratio error or target risk is better."

    def _rows(self) -> Table:
        table = report.table(self._standings)
        return (
            table
            if any(row[-1] for row in table.rows)
            else Table(table.header[:-1], [r[:-1] for r in table.rows])
        )

    def __repr__(self) -> str:
        table = self._rows()
        lines = [table.header, *table.rows]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        rows = ["  ".join(map(str.ljust, line, widths)).rstrip() for line in lines]
        failed = [
            f"{name} failed. {cause}\n{self._tracebacks[name]}".strip()
            for name, cause in self.failures.items()
        ]
        return "\n".join([self._title(), *rows, *self._warnings, *failed])

    def _repr_html_(self) -> str:
        def row(tag: str, cells: Iterable[str], is_yours: bool = False) -> str:
            looks = ("left", "right", "right", "right", "right", "left")
            parts = (
                f'<{tag} style="text-align:{a}">{html_text(c)}</{tag}>'
                for a, c in zip(looks, cells, strict=False)
            )
            opening = '<tr style="font-weight:bold">' if is_yours else "<tr>"
            return f"{opening}{''.join(parts)}</tr>"

        parts = []
        for name, cause in self.failures.items():
            parts.append(f"<p><strong>✗ {html_text(name)} failed.</strong> {html_text(cause)}</p>")
            if self._tracebacks[name]:
                parts.append(f"<pre>{escape(self._tracebacks[name])}</pre>")
        table, entries = self._rows(), self._standings.entries
        body = "".join(
            row("td", cells, entry.is_yours) for cells, entry in zip(table.rows, entries, strict=True)
        )
        parts += [f"<p>{picture_html(self._charts())}</p>", f"<p>{self._title()}</p>"]
        parts.append(f"<table><thead>{row('th', table.header)}</thead><tbody>{body}</tbody></table>")
        return f"<div>{''.join([*parts, *(f'<p>{html_text(words)}</p>' for words in self._warnings)])}</div>"


def compare(
    entries: Mapping[str, Any] | None = None,
    scenario: Scenario | None = None,
    *,
    methods: Iterable[str] = SEVEN,
    n_source: int = 200,
    n_target: int = 200,
    draws: int = 6,
    seed: int = 0,
    learner: Any = None,
    published: bool = False,
) -> Results:
    """Score your estimators beside the course's, on the same samples.

    ``entries`` maps a name to a function of ``(source, target)`` that returns the source's weights, or to an
    object with ``fit`` and ``weights_``, which is copied for each draw. One that fails is named in the
    result, and the rest are scored. ``methods`` are keys of ``ratio.ESTIMATORS``. The other arguments are the
    settings of the page *Compare*; the scenario is Shimodaira's unless you give one.
    """
    entries = _checked({} if entries is None else entries)
    scenario = _SHIMODAIRA if scenario is None else scenario
    check_scenario(scenario)
    chosen = tuple(dict.fromkeys([methods] if isinstance(methods, str) else methods))
    for method in chosen:
        check_choice(method, "each of methods", tuple(ESTIMATORS))
    check_count(draws, "draws")
    learner = usual_learner(scenario) if learner is None else deepcopy(learner)  # it is the key of a cache
    baseline = baselines(scenario, scenario.draw(n_source, n_target, seed), learner)
    ours = contest.experiment(baseline, chosen, published, draws, seed)

    yours, names, failures, tracebacks = {}, {}, {}, {}
    for name, entry in entries.items():
        trials: list[Record] = []
        try:
            for case in contest.cases(baseline, draws, seed):
                sample, truth = contest.draw(scenario, case)
                weights, notes = _weighed(entry, sample)
                trials.append(notes | contest.scores(scenario, learner, sample, truth, weights))
        except (Exception, SystemExit) as error:
            is_fault = isinstance(error, Unusable)
            when = f"On draw {len(trials) + 1} of {draws}: " if trials else ""
            failures[name] = when + (str(error) if is_fault else in_a_line(error))
            report_of_it = "" if is_fault else own_traceback(error)
            tracebacks[name] = report_of_it if "Traceback" in report_of_it else ""
        else:
            key = f"yours: {name}"  # unlike any key of ours
            yours[key], names[key] = trials, name
    everyone = {NO_WEIGHTS: ours.trials[NO_WEIGHTS], **yours, **ours.trials}
    whole = contest.tally(everyone, baseline.best.risk)
    return Results(failures, tracebacks, Standings(whole, published, names), breakdowns(scenario))


def _checked(entries: object) -> dict[str, Any]:
    if not isinstance(entries, Mapping):
        raise TypeError(
            f"Give each entry a name, as in compare({{'mine': mine}}), not a {type(entries).__name__}."
        )
    for name in entries:
        if not isinstance(name, str) or not name.strip():
            raise TypeError(f"The name of an entry must be text, not {name!r}.")
    return dict(entries)


def _weighed(entry: Any, sample: Sample) -> tuple[Array, Record]:
    """The entry sees copies, so it can spoil nothing for the others."""
    source, target = sample.x_source.copy(), sample.x_target.copy()
    if hasattr(entry, "fit"):
        estimator = entry() if isinstance(entry, type) else deepcopy(entry)
        started = time.thread_time()
        _called(estimator.fit, source, target, "Its fit")
        if not hasattr(estimator, "weights_"):
            raise Unusable("After fit, it has no weights_. Store the source's weights under that name.")
        returned, subject, warnings = (
            estimator.weights_,
            "Its weights_ held",
            getattr(estimator, "warnings_", []),
        )
    elif callable(entry):
        started = time.thread_time()
        returned, subject, warnings = _called(entry, source, target, "It"), "It returned", []
    else:
        raise Unusable(
            f"It is a {type(entry).__name__}. Each draw needs new weights, so give a function of "
            "(source, target), or an estimator with fit and weights_. To see one array of weights, use plot."
        )
    notes = {"time": 1000 * (time.thread_time() - started), "warnings": [str(each) for each in warnings]}
    weights = weights_from(returned, subject)
    if len(weights) != len(sample.x_source):
        raise Unusable(f"{subject} {len(weights):,} weights, for {len(sample.x_source):,} source points.")
    if weights.min() < 0:
        raise Unusable(f"{subject} a negative weight, {weights.min():.3g}. Clip the weights at 0.")
    if not weights.any():
        raise Unusable(f"{subject} weights that are all 0.")
    return weights, notes


def _called(function: Callable[..., Any], source: Array, target: Array, subject: str) -> Any:
    """By name where it has these names, so that their order cannot matter."""
    cause = mismatch(function, source, target)
    takes_names = not mismatch(function, source=source, target=target)
    takes_any_name = not mismatch(function, source=source, target=target, any_other_name=None)
    if takes_names and (cause or not takes_any_name):
        return function(source=source, target=target)
    if not cause:
        return function(source, target)
    raise Unusable(
        f"{subject} cannot be called with (source, target) alone ({cause}). "
        "Fix any other arguments first, as in functools.partial(mine, bandwidth=0.3)."
    )
