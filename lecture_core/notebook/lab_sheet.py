"""A lab notebook as it is written: cells, and the lessons' text, questions and goals turned into cells."""

import json
import pkgutil
import re
from collections.abc import Sequence
from string import ascii_lowercase
from textwrap import dedent
from typing import Any

from lecture_core import outline
from lecture_core.render.prose import glossary, instructions
from lecture_core.teaching.excerpts import source_of
from lecture_core.teaching.lesson import Lesson
from lecture_core.teaching.practice import Answer
from lecture_core.teaching.scripts import changes
from lecture_core.teaching.settings import Settings
from lecture_core.teaching.view import AnyView

_FOLD = re.compile(r"^::: fold ([^\n]*)\n(.*?)\n:::$", re.MULTILINE | re.DOTALL)
_LINK = re.compile(r'\[(?P<text>(?:[^][$]|\$[^$]*\$)+)\]\((?P<address><[^<>]+>|[^)\s]*)(?:\s+"[^"]*")?\)')
_YOUR_ANSWER = "**Your answer:** *(double-click this cell, and write here)*"


class Sheet:
    """One lab of one ``lesson``. With ``solutions``, every blank is filled."""

    def __init__(self, lesson: Lesson, solutions: bool) -> None:
        self.lesson, self.solutions = lesson, solutions
        self._cells: list[dict[str, Any]] = []
        self._terms: set[str] = set()
        self._questions = 0

    def text(self, *paragraphs: str) -> None:
        """The course's Markdown, as Jupyter's."""
        self._add("markdown", "\n\n".join(map(self._without_links, paragraphs)))

    def code(self, source: str, solution: str | None = None) -> None:
        chosen = solution if self.solutions and solution else source
        self._add("code", dedent(chosen).strip(), execution_count=None, outputs=[])

    def picture(self, view: AnyView, settings: Settings, comment: str = "") -> None:
        link = f"{outline.entry(self.lesson.name).link(f'view={view.id}')}{changes(settings)}"
        self.code(f"# {comment}\n" * bool(comment) + f'show("{link}")')

    def question(self, prompt: str, answer: str, options: Sequence[str] = ()) -> None:
        self._questions += 1
        listed = "\n".join(
            f"- **({letter})** {words}" for letter, words in zip(ascii_lowercase, options, strict=False)
        )
        self.text(*filter(None, [f"**Question {self._questions}.** {prompt}", listed]))
        self.text(f"**Answer.** {answer}" if self.solutions else _YOUR_ANSWER)

    def choice(self, prompt: str, answers: Sequence[Answer]) -> None:
        lettered = list(zip(ascii_lowercase, answers, strict=False))
        right = " ".join(f"({letter}). {each.feedback}" for letter, each in lettered if each.correct)
        wrong = "\n".join(
            f"- Not ({letter}): {each.feedback}" for letter, each in lettered if not each.correct
        )
        self.question(
            f"{prompt} Choose one, and say why.", f"{right}\n\n{wrong}", [each.text for each in answers]
        )

    def explanation(self, view: AnyView, withheld: str = "") -> None:
        """The view's text. Each instruction is followed by its picture. ``withheld`` names a plain form."""

        def folded(fold: re.Match[str]) -> str:  # as one block
            return _details(fold[1], fold[2]).replace("\n\n", "\n\0\n")

        def source(directive: re.Match[str]) -> str:
            function = pkgutil.resolve_name(f"lecture_core.{directive[1]}")
            if function.__name__ == withheld:
                return "*You will write this code yourself, in part 2.*"
            return f"```python\n{source_of(function)}\n```".replace("\n\n", "\n\0\n")

        markdown = re.sub(r"^\{source (.*)\}$", source, self.lesson.explanations[view.id], flags=re.MULTILINE)
        blocks = [block.strip().replace("\0", "") for block in _FOLD.sub(folded, markdown).split("\n\n")]
        passage: list[str] = []
        pictures: list[tuple[Settings, str]] = []
        is_shown = False

        def flush() -> None:
            if passage:
                self.text(*passage)
            for settings, comment in pictures:
                self.picture(view, settings, comment)
            passage.clear()
            pictures.clear()

        for block in filter(None, blocks):
            asked = re.fullmatch(r"\{ask (.*)\}", block)
            if not is_shown and (asked or re.search(r"\]\((\?|curve:)", block)):
                heading = [passage.pop()] if passage and passage[-1].startswith("#") else []
                pictures.append((view.settings(), "The lesson's picture. Its controls work here."))
                flush()
                passage += heading
                is_shown = True
            continues = block.startswith("$$") or block[0].islower()
            if asked or block.startswith("#") or (pictures and not continues):
                flush()
            if asked:
                question = next(each for each in self.lesson.questions if each.id == asked[1])
                self.choice(question.prompt, question.answers)
                self.picture(question.view, question.settings, "Answer first. Then run this cell to see.")
            elif block != "{differs}":
                passage.append(f"#{block}" if block.startswith("#") else block)
                pictures += _instructions(block, view)
        flush()

    def goal(self) -> None:
        assert self.lesson.exercises
        goal = self.lesson.exercises.goal
        self.text(goal.task, "The picture says when you have met the goal.", _details("A hint", goal.hint))
        self.picture(goal.view, goal.solution if self.solutions else goal.view.settings())
        if self.solutions:
            self.text(f"**Answer.** The picture above meets the goal. {goal.moral}")

    def terms(self) -> None:
        entries = [entry for key, entry in glossary().items() if key in self._terms]
        self.text(
            "## Terms and symbols",
            "\n".join(f"- **{entry['title']}.** {entry['meaning']}" for entry in entries),
        )

    def file(self) -> str:
        """The text of an .ipynb file."""
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        metadata = {"kernelspec": kernel, "language_info": {"name": "python"}}
        notebook = {"cells": self._cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
        return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"

    def _add(self, kind: str, source: str, **more: Any) -> None:
        cell = {"cell_type": kind, "id": f"cell-{len(self._cells) + 1}", "metadata": {}}
        self._cells.append(cell | more | {"source": source.splitlines(keepends=True)})

    def _without_links(self, markdown: str) -> str:
        """A notebook does not know where the app is, so only a link to the web stays one."""

        def words(link: re.Match[str]) -> str:
            text, address = link["text"], link["address"]
            if address.startswith("term:"):
                self._terms.add(address.removeprefix("term:"))
            if address.startswith("https://"):
                return link[0]
            return f"**{text}**" if re.match(r"\?(?!view=)", address) else text

        parts = re.split(r"(```.*?```|\$\$.*?\$\$)", markdown.strip(), flags=re.DOTALL)
        return "".join(part if place % 2 else _LINK.sub(words, part) for place, part in enumerate(parts))


def _instructions(block: str, view: AnyView) -> list[tuple[Settings, str]]:
    """The settings of each, and its words as a comment."""
    found = ((each.settings, re.sub(r"[$\\*]", "", each.text)) for each in instructions(block, view))
    return [(settings, f"{words[0].upper()}{words[1:]}.") for settings, words in found]


def _details(summary: str, markdown: str) -> str:
    return (
        f"<details>\n<summary><b>{summary}</b> (click to open)</summary>\n\n{markdown.strip()}\n\n</details>"
    )
