"""What a view puts on the page: charts, readouts, and one sentence that says what happened."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lecture_core.charts import Chart, Role


def number(value: float, digits: int = 3) -> str:
    """A number for people: few digits, a real minus sign, and ∞."""
    if math.isnan(value):
        raise ValueError("A readout or a sentence was given NaN.")
    if math.isinf(value):
        text = "∞" if value > 0 else "-∞"
    elif isinstance(value, int) or 10 ** (digits - 1) <= abs(value) < 1e6:
        text = f"{value:,.0f}"
    elif value == 0:
        text = "0"
    elif 1e-4 <= abs(value) < 1e6:
        text = f"{value:#.{digits}g}".rstrip(".")
    else:
        mantissa, exponent = f"{value:.1e}".split("e")
        text = f"{mantissa}×10{str(int(exponent)).translate(str.maketrans('-0123456789', '⁻⁰¹²³⁴⁵⁶⁷⁸⁹'))}"
    return text.replace("-", "−")


class ResultPath:
    """A result that remembers the way to each of its parts, so that the script can print that part.

    ``ResultPath(result).risks["KMM"]`` holds the value, and the code ``result.risks['KMM']``.
    Any part of None is None.
    """

    def __init__(self, value: Any, code: str = "result") -> None:
        self._value, self._code = value, code

    def __getattr__(self, name: str) -> "ResultPath":
        return ResultPath(None if self._value is None else getattr(self._value, name), f"{self._code}.{name}")

    def __getitem__(self, key: Any) -> "ResultPath":
        spelled = repr(key.item() if isinstance(key, np.generic) else key)
        return ResultPath(None if self._value is None else self._value[key], f"{self._code}[{spelled}]")


class Readout:
    """A number, or words. In a view, ``value`` is a ``ResultPath``, and ``otherwise`` stands in for None.

    ``label`` and ``help`` are plain text. ``role`` ties the readout to a colour in the charts.
    """

    def __init__(
        self,
        label: str,
        value: ResultPath | float | str,
        help: str,
        role: Role | None = None,
        percent: bool = False,
        otherwise: str = "none",
    ) -> None:
        self.label, self.help, self.role, self.percent = label, help, role, percent
        found, code = (value._value, value._code) if isinstance(value, ResultPath) else (value, "")
        found = found.item() if isinstance(found, np.generic | np.ndarray) else found
        self.value: float | str = otherwise if found is None else found
        self.pinned: float | str | None = None
        self.absent, self.code = found is None, "" if found is None else code

    @property
    def text(self) -> str:
        return self._spelled(self.value)

    @property
    def change(self) -> str:
        """From the pinned picture's value, if there is one."""
        if self.pinned is None:
            return ""
        if self._spelled(self.pinned) == self.text:
            return "as pinned"
        if (
            isinstance(self.value, str)
            or isinstance(self.pinned, str)
            or math.isinf(self.value - self.pinned)
        ):
            return f"was {self._spelled(self.pinned)}"
        return ("+" if self.value > self.pinned else "−") + self._spelled(abs(self.value - self.pinned))

    def _spelled(self, value: float | str) -> str:
        if isinstance(value, str):
            return value
        return f"{number(100.0 * value, 3 if value > 0.1 else 2)}%" if self.percent else number(value)


@dataclass(frozen=True)
class Table:
    """Plain text, one row a sequence."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Display:
    """``tuned`` tells automatic sliders where to sit, and ``offered`` narrows the options of a choice.

    ``warnings`` are Markdown. ``sentence`` has emphasis but no LaTeX.
    """

    charts: Sequence[Chart]
    readouts: Sequence[Readout]
    sentence: str
    warnings: Sequence[str] = ()
    table: Table | None = None
    tuned: Mapping[str, float] = field(default_factory=dict)
    #: What else the view found by a search, by setting. A drag holds these and the tuned values still.
    chosen: Mapping[str, Any] = field(default_factory=dict)
    offered: Mapping[str, Sequence[str]] = field(default_factory=dict)
    #: How many of the readouts show. The rest fold.
    front: int = 3
    #: Whether an exercise's goal is met.
    met: bool = False
