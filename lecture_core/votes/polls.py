"""One vote: a question, or an activity on a picture. Each phone has one answer in it."""

import secrets
from abc import ABC, abstractmethod
from collections import Counter
from hashlib import sha256

from lecture_core import outline
from lecture_core.teaching.activities import Activity, activity_of
from lecture_core.teaching.links import Picture, decode
from lecture_core.tours.material import LETTERS
from lecture_core.votes.contract import PhonePoll
from lecture_core.votes.formulas import for_phone_page
from lecture_core.votes.limits import Refusal
from lecture_core.votes.own_work import Work, own_attempt, sliders

_PROMPTS = {
    "samples": "Draw a sample of your own. Everyone has the same settings, and different random data.",
    "attempts": "Set the coefficients with the sliders. Your last attempt is the one that is shown.",
}


class Poll(ABC):
    def __init__(self, id: str, label: str) -> None:
        self.id, self.label = id, label
        self.is_open = True
        self.changes = 0

    @property
    @abstractmethod
    def voters(self) -> int: ...

    @abstractmethod
    def for_phone(self, phone: str) -> PhonePoll: ...

    def counts(self) -> list[int]:
        return []

    def require_open(self) -> None:
        if not self.is_open:
            raise Refusal(409, "This vote was closed before your answer arrived.")


class Question(Poll):
    """``prompt`` and ``options`` are HTML."""

    def __init__(self, id: str, label: str, prompt: str, options: list[str]) -> None:
        super().__init__(id, label)
        self._prompt, self._options = prompt, options
        self._choices: dict[str, int] = {}

    @property
    def voters(self) -> int:
        return len(self._choices)

    def choose(self, phone: str, option: object) -> None:
        self.require_open()
        if type(option) is not int or not 0 <= option < len(self._options):
            raise Refusal(400, "This question has no such option.")
        self._choices[phone] = option
        self.changes += 1

    def counts(self) -> list[int]:
        counted = Counter(self._choices.values())
        return [counted[option] for option in range(len(self._options))]

    def for_phone(self, phone: str) -> PhonePoll:
        return {
            "id": self.id,
            "kind": "question",
            "label": self.label,
            "prompt": self._prompt,
            "options": self._options,
            "sliders": [],
            "opening": None,
            "isOpen": self.is_open,
            "hasAnswered": phone in self._choices,
            "choice": self._choices.get(phone),
        }


class ClassWork(Poll):
    def __init__(self, id: str, page: outline.Entry, picture: Picture, kind: Activity) -> None:
        super().__init__(id, f"{page.title}: {picture.view.title}")
        self.page, self.picture, self.kind = page, picture, kind
        self.works: dict[str, Work] = {}
        #: The phones whose picture is being computed. Each may wait for one.
        self.waiting: set[str] = set()
        self._opening = own_attempt(page, picture, None)[1] if kind == "attempts" else None
        self._salt = secrets.token_bytes()

    @property
    def voters(self) -> int:
        return len(self.works)

    def seed_of(self, phone: str) -> int:
        """Asking again gives the same sample, so nobody can pick a striking one."""
        return int.from_bytes(sha256(self._salt + phone.encode()).digest()[:4])

    def take(self, phone: str, work: Work) -> None:
        self.works[phone] = work
        self.changes += 1

    def for_phone(self, phone: str) -> PhonePoll:
        return {
            "id": self.id,
            "kind": self.kind,
            "label": self.label,
            "prompt": _PROMPTS[self.kind],
            "options": [],
            "sliders": sliders(self.picture, self.works.get(phone)) if self.kind == "attempts" else [],
            "opening": self._opening,
            "isOpen": self.is_open,
            "hasAnswered": phone in self.works,
            "choice": None,
        }


def new_poll(id: str, asked: object) -> Poll:
    """From a ``PollRequest``, which anyone may have written. It may compute a picture."""
    match asked:
        case {"link": str(link)} if link:
            return _class_work(id, link)
        case {"label": str(label), "prompt": str(prompt), "options": list(options)} if _are_options(options):
            return Question(
                id, label[:100], for_phone_page(prompt), [for_phone_page(option) for option in options]
            )
    raise Refusal(400, f"A vote needs a question with 2 to {len(LETTERS)} options, or the link of a picture.")


def _are_options(sent: list[object]) -> bool:
    return 2 <= len(sent) <= len(LETTERS) and all(isinstance(option, str) for option in sent)


def _class_work(id: str, link: str) -> ClassWork:
    if (found := outline.page_and_query(link)) and (lesson := outline.lesson(found[0].name)):
        asked = decode(lesson, found[1])
        view, settings = asked.view, asked.settings
        if not view.slow and (kind := activity_of(view, view.display(settings))):
            return ClassWork(id, found[0], Picture(view, settings), kind)
    raise Refusal(400, "This picture has no line fitted to one sample, and nothing to set by hand.")
