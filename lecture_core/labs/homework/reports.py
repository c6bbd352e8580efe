"""The grader's files. Each page stands alone: it has no script, and needs no network."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

from lecture_core.labs.homework.gradebook import gradebook
from lecture_core.labs.homework.grading import Grades
from lecture_core.labs.homework.mistakes import commonest_mistakes, item_summaries
from lecture_core.labs.homework.students import Student, digest
from lecture_core.render.html import render
from lecture_core.teaching.problems import num


@lru_cache(maxsize=8192)
def _mathml(latex: str, is_displayed: bool) -> str:
    # The converter does not know "aligned", and numbers the lines of "align".
    latex = latex.replace("{aligned}", "{align*}")
    return convert(latex, display="block" if is_displayed else "inline")


_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")
_MARKDOWN.use(
    dollarmath_plugin, allow_labels=False, renderer=lambda latex, how: _mathml(latex, how["display_mode"])
)
# The course's links lead to terms and controls, which only the app has.
_MARKDOWN.add_render_rule("link_open", lambda *_: "")
_MARKDOWN.add_render_rule("link_close", lambda *_: "")


@lru_cache(maxsize=8192)
def standalone(markdown: str) -> Markup:
    """Only for the course's own text: the converter does not escape what is in a formula."""
    return Markup(_MARKDOWN.render(markdown))


def report_files(grades: Grades, app: str, decimal_comma: bool = False) -> Iterator[tuple[str, bytes]]:
    """Each with its path in the folder of results. Links to the course begin with ``app``."""

    def page(name: str, **values: object) -> bytes:
        shared = {"assignment": grades.assignment, "app": app, "text": standalone, "num": num}
        return render(f"labs/homework/templates/{name}.html", **shared, **values).encode()

    students = [graded.hand_in.student for graded in grades.students]
    paths = {student.key: f"feedback/{_file_name(student)}.html" for student in students}
    yield "gradebook.csv", gradebook(grades, paths, decimal_comma)
    mistakes, items = commonest_mistakes(grades), item_summaries(grades)
    yield "mistakes.html", page("mistakes", count=len(students), mistakes=mistakes, items=items)
    yield "to-check.html", page("to_check", grades=grades)
    for graded in grades.students:
        yield paths[graded.hand_in.student.key], page("feedback", graded=graded)


def _file_name(student: Student) -> str:
    """The identifier itself where every file system allows it. No two students get the same name."""
    is_device = re.match(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", student.key)
    if re.fullmatch(r"[a-z0-9][a-z0-9_.@-]*", student.key) and not is_device:
        return student.key
    letters = unicodedata.normalize("NFKD", student.key).encode("ascii", "ignore").decode()
    return f"{'-'.join(re.findall('[a-z0-9]+', letters))[:40] or 'student'}+{digest(student.key)}"
