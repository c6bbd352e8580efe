"""What a view puts on the page: charts, readouts, and one sentence that says what happened."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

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


@dataclass(frozen=True)
class Readout:
    """A number, which the view's script must print too, or words where there is no number.

    ``label`` and ``help`` are plain text. ``role`` ties the readout to a colour in the charts.
    """

    label: str
    value: float | str
    help: str
    role: Role | None = None
    percent: bool = False

    @property
    def text(self) -> str:
        if isinstance(self.value, str):
            return self.value
        return (
            f"{number(100.0 * self.value, 3 if self.value > 0.1 else 2)}%"
            if self.percent
            else number(self.value)
        )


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
    offered: Mapping[str, Sequence[str]] = field(default_factory=dict)
