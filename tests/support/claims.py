"""What a claim beside an instruction or a question is checked against.

``tests/lessons/claims/<lesson>.py`` has ``CLAIMS``: for each view, a function of ``Seen`` under the text of
each instruction, and under "?" and the name of each question. Its ``work()`` computes the exercise's answer.
"""

from dataclasses import replace
from functools import cached_property, lru_cache

from tests.support.lessons import readouts


class Seen:
    """One picture. ``seen["label"]`` is a readout's value."""

    def __init__(self, view, settings):
        self.view, self.settings = view, settings

    @cached_property
    def result(self):
        return self.view.run(self.settings)

    @cached_property
    def display(self):
        return self.view.present(self.settings, self.result)

    def __getitem__(self, label):
        return readouts(self.display)[label]

    def but(self, **changes):
        return seen(self.view, replace(self.settings, **changes))

    @property
    def opening(self):
        """The view at its defaults, on the same seed."""
        seed = {"seed": self.settings.seed} if hasattr(self.settings, "seed") else {}
        return seen(self.view, self.view.settings(**seed))


seen = lru_cache(maxsize=64)(Seen)


def this_sample(claim):
    """For a claim about the sample that the link loads, which the text must then present as such."""
    claim.this_sample = True
    return claim
