"""``check``: run a student's version of a method on several samples, and judge it as Build it does."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cache
from html import escape
from typing import Any, NamedTuple

import numpy as np

from lecture_core.charts import Chart
from lecture_core.checks import Array
from lecture_core.lessons.discriminative import build as discriminative
from lecture_core.lessons.histogram import build as histogram
from lecture_core.lessons.kmm import build as kmm
from lecture_core.lessons.kullback_leibler import build as kullback_leibler
from lecture_core.lessons.least_squares import build as least_squares
from lecture_core.lessons.semiparametric import build as semiparametric
from lecture_core.lessons.separate_densities import build as separate_densities
from lecture_core.notebook.figures import figure_of
from lecture_core.notebook.own_code import Unusable, in_a_line, mismatch, own_traceback, weights_from
from lecture_core.notebook.svg import picture_html
from lecture_core.ratio import ESTIMATORS, NAMES
from lecture_core.summaries import html_text
from lecture_core.teaching.builds import Build, samples

#: The task for each key of ``ESTIMATORS`` that has a plain form.
BUILDS: Mapping[str, Build] = {
    "separate_densities": separate_densities.BUILD,
    "ball": histogram.BUILD,
    "kmm": kmm.BUILD,
    "classifier": discriminative.BUILD,
    "kliep": kullback_leibler.BUILD,
    "nwj": kullback_leibler.NWJ,
    "semiparametric": semiparametric.BUILD,
    "lsif": least_squares.LSIF,
    "ulsif": least_squares.BUILD,
    "kulsif": least_squares.KULSIF,
}
#: The seed and the two sizes of each sample after that of Build it.
_SAMPLES = ((1, 40, 25), (2, 30, 45), (3, 60, 35))


@dataclass(frozen=True, repr=False)
class Check:
    """The verdict on a function. It is true if the function passed."""

    passed: bool
    message: str
    #: The last call that was made, which is the one that failed if any did. ``call`` describes it.
    call: str = ""
    source: Array | None = None
    target: Array | None = None
    arguments: Mapping[str, Any] = field(default_factory=dict)
    chart: Chart | None = None
    #: What the function raised, and Python's report of that in the function's own lines.
    error: BaseException | None = None
    traceback: str = ""

    def __bool__(self) -> bool:
        return self.passed

    def figure(self) -> Any:
        """A Plotly figure of the function's weights and ours, or None if it gave none to draw."""
        return figure_of([self.chart]) if self.chart else None

    @property
    def _heading(self) -> str:
        return "Passed." if self.passed else "Not passed."

    def __repr__(self) -> str:
        return "\n".join(filter(None, [f"{self._heading} {self.message}", self.call, self.traceback]))

    def _repr_html_(self) -> str:
        parts = [
            f"<p><strong>{'✓' if self.passed else '✗'} {self._heading}</strong> {html_text(self.message)}</p>"
        ]
        if self.call:
            parts.append(f"<p>{html_text(self.call)}</p>")
        if self.traceback:
            parts.append(f"<pre>{escape(self.traceback)}</pre>")
        if self.chart:
            parts.append(picture_html([self.chart]))
        return f"<div>{''.join(parts)}</div>"


class _Trial(NamedTuple):
    """``changed`` is the one argument in which it differs from the trial before, on the same sample."""

    build: Build
    changed: str = ""


def check(key: str, function: Callable[..., Any]) -> Check:
    """Judge your version of a method against the course's, on several samples and with several settings.

    ``key`` is a key of ``ratio.ESTIMATORS``. ``function`` has the signature of that method's plain form, as
    in ``ratio.ulsif_weights(source, target, *, bandwidth, penalty)``. It gets arrays of shape (n, 1), and
    returns one weight for each source point. If it raises, the verdict holds its exception.
    """
    trials = _trials(_known(key))
    if not callable(function) or isinstance(function, type):
        given = "a class" if isinstance(function, type) else f"a {type(function).__name__}"
        raise TypeError(
            f"check needs the function itself, as in check({key!r}, my_function), but it got {given}. "
            "To score an estimator, use compare."
        )
    defaults = _defaults_asked_for(function, BUILDS[key])
    if cause := mismatch(function, None, None, **BUILDS[key].arguments, **defaults):
        wanted = f"def {key}_weights({BUILDS[key].parameters}):"
        return Check(
            False, f"Your function cannot be called as the plain form is ({cause}). Begin it with: {wanted}"
        )

    verdicts, before = [], None
    for trial in trials:
        verdict, before = _tried(function, trial, defaults, before)
        if not verdict.passed:
            return verdict
        verdicts.append(verdict)
    message = (
        f"Your weights are right on {1 + len(_SAMPLES)} samples, and with other values of "
        f"{', '.join(BUILDS[key].arguments)}. On the first sample: {verdicts[0].message}"
    )
    first = trials[0].build
    return Check(True, message, "", *deepcopy(first.points), deepcopy(first.arguments), verdicts[0].chart)


def _known(key: object) -> str:
    if isinstance(key, str) and key in BUILDS:
        return key
    if isinstance(key, str) and key in ESTIMATORS:
        raise ValueError(
            f"{key!r} has no plain form to check against: it blends many models, and is not one formula. "
            "To see how your estimator does beside it, use compare({'mine': mine}, methods=['auto'])."
        )
    spellings = {name.lower(): known for known in BUILDS for name in (known, NAMES[known])}
    near = get_close_matches(str(key).lower(), spellings, n=1)
    advice = f" Did you mean {spellings[near[0]]!r}?" if near else ""
    raise ValueError(f"{key!r} is not the key of a method.{advice} The keys are: {', '.join(BUILDS)}.")


@cache
def _trials(key: str) -> tuple[_Trial, ...]:
    def each(build: Build) -> Iterator[_Trial]:
        yield _Trial(build)
        # A solver that passes at its default tolerance on one sample can stop a little earlier on another.
        build = replace(build, solver_gap=3 * build.solver_gap)
        for case in _SAMPLES:
            build = build.on(samples(*case))
            yield _Trial(build)
        for name, value in build.variations:
            build = build.using(**{name: value})
            yield _Trial(build, name)

    return tuple(each(BUILDS[key]))


def _defaults_asked_for(function: Callable[..., Any], build: Build) -> dict[str, Any]:
    """The plain form's optional arguments, such as KMM's ridge, if the function cannot do without them."""
    optional = inspect.signature(build.function).parameters.values()
    defaults = {each.name: each.default for each in optional if each.default is not each.empty}
    return defaults if mismatch(function, None, None, **build.arguments) else {}


def _tried(
    function: Callable[..., Any], trial: _Trial, defaults: Mapping[str, Any], before: Array | None
) -> tuple[Check, Array | None]:
    """The verdict on one call, and the weights that it gave."""
    build, (source, target) = trial.build, deepcopy(trial.build.points)
    settings = ", ".join(f"{name}={value!r}" for name, value in build.arguments.items())
    call = f"It was called on {len(source)} source and {len(target)} target points, with {settings}."

    def verdict(passed: bool, message: str, **more: Any) -> Check:
        return Check(passed, message, call, *deepcopy(build.points), deepcopy(build.arguments), **more)

    try:
        returned = function(source, target, **deepcopy(build.arguments), **defaults)
    except (Exception, SystemExit) as error:
        message = f"Your function raised {in_a_line(error)}"
        return verdict(False, message, error=error, traceback=own_traceback(error)), None
    for name, now, then in zip(("source", "target"), (source, target), build.points, strict=True):
        if not np.array_equal(now, then):
            advice = f"Work on a copy: write {name} = {name} - 1, for example, and not {name} -= 1."
            return verdict(False, f"Your function changed the array {name} that it was given. {advice}"), None
    try:
        weights = weights_from(returned, "Your function returned")
    except Unusable as cause:
        return verdict(False, str(cause)), None

    passed, message, chart = build.judge_weights(weights)
    if not passed and before is not None and weights.shape == before.shape and np.allclose(weights, before):
        ignored = f"its argument {trial.changed}" if trial.changed else "the samples that it is given"
        message = f"Your function does not use {ignored}: after a change there, it returned the same weights."
    elif not passed and chart and (weights == 1).all():
        message = "Your function returns 1 for every point, which is the same as using no weights."
    elif not passed and trial.changed:
        message = f"Your weights were right until {trial.changed} was changed. {message}"
    return verdict(passed, message, chart=chart), weights
