"""What a lecturer adds to a stop: a card, and a question of their own. Both are Markdown with formulas."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from lecture_core.tours.fields import text

#: They name a question's options.
LETTERS = "ABCDEF"


class Material(NamedTuple):
    """The fields are keys of a stop. A question that asks for an opinion has no ``answer``."""

    card: str = ""
    prompt: str = ""
    options: tuple[str, ...] = ()
    #: The letter of the right option.
    answer: str = ""
    explanation: str = ""


def read_material(fields: Mapping[str, Any], slips: list[str]) -> Material:
    """A question that is not finished is kept, so that saving a tour loses none of it."""
    card, prompt = text(fields, "card", slips, keeps_lines=True), text(fields, "prompt", slips)
    options = _options(fields.get("options", ()), slips)
    answer, explanation = (
        _answer(text(fields, "answer", slips), options, slips),
        text(fields, "explanation", slips),
    )
    if (prompt or options or explanation) and not (prompt and len(options) > 1):
        slips.append("Your question is not asked until it has a prompt and at least two options.")
    return Material(card, prompt, options, answer, explanation)


def _options(listed: object, slips: list[str]) -> tuple[str, ...]:
    """A list, or text with one on each line."""
    parts = listed if isinstance(listed, list | tuple) else str(listed).splitlines()
    options = [found for part in parts[:100] if (found := text({"option": part}, "option", slips))]
    if len(options) > len(LETTERS):
        slips.append(f"A question may have {len(LETTERS)} options, so the rest were left out.")
    return tuple(options[: len(LETTERS)])


def _answer(written: str, options: tuple[str, ...], slips: list[str]) -> str:
    """Its letter, or else the option's own text."""
    letters = tuple(LETTERS[: len(options)])
    if written.upper() in ("", *letters):
        return written.upper()
    if written in options:
        return letters[options.index(written)]
    slips.append(f"The answer must be the letter of an option: {', '.join(letters) or 'there is none'}.")
    return ""
