"""A view: one experiment, with its settings and the way that it is shown."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeAlias, TypeVar

from lecture_core.checks import Underdetermined
from lecture_core.progress import checkpoint
from lecture_core.summaries import summarised
from lecture_core.teaching.display import Display
from lecture_core.teaching.scripts import Run, arguments, write_script
from lecture_core.teaching.settings import Settings

S = TypeVar("S", bound=Settings)
R = TypeVar("R")

TOO_FEW = (
    "**No fit can be made:** in some sample, fewer points carry weight than the model has coefficients. "
    "Bring the two distributions closer, or take more points."
)


@dataclass(frozen=True, eq=False)
class View(Generic[S, R]):
    """One experiment. Its ``id`` names it in links, and ``<id>.md`` explains it."""

    id: str
    title: str
    settings: type[S]
    #: The controls on show, the lead slider first. The others fold away.
    shown: tuple[str, ...]
    #: A plain function over the public library, with settings for parameters. The script is its source.
    experiment: Callable[..., R]
    present: Callable[[S, R], Display]
    #: A slow view is a study: a changed control abandons the run.
    slow: bool = False
    #: The settings that only pick what to show of a cached study. A long run outlasts a change to them.
    picks: tuple[str, ...] = ()

    def spelled(self, values: Mapping[str, Any]) -> S:
        """The defaults but for these, read as in a link. It is for our own files, so mistakes raise."""
        controls = self.settings.controls()
        parsed = {name: controls[name].parse(str(value)) for name, value in values.items()}
        settings = self.settings(**parsed)
        for name, value in parsed.items():
            if value != controls[name].clamp(value) or name not in settings.active_controls():
                raise ValueError(
                    f"In the view {self.id!r}, {name}={value} is out of range or does not apply."
                )
        return settings

    def run(self, settings: S) -> R:
        """The experiment's result, which displays briefly."""
        return summarised(self._result(settings))

    def _result(self, settings: S) -> R:
        return self.experiment(**arguments(self.experiment, settings))

    def display(self, settings: S) -> Display:
        checkpoint()  # a frame with a pin and kept draws makes ten displays
        try:
            result = self._result(settings)
            checkpoint()
            return self.display_of(settings, result)
        except Underdetermined:
            return Display(settings.equip([]), [], TOO_FEW)

    def display_of(self, settings: S, result: R) -> Display:
        display = self.present(settings, result)
        return replace(display, charts=settings.equip(display.charts))

    @property
    def keeps_draws(self) -> bool:
        """A study shows its spread already."""
        return "seed" in self.settings.controls() and not self.slow

    def script(self, settings: S, display: Display, further: Sequence[Run] = ()) -> str:
        return write_script(self.experiment, [Run("", settings, display.readouts), *further], self._address)

    @property
    def _address(self) -> str:
        """The link to this view, with no settings. It is empty outside the lessons."""
        lesson = re.match(r"lecture_core\.lessons\.(\w+)", self.experiment.__module__)
        if not lesson:
            return ""
        return f"{'./' if lesson[1] == 'start' else lesson[1].replace('_', '-')}?view={self.id}"


AnyView: TypeAlias = View[Any, Any]
