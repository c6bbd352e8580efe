"""The two ways through the course, on the start page. The browser marks the questions answered so far."""

import tomllib
from functools import cache
from html import escape
from typing import Any

from lecture_core import outline
from lecture_core.teaching.lesson import lesson_file
from lecture_core.ui.component import mount


def short_path() -> list[dict[str, Any]]:
    return tomllib.loads(lesson_file("start", "short_path.toml"))["stops"]


def show_paths() -> None:
    mount("course", _paths_html())


@cache
def _paths_html() -> str:
    short = []
    for number, stop in enumerate(short_path(), 1):
        entry = outline.entry(stop["page"])
        title, task = (
            f"{number}. {stop.get('title', entry.title)}",
            f"{stop['task']} {stop['minutes']}\xa0min.",
        )
        short.append(_item(entry, title, task, f"?view={stop['view']}" if "view" in stop else ""))
    full = [
        f"<h3>{escape(group)}</h3>"
        + "".join(_item(entry, entry.label, entry.question) for entry in pages if entry.address)
        for group, pages in outline.groups().items()
    ]
    return (
        f'<div class="lab-course"><h2 id="short-path">The short path: about an hour</h2>{_cards(short)}'
        f'<h2 id="course">The full course</h2>{_cards(full)}</div>'
    )


def _cards(cards: list[str]) -> str:
    return f'<div class="lab-cards">{"".join(f"<div>{card}</div>" for card in cards)}</div>'


def _item(entry: outline.Entry, title: str, text: str, link: str = "") -> str:
    lesson = outline.lesson(entry.name)
    asked = " ".join(f"{entry.name}.{question.id}" for question in lesson.questions) if lesson else ""
    return (
        f'<a href="{entry.address}{link}">{escape(title)}</a>'
        f'<p>{escape(text)} <strong data-questions="{asked}"></strong></p>'
    )
