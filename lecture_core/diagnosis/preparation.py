"""From two DataFrames and the caller's choices to ``Data``."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from lecture_core.checks import Array
from lecture_core.diagnosis import dependence
from lecture_core.diagnosis.data import Data
from lecture_core.diagnosis.features import SIDES, Feature, Rows
from lecture_core.diagnosis.outcome import Outcome, read_outcome
from lecture_core.progress import track
from lecture_core.ratio.survey import row_weights
from lecture_core.tables import Column, match_columns
from lecture_core.tables.columns import sort_column
from lecture_core.tables.grid import Mask
from lecture_core.tables.spelling import listed, quote
from lecture_core.weights import normalise

#: With fewer independent or effective rows, a mean and its standard error are both unreliable.
FEWEST_INDEPENDENT = 30
_ROLES = ("source", "target")
#: A column of numbers with a stray word can be an outcome, which then lacks that row.
OUTCOME_KINDS = ("numeric", "categorical", "mixed")


@dataclass(frozen=True, eq=False)
class Prepared:
    data: Data
    #: Which of the caller's source rows are in ``data``: all but those with a survey weight of 0.
    counted: Mask
    #: Every column without a role of its own, judged as a feature.
    columns: dict[str, Column]
    #: Or why it cannot be used. None if none was named.
    outcome: Outcome | str | None
    groups: str | None
    #: A column that looks like a person's number, if the caller named none. It may be ``groups``.
    likely_group: str | None
    #: By side, how many rows are copies of an earlier one.
    copies: tuple[int, ...]
    identical: bool
    target_has_groups: bool
    #: The columns that have values in one table only, and the table in which they are empty.
    emptied: dict[str, str]

    @property
    def has_too_few(self) -> bool:
        return round(min(map(self.data.worth, SIDES))) < FEWEST_INDEPENDENT


def prepare(
    source: pd.DataFrame,
    target: pd.DataFrame,
    outcome: str | None,
    groups: str | None,
    features: Sequence[str] | None,
    survey: tuple[Any, Any],
) -> Prepared:
    source = _with_text_names(source)
    tables = [source, match_columns(source, _with_text_names(target))]
    for role, name in (("outcome", outcome), ("groups", groups)):
        if name is not None and name not in source.columns:
            raise ValueError(
                f"{role} must name a column of the source ({listed(source)}), not {quote(name)}."
            )
    masses = [_survey_weights(survey[side], tables[side], _ROLES[side]) for side in SIDES]
    counted = [side > 0 for side in masses]
    tables = [table if rows.all() else table[rows] for table, rows in zip(tables, counted, strict=True)]
    by_role = dict(zip(_ROLES, tables, strict=True))

    taken = {outcome, groups, *(name for name in survey if isinstance(name, str))}
    names = [name for name in dict.fromkeys([*tables[0], *tables[1]]) if name not in taken]
    columns = {name: sort_column(name, by_role) for name in track(names, "Looking at the columns")}
    chosen = tuple(
        (Feature.numeric if columns[name].kind == "numeric" else Feature.categorical)(
            name, *(t[name] for t in tables)
        )
        for name in track(_feature_names(features, columns, taken), "Encoding the features")
    )
    read = None if outcome is None else _outcome(tables, outcome)

    likely = None if groups else dependence.likely_group(tables[0], tables[1], columns)
    # An identifier that recurs is no feature anyway. With few values it is more likely a shop than a person.
    is_sure = likely and columns[likely].kind == "identifier"
    if is_sure and min(table[likely].nunique() for table in tables) >= FEWEST_INDEPENDENT:
        groups = likely
    sizes, equal_rows = [len(table) for table in tables], _copies(chosen, read)
    partitions = [
        np.concatenate([np.full(n, -1) if c is None else c for n, c in zip(sizes, equal_rows, strict=True)])
    ]
    if groups is not None:
        cells = (table.get(groups, pd.Series(None, table.index, dtype=object)) for table in tables)
        partitions.append(np.concatenate(Feature.categorical(groups, *cells).values).astype(np.intp))
    kept = normalise(masses[0][counted[0]]), normalise(masses[1][counted[1]])
    data = Data(chosen, kept, dependence.units(sizes, *partitions))
    copies = tuple(0 if codes is None else len(codes) - len(np.unique(codes)) for codes in equal_rows)
    identical, emptied = dependence.are_identical(chosen), _emptied(columns, by_role)
    return Prepared(
        data, counted[0], columns, read, groups, likely, copies, identical, groups in tables[1], emptied
    )


def _emptied(columns: dict[str, Column], tables: dict[str, pd.DataFrame]) -> dict[str, str]:
    empty = {
        name: [role for role, table in tables.items() if name in table and table[name].isna().all()]
        for name, column in columns.items()
        if column.kind == "empty"
    }
    return {name: roles[0] for name, roles in empty.items() if len(roles) == 1}


def _with_text_names(table: Any) -> Any:
    return table.rename(columns=str) if isinstance(table, pd.DataFrame) else table


def _survey_weights(given: Any, table: pd.DataFrame, role: str) -> Array:
    if isinstance(given, str):
        if given not in table.columns:
            raise ValueError(
                f"{role}_weights must name a column of the {role} ({listed(table)}), not {quote(given)}."
            )
        given = table[given]
    return row_weights(given, f"{role}_weights", table, len(table))


def _feature_names(
    asked: Sequence[str] | None, columns: dict[str, Column], taken: set[str | None]
) -> list[str]:
    if isinstance(asked, str):
        raise ValueError(f"features must be a list of names, such as [{asked!r}].")
    names = (
        [name for name, column in columns.items() if column.usable] if asked is None else [*map(str, asked)]
    )
    for name in names:
        if name in taken:
            raise ValueError(f"features cannot include {quote(name)}, which has another role.")
        if not (column := columns.get(name, Column("unmatched", "Neither table has it."))).usable:
            raise ValueError(f"features cannot include {quote(name)}. {column.reason}")
    if not names:
        raise ValueError(
            "There must be at least one feature: a numeric or categorical column that both tables have."
        )
    return list(dict.fromkeys(names))


def _outcome(tables: list[pd.DataFrame], name: str) -> Outcome | str:
    column = sort_column(name, {"source": tables[0]})
    if column.kind not in OUTCOME_KINDS:
        return f"{quote(name)} cannot be an outcome. {column.reason}"
    target = tables[1].get(name, pd.Series(np.nan, tables[1].index))
    try:
        return read_outcome(tables[0][name], target, categorical=column.kind == "categorical")
    except ValueError as refusal:
        return str(refusal)


def _copies(features: tuple[Feature, ...], outcome: Outcome | str | None) -> list[Rows | None]:
    """Where the features are too coarse to show copies, the outcome may."""
    found = dependence.copies(features)
    if not isinstance(outcome, Outcome) or np.isnan(outcome.target).all():
        return found
    finer = dependence.copies([*features, Feature("", (outcome.source, outcome.target))])
    # The two searches number their rows apart.
    apart = len(outcome.source) + len(outcome.target)
    return [a if a is not None or b is None else b + apart for a, b in zip(found, finer, strict=True)]
