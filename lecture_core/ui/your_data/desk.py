"""All that the page holds of one visitor's data. It lives in their session state, and nowhere else.

Widgets only mirror it, because Streamlit drops a widget's value on a visit to another page.
"""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from io import BytesIO
from typing import Any

import streamlit as st

from lecture_core.datasets import SPLITS
from lecture_core.lessons.your_data.analysis import Choices
from lecture_core.lessons.your_data.pair import Rule, Upload
from lecture_core.ui.internals import release_upload

PREFIX = "your_data."
WAYS = {"two": "Two files", "one": "One file", "example": "Example"}


@dataclass
class Slot:
    """The place of one file. A file that cannot be read leaves the one before it standing."""

    upload: Upload | None = None
    #: The content and the name of a file that is still to be read.
    waiting: tuple[bytes, str] | None = None
    problem: str | None = None


@dataclass
class Desk:
    way: str = "two"
    slots: dict[str, Slot] = field(default_factory=lambda: defaultdict(Slot))
    rule: Rule | None = None
    example: str = next(iter(SPLITS))
    #: The feature whose picture is on show.
    pictured: str | None = None
    finished: dict[str, tuple[object, Any]] = field(default_factory=dict)
    _choices: dict[str, Choices] = field(default_factory=dict)

    @property
    def choices(self) -> Choices:
        """Those made for this way in, or for this example."""
        first = Choices(outcome=SPLITS[self.example].table.outcome if self.way == "example" else None)
        return self._choices.get(self._subject, first)

    def choose(self, **changes: Any) -> None:
        self._choices[self._subject] = replace(self.choices, **changes)

    def open_example(self, example: str) -> None:
        self.way, self.example = "example", example

    @property
    def holds_files(self) -> bool:
        return any(slot.upload or slot.waiting or slot.problem for slot in self.slots.values())

    @property
    def _subject(self) -> str:
        return self.example if self.way == "example" else self.way


def desk() -> Desk:
    return st.session_state.setdefault(f"{PREFIX}desk", Desk())


def uploader_key(role: str) -> str:
    return f"uploader.{role}.{st.session_state.get(f'uploads.{role}', 0)}"


def take_upload(role: str, key: str) -> None:
    """Move the file to the desk. A new key then empties the uploader for the next."""
    if isinstance(file := st.session_state.get(key), BytesIO):
        desk().slots[role].waiting = file.getvalue(), file.name
        st.session_state[f"uploads.{role}"] = st.session_state.get(f"uploads.{role}", 0) + 1
        release_upload(file)


def forget() -> None:
    # Emptied first, because Streamlit may keep old widgets' callbacks, and with them this desk.
    vars(desk()).update(vars(Desk()))
    for key in list(st.session_state):
        if str(key).startswith(PREFIX):
            del st.session_state[key]
