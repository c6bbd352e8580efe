"""The end of every view's script: the page's charts, drawn from what the script itself computed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields, replace
from typing import Any

from lecture_core import outline
from lecture_core.charts import Chart
from lecture_core.comparison import Comparison
from lecture_core.notebook.figures import figure_of
from lecture_core.notebook.svg import charts_svg
from lecture_core.notebook.viewing import show_figure
from lecture_core.scenarios import Sample
from lecture_core.teaching.display import Display
from lecture_core.teaching.links import decode
from lecture_core.teaching.overlays import with_overlays
from lecture_core.teaching.settings import Settings


class ViewCharts:
    """The charts of the view that ``link`` names, for a ``result`` of its experiment.

    ``inputs`` are what the experiment was given. They overrule the link's settings, so the charts follow a
    script that has been edited.
    """

    def __init__(self, link: str, result: Any, /, **inputs: Any) -> None:
        page, _ = outline.page_and_query(link) or (None, None)
        lesson = page and outline.lesson(page.name)
        if not lesson:
            raise ValueError(f"{link!r} is not a link to a lesson, such as 'kmm?view=weights'.")
        self._lesson, self._view = lesson, decode(lesson, _query(link)).view
        self._settings, self._display = self._presented(link, result, inputs)
        self._pinned: tuple[Settings, Display] | None = None
        self._earlier: dict[int, Display] = {}

    def pin(self, link: str, result: Any, /, **inputs: Any) -> None:
        """Lay another run's curves under these, in faint lines."""
        self._pinned = self._presented(link, result, inputs)

    def keep(self, link: str, result: Any, /, **inputs: Any) -> None:
        """Add the trace of a run on another sample."""
        settings, display = self._presented(link, result, inputs)
        self._earlier[getattr(settings, "seed", len(self._earlier))] = display

    @property
    def charts(self) -> Sequence[Chart]:
        return with_overlays(self._settings, self._display, self._earlier, self._pinned).charts

    def figure(self) -> Any:
        """A ``plotly.graph_objects.Figure``."""
        return figure_of(self.charts)

    def show(self) -> None:
        """Under the cell in a notebook. From a terminal it writes an HTML file, says where, and opens it."""
        show_figure(self.figure(), f"{self._lesson.name}_{self._view.id}_charts", charts_svg(self.charts))

    def __repr__(self) -> str:
        return f"ViewCharts: {'; '.join(chart.title for chart in self._display.charts)}"

    def _repr_svg_(self) -> str:
        return charts_svg(self.charts)

    def _presented(self, link: str, result: Any, inputs: Mapping[str, Any]) -> tuple[Settings, Display]:
        linked = decode(self._lesson, _query(link) | {"view": self._view.id}).settings
        try:
            settings = _as_run(linked, inputs)
            return settings, self._view.display_of(settings, result)
        except Exception as cause:
            raise ValueError(
                f"The charts of “{self._view.title}” cannot be drawn from this result. They need the parts "
                "and sizes that the original experiment returns for these inputs. "
                f"({type(cause).__name__}: {cause})"
            ) from None


def _query(link: str) -> dict[str, str]:
    found = outline.page_and_query(link)
    return found[1] if found else {}


def _as_run(settings: Settings, inputs: Mapping[str, Any]) -> Settings:
    """Settings that answer with the script's own values and objects, where it has them."""
    built, given = settings.built(), dict(inputs)
    if isinstance(baseline := given.get("baseline"), Comparison):
        given = {"scenario": baseline.scenario, "sample": baseline.sample} | given
    if isinstance(sample := given.get("sample"), Sample):
        given = {"n_source": len(sample.x_source), "n_target": len(sample.x_target)} | given

    def answering(value: Any, usual: Callable[[Any], Any]) -> Callable[[Any], Any]:
        # A chart may vary the settings for a curve of its own, and then needs the usual answer.
        return lambda self: value if self is as_run else usual(self)

    kind, names = type(settings), {field.name for field in fields(settings)} - built.keys()
    members: dict[str, Any] = {}
    for name, value in given.items():
        if name in built and hasattr(kind, maker := getattr(built[name].make, "__name__", "")):
            members[maker] = answering(value, getattr(kind, maker))
        elif isinstance(usual := getattr(kind, name, None), property):
            members[name] = property(answering(value, usual.__get__))
    edited = replace(settings, **{name: given[name] for name in names & given.keys()})
    values = {field.name: getattr(edited, field.name) for field in fields(edited)}
    as_run: Settings = type(kind.__name__, (kind,), members)(**values)
    return as_run
