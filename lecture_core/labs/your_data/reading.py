"""What was read, what was left out and what the limits are, in plain text."""

from collections.abc import Iterable

import pandas as pd

from lecture_core.datasets import SPLITS
from lecture_core.diagnosis.outcome import MOST_CLASSES
from lecture_core.labs.your_data.pair import Pair
from lecture_core.labs.your_data.upload import Upload
from lecture_core.summaries import shortened
from lecture_core.tables import MAX_BYTES, MAX_COLUMNS, MAX_ROWS
from lecture_core.tables.decisions import Doubt
from lecture_core.tables.spelling import counted, quote
from lecture_core.tables.workbook_size import MAX_CELLS, MAX_UNPACKED
from lecture_core.teaching.display import Table

LIMITS = (
    f"CSV, TSV or xlsx, up to {MAX_BYTES // 2**20} MB, {MAX_ROWS:,} rows and {MAX_COLUMNS} columns a file."
)
FURTHER_LIMITS = (
    f"A workbook may unpack to {MAX_UNPACKED // 2**20} MB, span {MAX_CELLS:,} cells a sheet and hold "
    f"{2 * MAX_BYTES // 2**20} MB of text; one sheet is read. A line of a text file may have about a million "
    f"characters. An outcome may have {MOST_CLASSES} classes."
)


def size_of(upload: Upload) -> str:
    rows, columns = upload.table.shape
    return f"{quote(upload.file.name)}: {counted(rows, 'row')}, {counted(columns, 'column')}."


def preview(table: pd.DataFrame) -> Table:
    def text(cell: object) -> str:
        shown = "" if pd.isna(cell) else f"{cell:.10g}" if isinstance(cell, float) else str(cell)
        return shortened(shown, 60)

    return Table(list(map(text, table)), [list(map(text, row)) for row in table.head().to_numpy(object)])


def how_read(upload: Upload) -> str:
    return " ".join([size_of(upload), *(n for n in upload.table.attrs["notes"] if not isinstance(n, Doubt))])


def doubts(uploads: Iterable[Upload]) -> list[str]:
    """The reader's notes that could change what the answers mean."""
    return [
        f"{quote(upload.file.name)}: {note}"
        for upload in uploads
        for note in upload.table.attrs["notes"]
        if isinstance(note, Doubt)
    ]


def unassigned(pair: Pair) -> list[str]:
    if not (pair.rule and pair.unassigned):
        return []
    return [
        f"Unassigned: {counted(pair.unassigned, 'row')} with no value in {quote(pair.rule.column)}. "
        "Such rows are neither source nor target, and are not in the download."
    ]


def credit(pair: Pair) -> list[str]:
    if pair.example is None:
        return []
    table = SPLITS[pair.example].table
    return [f"{table.title}: {table.credit} Licence: {table.licence}"]
