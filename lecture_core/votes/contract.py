"""What passes between a room, its presenter and the phones. ``web/contract.d.ts`` has these types too."""

from typing import Literal, TypedDict

from lecture_core.render.contract import ChartPart


class RoomKeys(TypedDict):
    """Phones join with the `code`. Only the presenter has the `key`."""

    code: str
    key: str


class PollRequest(TypedDict):
    """A question with its options, or else the `link` of a picture that has an activity.

    `prompt` and `options` are HTML, of which the phones get the words and the formulas alone.
    """

    label: str
    prompt: str
    options: list[str]
    link: str


class Tally(TypedDict):
    """`counts` is empty until the vote is closed. `changes` counts the answers that were given or changed."""

    phones: int
    voters: int
    changes: int
    isOpen: bool
    counts: list[int]


class ClassPicture(TypedDict):
    """The class's samples or attempts together. `summary` is HTML."""

    charts: list[ChartPart]
    summary: str


class PhoneSlider(TypedDict):
    low: float
    high: float
    step: float
    value: float


class OwnPicture(TypedDict):
    """A student's own sample or attempt. `link` opens it in the course, and the rest is HTML."""

    chart: str
    sentence: str
    link: str


class PhonePoll(TypedDict):
    """`prompt` and `options` are HTML. `choice` is the option that the room holds for this phone.

    `opening` is the picture before the first attempt.
    """

    id: str
    kind: Literal["question", "samples", "attempts"]
    label: str
    prompt: str
    options: list[str]
    sliders: list[PhoneSlider]
    opening: OwnPicture | None
    isOpen: bool
    hasAnswered: bool
    choice: int | None


class PhoneView(TypedDict):
    """A phone that sends `state` back is answered when there is news."""

    state: str
    poll: PhonePoll | None
