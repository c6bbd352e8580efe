"""The page on which students vote. It is one small file, and does not start Streamlit."""

from functools import cache

from lecture_core.render.assets import asset
from lecture_core.render.html import render
from lecture_core.tours.material import LETTERS
from lecture_core.votes.rooms import CODE_LENGTH


@cache
def join_page() -> str:
    inlined = {"styles": asset("css/join.css"), "script": asset("join.js"), "icon": asset("icon.svg")}
    return str(render("votes/page.html", letters=LETTERS, code_length=CODE_LENGTH, **inlined))
