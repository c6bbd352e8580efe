"""Likelihood cross-validation for KLIEP: each fit starts from the last one."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lecture_core.checks import Array
from lecture_core.solvers.kliep.mixture import fit_shares

_TOLERANCE = 1e-3  # on a bound that is far above the true shortfall; a held-out score is noisier still
# A target point has a true ratio below this with at most this chance. One such point must not decide.
_LEAST_RATIO = 1e-3


@dataclass(frozen=True, eq=False)
class Fold:
    """The rows that are held out, and a mask of the basis functions that the fit may use."""

    source: slice
    target: slice
    basis: NDArray[np.bool_]


def make_folds(n_source: int, at_centre: NDArray[np.bool_], count: int, split_source: bool) -> list[Fold]:
    """Folds of two samples in random order. ``at_centre[j, r]`` says that target point j is centre r.

    A bump on a held-out point would give that point away, so it goes, unless a training point lies
    there too. The constant counts as a bump that lies on every point.
    """
    folds = []
    for k in range(count):
        source, target = (slice(n * k // count, n * (k + 1) // count) for n in (n_source, len(at_centre)))
        fair = np.delete(at_centre, target, axis=0).any(axis=0) | ~at_centre[target].any(axis=0)
        folds.append(Fold(source if split_source else slice(0), target, np.asarray(fair)))
    return folds


def held_out_scores(bases: Iterable[tuple[Array, Array]], folds: list[Fold], least_mass: float) -> Array:
    """mean log ŵ(target) − mean ŵ(source) + 1 on held-out points, for each basis in turn.

    A basis is its values at the source points and at the target points, with the constant last. One
    in which most functions have a source mean below ``least_mass`` scores −∞.
    """
    scores, shares = [], np.zeros(len(folds[0].basis))
    for at_source, at_target in bases:
        if np.mean(at_source.mean(axis=0) >= least_mass) < 0.5:
            scores.append(-np.inf)
            continue
        total = 0.0
        for fold in folds:
            held_source, held_target = at_source[fold.source], at_target[fold.target]
            training = np.ones(len(at_source))
            training[fold.source] = 0
            mass = training @ at_source / training.sum()
            used = fold.basis & (mass >= least_mass)
            heights = used / np.maximum(mass, least_mass)
            components = np.delete(at_target, fold.target, axis=0)
            components *= heights
            start = shares * used
            start[-1] += 0.01  # the constant keeps every point's value positive
            shares = fit_shares(components, start, _TOLERANCE)
            alpha = shares * heights
            total += np.log(np.maximum(held_target @ alpha, _LEAST_RATIO)).sum() / len(at_target)
            total -= (held_source @ alpha - 1).sum() / len(at_source)
        scores.append(total)
    return np.array(scores)
