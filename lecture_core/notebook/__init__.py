"""The course in a notebook or a script: its pictures, with your own code and your own estimator.

Only ``show`` needs the notebook extra. Each name is imported when it is first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lecture_core.notebook.checking import check
    from lecture_core.notebook.contest import compare
    from lecture_core.notebook.plotting import plot
    from lecture_core.notebook.view_charts import ViewCharts
    from lecture_core.notebook.widget import show
    from lecture_core.summaries import summarised

__all__ = ["ViewCharts", "check", "compare", "plot", "show", "summarised"]

_MODULES = {
    "ViewCharts": "notebook.view_charts",
    "check": "notebook.checking",
    "compare": "notebook.contest",
    "plot": "notebook.plotting",
    "show": "notebook.widget",
    "summarised": "summaries",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"lecture_core.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
