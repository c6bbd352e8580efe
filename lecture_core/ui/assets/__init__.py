"""Style sheets, scripts and images, kept in files of their own."""

from functools import cache
from hashlib import sha256
from importlib.resources import files

from lecture_core import tours
from lecture_core.ui.course import course_script
from lecture_core.ui.internals import expand_selectors

#: The style sheets of every page.
SHEETS = ("page", "charts", "stage", "reading", "course", "controls", "icons", "projector", "handout")


@cache
def asset(name: str) -> str:
    return (files(__name__) / name).read_text(encoding="utf-8")


@cache
def styles(*names: str) -> str:
    return f"<style>{''.join(expand_selectors(asset(f'css/{name}.css')) for name in names)}</style>"


@cache
def scripts() -> dict[str, str]:
    """The browser's modules, by file name. One is written here: the outline, which every page needs."""
    names = sorted(file.name for file in (files(__name__) / "js").iterdir())
    return {name: asset(f"js/{name}") for name in names} | {"outline.js": course_script(tours.offered())}


def plotly_script() -> bytes:
    return (files("plotly") / "package_data" / "plotly.min.js").read_bytes()


@cache
def scripts_path() -> str:
    """It changes with their content, so browsers can keep them for good."""
    return f"lab-assets/js-{sha256(''.join(scripts().values()).encode()).hexdigest()[:10]}"
