"""Each page's part, for whatever shows one without Streamlit: a handout, a saved view or an export."""

from lecture_core import outline
from lecture_core.labs.reference.page import reference_part
from lecture_core.labs.review.page import review_part
from lecture_core.labs.tour.page import tours_part
from lecture_core.render.contract import Part
from lecture_core.render.html import macros
from lecture_core.render.lesson import lesson_part

#: The pages that are nothing without a server, and say so.
LIVE_ONLY = ("challenge", "your_data", "homework")
_OTHERS = {"reference": reference_part, "review": review_part, "tour": tours_part}


def serverless_part(entry: outline.Entry) -> Part:
    if lesson := outline.lesson(entry.name):
        return lesson_part(lesson)
    if entry.name in _OTHERS:
        return _OTHERS[entry.name]()
    return {"html": macros("render/templates/page.html").live_only_page(entry), "data": None}
