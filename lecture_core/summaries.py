"""Brief displays, as text and as a notebook's table, of things that hold long arrays."""

from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from html import escape
from itertools import islice
from numbers import Integral, Real
from typing import Any

import numpy as np

#: The limits of a display: its rows, the items named in one row, and the characters of a row.
_ROWS, _ITEMS, _LINE = 14, 4, 110


class Summarised:
    """It displays as the title and the rows of ``_summary``. By default these are its fields."""

    __slots__ = ()

    def _summary(self) -> tuple[str, Mapping[str, str]]:
        parts = _parts(self) or {}
        rows = {str(name): brief(part) for name, part in islice(parts.items(), _ROWS)}
        return type(self).__name__, rows | ({"…": f"{len(parts) - _ROWS} more"} if len(parts) > _ROWS else {})

    def _headline(self) -> str:
        """What stands for it inside another display."""
        return self._summary()[0]

    def __repr__(self) -> str:
        title, rows = self._summary()
        width = max(map(len, rows), default=0)
        return "\n".join([title, *(f"  {name:<{width}}  {words}" for name, words in rows.items())])

    def _repr_html_(self) -> str:
        return summary_html(*self._summary())


def shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[: longest - 1]}…"


def as_label(text: str, longest: int | None = None) -> str:
    """Someone's own words for a chart, with entities for what Plotly would take for markup or a formula."""
    short = text if longest is None else shortened(text, longest)
    return "".join(f"&#{ord(letter)};" if letter in "&<>%$" else letter for letter in short)


def html_text(words: str) -> str:
    """A notebook would set what lies between two bare dollar signs as a formula."""
    return escape(words).replace("$", "<span>$</span>")


def summary_html(title: str, rows: Mapping[str, str]) -> str:
    left = 'style="text-align:left"'
    cells = (
        f"<tr><th {left}>{html_text(name)}</th><td {left}>{html_text(v)}</td></tr>"
        for name, v in rows.items()
    )
    return f"<div><p><strong>{html_text(title)}</strong></p><table>{''.join(cells)}</table></div>"


def brief(value: Any, depth: int = 1) -> str:
    """One line on any value. Containers are opened ``depth`` times."""
    text = " ".join(_brief(value, depth).split())
    return shortened(text, _LINE)


def _brief(value: Any, depth: int) -> str:
    if isinstance(value, np.generic) or (isinstance(value, np.ndarray) and not value.ndim):
        value = value.item()
    if isinstance(value, Real) and not isinstance(value, Integral):
        return f"{value:.4g}"
    if isinstance(value, np.ndarray):
        return _array(value)
    if hasattr(value, "iloc"):
        return f"{type(value).__name__} of shape {value.shape}"
    if isinstance(value, Summarised) and not isinstance(value, tuple | dict):
        return value._headline()
    if (parts := _parts(value)) is not None:
        name = "" if isinstance(value, Mapping) else type(value).__name__
        if not depth:
            return f"{name}(…)" if name else f"dict of {len(parts)}"
        named = (
            (f"{key}=" if name else f"{key!r}: ") + brief(part, depth - 1) for key, part in parts.items()
        )
        return f"{name}({_some(named, len(parts))})" if name else f"{{{_some(named, len(parts))}}}"
    if isinstance(value, list | tuple):
        if value and not depth:
            return f"{type(value).__name__} of {len(value):,}"
        return f"[{_some((brief(item, depth - 1) for item in value), len(value))}]"
    return f"function {value.__name__}" if callable(value) and hasattr(value, "__name__") else repr(value)


def _some(items: Iterator[str], count: int) -> str:
    return ", ".join(islice(items, _ITEMS)) + (f", … {count:,} in all" if count > _ITEMS else "")


def _array(values: Any) -> str:
    if values.ndim == 1 and len(values) <= _ITEMS:
        return f"array([{', '.join(brief(value, 0) for value in values)}])"
    shape = f"array {values.shape}"
    if values.dtype.kind not in "iuf" or not (known := values[~np.isnan(values)]).size:
        return shape
    return f"{shape} from {known.min():.3g} to {known.max():.3g}"


def _parts(value: Any) -> Mapping[Any, Any] | None:
    if isinstance(value, Mapping):
        return value
    if isinstance(value, tuple) and hasattr(value, "_asdict"):
        return value._asdict()
    if is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    return None


def summarised(result: Any) -> Any:
    """The same result, but its dictionaries and named tuples display briefly. Their arrays are shared."""
    if type(result) is dict:
        return _Results({key: summarised(part) for key, part in result.items()})
    if isinstance(result, tuple) and hasattr(result, "_asdict") and not isinstance(result, Summarised):
        return _with_summary(type(result))._make(map(summarised, result))
    return result


class _Results(Summarised, dict[Any, Any]):
    def _summary(self) -> tuple[str, Mapping[str, str]]:
        return f"dict of {len(self)}", super()._summary()[1]


@cache
def _with_summary(kind: type) -> Any:
    def as_plain(self: tuple[Any, ...]) -> tuple[type, tuple[Any, ...]]:
        return kind, tuple(self)  # pickle cannot find this subclass by name

    return type(kind.__name__, (Summarised, kind), {"__slots__": (), "__reduce__": as_plain})
