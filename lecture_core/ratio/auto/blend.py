"""A blend of logistic models of log w, each weighted by how well it explains which sample is which."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from lecture_core.checks import Array, check_count
from lecture_core.ratio.auto.models import Model, candidates, foci
from lecture_core.ratio.auto.screening import NormalScores
from lecture_core.ratio.base import RatioEstimator
from lecture_core.ratio.survey import Survey, worth
from lecture_core.solvers.shared.bumps import in_blocks
from lecture_core.solvers.shared.evidence import fit_by_evidence
from lecture_core.solvers.shared.logistic import LogisticFit, fit_logistic

_ROWS_TO_COMPARE = 4_000  # a side
_ENTRIES_TO_REFIT = 6_000_000  # of a design matrix, a side
_LEAST_SHARE = 0.02
_EQUAL = Model("equal weights", None, False, (), 0.0)


@dataclass(frozen=True, eq=False)
class _Member:
    model: Model
    coefficients: Array
    share: float


class _Side(NamedTuple):
    x: Array
    weights: Array


class AutoRatio(RatioEstimator):
    """The estimator to try first: it chooses the form of w from the data, and says what it chose.

    Label the target's points 1 and the source's 0. Then log w(x) is the log-odds of the label, less
    log(n₀/n₁), as in §3.4.4. ``AutoRatio`` fits many penalised logistic models of it:

    - equal weights, and linear, quadratic, additive and Gaussian-kernel models;
    - on the columns as they are, and on their ranks, which tames skew and outliers;
    - on all columns, and on the few that a quick test finds shifted;
    - the best linear and the best quadratic one once more, *bent* by a curve in its own score.

    Each is scored by its *evidence*: the chance of the labels, averaged over the model's
    coefficients. A flexible model spreads that chance thinly, so it wins only if it is needed.
    Penalties are set the same way. The estimate of log w is the average of the best models, with
    shares proportional to evidence times a prior chance that favours simple ones.

    Time and memory grow about linearly with the rows. Beyond 4,000 rows a side the models are
    compared on a subsample that ``random_state`` picks, and the winners are refitted to more.

    Beyond what every estimator learns, ``fit`` sets ``choice_``: each kind of model in the blend, in
    words, with its share, the largest first. The method is ours; neither deck has it.

    >>> from lecture_core import scenarios
    >>> sample = scenarios.one_shifted(dimension=10).draw(500, 500)
    >>> fit = AutoRatio().fit(source=sample.x_source, target=sample.x_target)
    >>> next(iter(fit.choice_))
    'linear in column 0'

    MacKay (1992), The evidence framework applied to classification networks.
    """

    takes_survey_weights = True

    def __init__(self, *, random_state: int = 0) -> None:
        self.random_state = random_state

    def _fit(self, source: Array, target: Array) -> Array:
        generator = np.random.default_rng(check_count(self.random_state, "random_state", at_least=0))
        shuffled = (
            _shuffled(source, self._survey.source, generator),
            _shuffled(target, self._survey.target, generator),
        )
        self._ranks = NormalScores.of(np.vstack([side.x[:20_000] for side in shuffled]))
        self._most = np.log(len(source) + len(target))  # no sample is evidence of a larger ratio

        scored = self._compare(*shuffled)
        shares = softmax([fit.log_evidence - model.charge for model, fit in scored])
        shares[shares < _LEAST_SHARE * shares.max()] = 0
        self._members = [
            _Member(model, self._refit(model, fit, *shuffled), share / shares.sum())
            for (model, fit), share in zip(scored, shares, strict=True)
            if share > 0
        ]
        self.choice_ = self._describe()
        return self._ratio(source)

    def _ratio(self, x: Array) -> Array:
        def log_ratio(block: Array) -> Array:
            inputs = block.clip(-1e6, 1e6), self._ranks(block)
            parts = (m.share * m.model.design(inputs[m.model.ranked]) @ m.coefficients for m in self._members)
            return np.sum(list(parts), axis=0)

        return np.exp(np.concatenate([log_ratio(block) for block in in_blocks(x)]).clip(-700, self._most))

    def _compare(self, source: _Side, target: _Side) -> list[tuple[Model, LogisticFit]]:
        x, labels, masses, offset = _labelled(source, target, _ROWS_TO_COMPARE)
        inputs = x, self._ranks(x)
        screened = Survey(source.weights[:50_000], target.weights[:50_000]).drawn(
            source.x[:50_000], target.x[:50_000]
        )
        models = [_EQUAL] + [
            model
            for focus in foci(*map(self._ranks, screened))
            for ranked in (False, True)
            for model in candidates(inputs[ranked], focus, ranked)
        ]

        def fitted(model: Model) -> tuple[Model, LogisticFit]:
            return model, fit_by_evidence(
                model.design(inputs[model.ranked]), labels, model.groups(x), offset, masses
            )

        scored = [fitted(model) for model in models]
        for shape in ("linear", "quadratic") if x.shape[1] > 1 else ():
            rivals = [pair for pair in scored if pair[0].shape == shape]
            model, fit = max(rivals, key=lambda pair: pair[1].log_evidence - pair[0].charge)
            scored.append(fitted(model.bent(inputs[model.ranked], fit.coefficients)))
        return scored

    def _refit(self, model: Model, fit: LogisticFit, source: _Side, target: _Side) -> Array:
        if max(len(source.x), len(target.x)) <= _ROWS_TO_COMPARE:
            return fit.coefficients
        rows = max(_ROWS_TO_COMPARE, _ENTRIES_TO_REFIT // len(fit.coefficients))
        x, labels, masses, offset = _labelled(source, target, rows)
        design = np.vstack([model.design(self._ranks(b) if model.ranked else b) for b in in_blocks(x)])
        start = fit.coefficients
        return fit_logistic(
            design, labels, fit.penalties, offset=offset, masses=masses, start=start, tolerance=0.01
        ).coefficients

    def _describe(self) -> dict[str, float]:
        shares: dict[str, float] = defaultdict(float)
        for member in self._members:
            shares[self._name(member.model)] += float(member.share)
        return dict(sorted(shares.items(), key=lambda item: -item[1]))

    def _name(self, model: Model) -> str:
        if model is _EQUAL:
            return model.shape
        where = "all columns" if self.n_features_in_ > 1 else "x"
        if model.columns is not None:
            names = [
                self.columns_[j] if self.columns_ else j for j in self.columns_used_[list(model.columns)]
            ]
            where = f"column{'s' * (len(names) > 1)} {', '.join(map(str, names))}"
        return f"{model.shape} in {'the ranks of ' * model.ranked}{where}"


def _shuffled(x: Array, weights: Array, generator: np.random.Generator) -> _Side:
    order = generator.permutation(np.flatnonzero(weights))
    return _Side(x[order], weights[order] / weights[order].mean())


def _labelled(source: _Side, target: _Side, at_most: int) -> tuple[Array, Array, Array, float]:
    """The first rows of both samples, their labels and masses, and the log-odds of the label 1 before x."""
    of_source, of_target = worth(source.weights[:at_most]), worth(target.weights[:at_most])
    labels = np.repeat([0.0, 1.0], [len(of_source), len(of_target)])
    x, offset = np.vstack([source.x[:at_most], target.x[:at_most]]), np.log(of_target.sum() / of_source.sum())
    return x, labels, np.r_[of_source, of_target], float(offset)
