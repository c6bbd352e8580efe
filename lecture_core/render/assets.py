"""Style sheets, scripts and images, kept in files of their own."""

import json
import re
from collections.abc import Mapping
from functools import cache
from hashlib import sha256
from pathlib import Path

from lecture_core import tours
from lecture_core.charts.palette import dark_swaps
from lecture_core.render import libraries
from lecture_core.render.contract import Environment
from lecture_core.render.course import outline_data
from lecture_core.tours.tour import Tour

WEB = Path(__file__).parents[1] / "web"
#: The style sheets of every page.
SHEETS = (
    "page",
    "charts",
    "stage",
    "reading",
    "course",
    "controls",
    "icons",
    "projector",
    "asking",
    "handout",
    "homework",
)
#: The longest link, in bytes, that gets a QR code. A camera cannot read a denser one from a screen.
MAX_QR_BYTES = 1500


@cache
def asset(name: str) -> str:
    return (WEB / name).read_text(encoding="utf-8")


def styles(names: tuple[str, ...], selectors: Mapping[str, str]) -> str:
    """The sheets write ``:--name`` for a part of the surrounding page, which ``selectors`` then names."""
    css = "".join(asset(f"css/{name}.css") for name in names)
    return re.sub(r":--([a-z-]+)", lambda name: selectors[name[1]], css)


def modules(offered: Mapping[str, Tour]) -> dict[str, str]:
    """The browser's modules, by their paths. One is written here: the outline, which every page needs."""
    paths = sorted(path.relative_to(WEB).as_posix() for path in WEB.glob("*/[!.]*.js"))
    outline = f"export default {json.dumps(outline_data(offered))};\n"
    return {path: asset(path) for path in paths} | {"outline.js": outline}


@cache
def scripts() -> dict[str, str]:
    """The live app's modules."""
    return modules(tours.offered())


@cache
def scripts_path() -> str:
    """It changes with their content, so browsers can keep them for good."""
    return f"lab-assets/js-{sha256(''.join(scripts().values()).encode()).hexdigest()[:10]}"


def environment(selectors: Mapping[str, str]) -> Environment:
    return {
        "scripts": scripts_path(),
        "plotly": libraries.PLOTLY_PATH,
        "katex": libraries.katex_path(),
        "katexPrefix": libraries.KATEX_PREFIX,
        "darkSwaps": dark_swaps(),
        "selectors": dict(selectors),
        "longestQr": MAX_QR_BYTES,
    }
