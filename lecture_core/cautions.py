"""What the library says when an answer is doubtful or cannot be given. Test the type, never the words.

Each entry of an estimator's ``warnings_`` is a ``Caution``, which is a string. A ``Refusal`` is the
``ValueError`` for valid input that has no answer; input that is wrong in itself raises a plain one.

>>> from lecture_core.ratio import AutoRatio
>>> fit = AutoRatio().fit(source=range(100), target=range(60, 160))
>>> [type(caution).__name__ for caution in fit.warnings_]
['PoorOverlap']
"""

__all__ = [
    "Caution",
    "FewEffective",
    "GridEdge",
    "NoOverlap",
    "NoSurveyWeights",
    "NoUsableWeights",
    "NotConverged",
    "NotTuned",
    "OffScale",
    "OverlapWarning",
    "PoorOverlap",
    "Refusal",
    "TooManyRows",
    "Unstable",
]


class Caution(str):
    """A sentence about something that makes an estimate doubtful."""


class PoorOverlap(Caution):
    """Part of the target lies where the source has no data."""


class FewEffective(Caution):
    """A few points carry the weight."""


class OffScale(Caution):
    """The weights average far from 1."""


class GridEdge(Caution):
    """Tuning chose the end of its grid."""


class NotTuned(Caution):
    """A sample was too small to tune on."""


class NotConverged(Caution):
    """A solver stopped short of the optimum."""


class Unstable(Caution):
    """At these settings, part of the estimate rests on too little data."""


class Refusal(ValueError):
    """The input is valid, but the method has no answer to it."""


class NoUsableWeights(Refusal):
    """The method found only zero or infinite weights."""


class NoOverlap(NoUsableWeights):
    """No weights were found, and the samples themselves are the cause: they do not overlap enough."""


class TooManyRows(Refusal):
    """A sample is larger than the method accepts."""


class NoSurveyWeights(Refusal):
    """The method treats every row as an equal draw."""


class OverlapWarning(UserWarning):
    """From a function that returns a bare number, and so has no ``warnings_``."""
