"""The course: which pages there are, in which order, under which headings."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import NamedTuple
from urllib.parse import parse_qsl

from lecture_core.teaching.lesson import Lesson, lesson_file, package_of

# Each name is a folder in ``lessons`` or ``labs``, and a script in ``pages``.
GROUPS = {
    "Foundations": ("start", "primer", "covariate_shift", "classification", "adaptivity", "reweighting"),
    "Estimating the ratio": (
        "separate_densities",
        "histogram",
        "kmm",
        "discriminative",
        "kullback_leibler",
        "semiparametric",
        "least_squares",
    ),
    "The kernel view": ("mmd", "characteristic_kernels", "real_data", "model_selection"),
    "Beyond the slides": ("label_shift", "prediction_intervals"),
    "Labs": ("compare", "challenge", "review", "your_data", "tour", "homework", "reference"),
}


class Guide(NamedTuple):
    """What a view is for, in a line, and about how long it takes."""

    aim: str
    minutes: int


@dataclass(frozen=True, eq=False)
class Entry:
    """A page's place in the course. It is read from ``lesson.toml``, without running the lesson."""

    name: str
    group: str
    section: str
    title: str
    question: str
    #: The pages to read first: each a name, or a name and a view, as in "primer.kernels".
    needs: tuple[str, ...]
    views: Mapping[str, Guide]
    minutes: int

    @property
    def address(self) -> str:
        return "" if self.name == "start" else self.name.replace("_", "-")

    def link(self, query: str = "") -> str:
        return (self.address or "./") + (f"?{query}" if query else "")

    @property
    def script(self) -> str:
        return f"pages/{self.name}.py"

    @property
    def window_title(self) -> str:
        return f"{self.title} · Covariate Shift Lab"

    @property
    def label(self) -> str:
        return f"{self.section} {self.title}" if self.section.startswith("§") else self.title


@cache
def entries() -> tuple[Entry, ...]:
    return tuple(_entry(name, group) for group, names in GROUPS.items() for name in names)


def groups() -> dict[str, list[Entry]]:
    return {group: [entry(name) for name in names] for group, names in GROUPS.items()}


def entry(name: str) -> Entry:
    return next(page for page in entries() if page.name == name)


def page_and_query(link: str) -> tuple[Entry, dict[str, str]] | None:
    """What a link or a full address names, if a tour can stop there. Its host and any prefix are dropped."""
    path, _, query = link.strip().partition("#")[0].partition("?")
    last = path.rstrip("/").rpartition("/")[2].lower().removesuffix(".html").replace("_", "-")
    asked = dict(parse_qsl(query))
    pages = {entry.address: entry for entry in entries() if entry.minutes}
    is_host = path.count("/") == 2 and "//" in path
    if last in pages and not is_host:
        return pages[last], asked
    if is_host or path.endswith("/") or last in ("index", ".") or asked.get("view") == "idea":
        return pages[""], asked
    return None


@cache
def lessons() -> tuple[Lesson, ...]:
    """The pages that are made of views, in order. The labs and the reference page are not."""
    modules = (import_module(package_of(page.name)) for page in entries())
    return tuple(module.LESSON for module in modules if hasattr(module, "LESSON"))


def lesson(name: str) -> Lesson | None:
    return next((found for found in lessons() if found.name == name), None)


def staged(name: str) -> Lesson | None:
    """What a page's stage shows, if it has one: its lesson, or the ``GAME`` of a lab."""
    if found := lesson(name):
        return found
    is_page = any(page.name == name for page in entries())
    return getattr(import_module(package_of(name)), "GAME", None) if is_page else None


def _entry(name: str, group: str) -> Entry:
    data = tomllib.loads(lesson_file(name, "lesson.toml"))
    views = {id: Guide(**guide) for id, guide in data.get("views", {}).items()}
    minutes = data.get("minutes", sum(guide.minutes for guide in views.values()))
    heading = data["section"], data["title"], data["question"]
    return Entry(name, group, *heading, tuple(data.get("needs", ())), views, minutes)
