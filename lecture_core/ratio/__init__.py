"""Estimators of the density ratio w(x): the target's density over the source's."""

from collections.abc import Mapping
from types import MappingProxyType

from lecture_core.ratio.auto import AutoRatio
from lecture_core.ratio.ball import BallRatio
from lecture_core.ratio.base import RatioEstimator, Tuning
from lecture_core.ratio.classifier import ClassifierRatio
from lecture_core.ratio.kliep import KLIEP
from lecture_core.ratio.kmm import KMM
from lecture_core.ratio.kulsif import KuLSIF
from lecture_core.ratio.lepski import lepski_at, lepski_curve
from lecture_core.ratio.local_polynomial import local_polynomial_at, local_polynomial_curves
from lecture_core.ratio.lsif import LSIF
from lecture_core.ratio.nwj import NWJ
from lecture_core.ratio.semiparametric import SemiParametric
from lecture_core.ratio.separate_densities import SeparateDensities
from lecture_core.ratio.ulsif import ULSIF

__all__ = [
    "ESTIMATORS",
    "KLIEP",
    "KMM",
    "LSIF",
    "NWJ",
    "ULSIF",
    "AutoRatio",
    "BallRatio",
    "ClassifierRatio",
    "KuLSIF",
    "RatioEstimator",
    "SemiParametric",
    "SeparateDensities",
    "Tuning",
    "lepski_at",
    "lepski_curve",
    "local_polynomial_at",
    "local_polynomial_curves",
]

#: Every estimator, under the identifier that links use. An identifier must never change.
ESTIMATORS: Mapping[str, type[RatioEstimator]] = MappingProxyType(
    {
        "separate_densities": SeparateDensities,
        "ball": BallRatio,
        "kmm": KMM,
        "classifier": ClassifierRatio,
        "kliep": KLIEP,
        "nwj": NWJ,
        "semiparametric": SemiParametric,
        "lsif": LSIF,
        "ulsif": ULSIF,
        "kulsif": KuLSIF,
        "auto": AutoRatio,
    }
)
