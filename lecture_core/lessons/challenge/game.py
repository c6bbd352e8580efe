"""The game poses as a lesson of one view, so that links, frames and controls work as they do elsewhere."""

from lecture_core.lessons.challenge.before import evidence_display
from lecture_core.lessons.challenge.choices import Play
from lecture_core.lessons.challenge.rounds import deal
from lecture_core.teaching.lesson import Lesson, View

# It has no script, since a script that dealt the round would give it away.
VIEW = View(
    "round",
    "A round",
    Play,
    ("estimator", "power", "cap", "column", "look"),
    run=lambda play: deal(play.seed).evidence,
    present=lambda play, evidence: evidence_display(evidence, play),
    script=lambda play: "",
)
GAME = Lesson("challenge", (VIEW,), explanations={}, presets={}, questions=(), references=())
