"""Read a column of dates, to split a table at one."""

from contextlib import suppress

import pandas as pd

from lecture_core.tables.spelling import quote

_FORMS = ("%Y {m} %d", "%d {m} %Y", "{m} %d %Y", "%d {m} %y", "{m} %d %y", "%Y {m}", "{m} %Y")
_TIME = r"[T ]\d{1,2}:\d{2}.*"


def read_dates(column: pd.Series) -> pd.Series:
    """The days in a column of text, with NaT for its gaps. A ValueError if they can be read in two ways.

    >>> read_dates(pd.Series(["01/02/2024", "13/02/2024"])).dt.month.tolist()
    [2, 2]
    """
    if column.dtype.kind == "M":
        return column.dt.tz_localize(None).dt.normalize()
    text = (
        column.astype("string").str.replace(_TIME, "", regex=True).str.replace(r"[-/., ]+", " ", regex=True)
    )
    spellings, readings = pd.Series(text.dropna().unique()), []
    for form in (form.format(m=month) for month in ("%m", "%b", "%B") for form in _FORMS):
        with suppress(ValueError):
            readings.append(pd.to_datetime(spellings, format=form))
    if not readings:
        raise ValueError(
            f"{quote(column.name)} does not hold dates of one form throughout. Write them as 2024-01-31."
        )
    for other in readings[1:]:
        if (differs := other != readings[0]).any():
            example = column[(text == spellings[differs].iloc[0]).fillna(False)].iloc[0]
            raise ValueError(
                f"{quote(example)} in {quote(column.name)} could have the day or the month first, and no "
                "other date settles it. Write the dates as 2024-01-31."
            )
    return text.map(pd.Series(readings[0].to_numpy(), spellings)).astype(readings[0].dtype)
