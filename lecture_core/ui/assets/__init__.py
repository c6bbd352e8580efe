"""Style sheets, scripts and images, kept in files of their own."""

import json
from functools import cache
from hashlib import sha256
from importlib.resources import files

from lecture_core.ui.course import course_data
from lecture_core.ui.internals import expand_selectors


@cache
def asset(name: str) -> str:
    return (files(__name__) / name).read_text(encoding="utf-8")


@cache
def styles(*names: str) -> str:
    return f"<style>{''.join(expand_selectors(asset(f'css/{name}.css')) for name in names)}</style>"


@cache
def scripts() -> dict[str, str]:
    """The browser's modules, by file name. One is written here: the tours, which every page needs."""
    names = sorted(file.name for file in (files(__name__) / "js").iterdir())
    tours = f"export default {json.dumps(course_data(), ensure_ascii=False)};"
    return {name: asset(f"js/{name}") for name in names} | {"tours.js": tours}


@cache
def scripts_path() -> str:
    """It changes with their content, so browsers can keep them for good."""
    return f"lab-assets/js-{sha256(''.join(scripts().values()).encode()).hexdigest()[:10]}"
