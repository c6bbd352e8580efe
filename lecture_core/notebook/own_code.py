"""Calling a student's code: what it returned as weights, and what it raised in their own lines."""

import inspect
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from lecture_core.checks import Array
from lecture_core.summaries import brief

_OURS = Path(__file__).parents[1]


class Unusable(ValueError):
    """What the code returned is not weights. The message is a sentence for its author."""


def weights_from(returned: Any, subject: str) -> Array:
    """A flat array of finite numbers. ``subject`` opens the message, as in "Your function returned"."""
    if returned is None or returned is Ellipsis:
        raise Unusable(f"{subject} nothing. It must give one weight for each source point.")
    try:
        values = np.asarray(returned)
        if np.iscomplexobj(values):
            raise Unusable(f"{subject} complex numbers. Weights are real.")
        if values.dtype.kind in "US":
            raise TypeError
        weights = values.astype(float)
    except Unusable:
        raise
    except (TypeError, ValueError, RuntimeError):  # the last from a tensor that tracks its gradient
        advice = "Use its .value." if "cvxpy" in type(returned).__module__ else "Give the weights alone."
        raise Unusable(f"{subject} a {type(returned).__name__}, not an array of numbers. {advice}") from None
    if weights.ndim == 0:
        raise Unusable(f"{subject} the single number {brief(weights)}, not one weight for each source point.")
    if weights.size != max(weights.shape):
        raise Unusable(
            f"{subject} an array of shape {weights.shape}, not one weight for each source point. "
            "Look for a missing sum, or for shapes (n,) and (n, 1) that were broadcast together."
        )
    weights = weights.ravel()
    if len(bad := np.flatnonzero(~np.isfinite(weights))):
        kind = "NaN" if np.isnan(weights[bad[0]]) else "an infinite weight"
        raise Unusable(
            f"{subject} {kind} at index {bad[0]}, and {len(bad)} of the {len(weights)} weights are "
            "not finite. Look for a division by 0, a logarithm of 0, or a solver that failed."
        )
    return weights


def mismatch(function: Callable[..., Any], *arguments: Any, **named: Any) -> str:
    """Why the function cannot be called so, or nothing if it can."""
    try:
        inspect.signature(function).bind(*arguments, **named)
    except TypeError as cause:
        return str(cause)
    except ValueError:  # compiled code may have no signature, so only a call can tell
        pass
    return ""


def in_a_line(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".removesuffix(": ")


def _is_ours(frame: traceback.FrameSummary) -> bool:
    is_made_by_dataclass = (frame.filename, frame.name) == ("<string>", "__init__")
    return is_made_by_dataclass or Path(frame.filename).is_relative_to(_OURS)


def own_traceback(error: BaseException) -> str:
    """Python's report of the error, without the lines of this package or of the libraries that were
    called."""
    report = traceback.TracebackException.from_exception(error)
    link: traceback.TracebackException | None = report
    while link:
        others = [frame for frame in link.stack if not _is_ours(frame)]
        own = [
            frame
            for frame in others
            if not {"site-packages", "dist-packages"} & {*Path(frame.filename).parts}
        ]
        for frame in own:
            if "ipykernel_" in frame.filename:  # the temporary name of a notebook's cell
                frame.filename = "your cell"
        link.stack = traceback.StackSummary.from_list(own or others)
        link = link.__cause__ or link.__context__
    return "".join(report.format()).rstrip()
