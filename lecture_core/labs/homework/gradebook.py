"""The gradebook: a row for each student, as CSV that is safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Mapping

import pyarrow as pa

from lecture_core.labs.homework.grading import Grades
from lecture_core.tables.download import disarm
from lecture_core.teaching.problems import num


def gradebook(grades: Grades, feedback: Mapping[str, str], decimal_comma: bool = False) -> bytes:
    """``feedback`` has the path of each student's feedback, by their key."""

    def number(value: float | None) -> str:
        return "" if value is None else num(value, 2).replace(".", "," if decimal_comma else ".")

    assignment = grades.assignment
    items = [f"{n}. {item.exercise} ({number(item.points)})" for n, item in enumerate(assignment.items, 1)]
    rows = [["Identifier", "Total", "Out of", *items, "To check", "File", "Feedback", "Identifier as text"]]
    for graded in grades.students:
        student = graded.hand_in.student
        rows.append(
            [
                student.identifier,
                number(graded.total),
                number(assignment.points),
                *(number(result.points) for result in graded.results),
                " ".join(graded.notes)[:5000],
                graded.hand_in.file,
                feedback[student.key],
                # A spreadsheet opens 00123 as 123. A platform's import needs the first column as it is.
                f"ID {student.identifier}",
            ]
        )
    text = io.StringIO()
    writer = csv.writer(text, delimiter=";" if decimal_comma else ",")
    writer.writerows(disarm(pa.array(row), decimal_comma).to_pylist() for row in rows)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel does not take it for UTF-8
