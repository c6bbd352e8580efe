"""Averages over draws, in words. Every ± is half of a 95% interval."""

import numpy as np

from lecture_core.checks import Array
from lecture_core.teaching.uncertainty import margin


def with_margin(values: Array) -> str:
    """The mean of positive values to two digits, and its margin to as many decimals."""
    decimals = max(0, 1 - int(np.floor(np.log10(values.mean()))))
    return f"**{values.mean():.{decimals}f}** ± {max(float(margin(values)), 10.0**-decimals):.{decimals}f}"


def verdict(errors: Array, rival: Array) -> str:
    """How one method's errors compare with a rival's on the same draws. It completes "the error is …"."""
    gaps = (errors - rival) / rival.mean()
    gap, doubt = float(gaps.mean()), max(float(margin(gaps)), 0.001)
    if not gaps.any():
        return "**the same**"
    form = ",.0%" if doubt >= 0.02 else ",.1%"
    if abs(gap) <= doubt:
        return f"**not clearly different** ({gap:+{form}} ± {doubt:{form}})".replace("-", "−")
    return f"**{abs(gap):{form}} {'higher' if gap > 0 else 'lower'}** (± {doubt:{form}})"
