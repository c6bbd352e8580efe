"""A student's identifier, and what is derived from it."""

import json
import unicodedata
from dataclasses import dataclass
from hashlib import sha256

from lecture_core.labs.homework.refusal import Refused, one_line

LONGEST_IDENTIFIER = 100


def digest(*parts: object) -> str:
    """Hand-ins hold these, so the recipe must never change."""
    return sha256(json.dumps(parts).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Student:
    #: As it was typed, less any stray spaces.
    identifier: str
    #: The same for every way of typing it.
    key: str

    @classmethod
    def named(cls, typed: str) -> "Student":
        if len(typed.strip()) > LONGEST_IDENTIFIER:
            raise Refused(f"An identifier has at most {LONGEST_IDENTIFIER} characters.")
        # Invisible characters come with a paste, and would give other numbers under the same name.
        visible = "".join(letter for letter in typed if unicodedata.category(letter) != "Cf")
        identifier = one_line(unicodedata.normalize("NFKC", visible))
        if not any(letter.isalnum() for letter in identifier):
            raise Refused("An identifier needs at least one letter or digit.")
        if len(identifier) > LONGEST_IDENTIFIER:
            raise Refused(f"An identifier has at most {LONGEST_IDENTIFIER} characters.")
        return cls(identifier, unicodedata.normalize("NFKC", identifier.casefold()))

    def check(self, assignment: str) -> str:
        """It shows that a file's identifier was edited. It is no signature: anyone can compute it."""
        return digest("check", assignment, self.key)
