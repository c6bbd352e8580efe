"""Style sheets, scripts and images, kept in files of their own."""

from functools import cache
from hashlib import sha256
from importlib.resources import files

from lecture_core.ui.internals import expand_selectors


@cache
def asset(name: str) -> str:
    return (files(__name__) / name).read_text(encoding="utf-8")


@cache
def styles(*names: str) -> str:
    return f"<style>{''.join(expand_selectors(asset(f'css/{name}.css')) for name in names)}</style>"


@cache
def scripts() -> dict[str, str]:
    """The browser's modules, by file name."""
    return {name: asset(f"js/{name}") for name in sorted(f.name for f in (files(__name__) / "js").iterdir())}


@cache
def scripts_path() -> str:
    """It changes with their content, so browsers can keep them for good."""
    return f"lab-assets/js-{sha256(''.join(scripts().values()).encode()).hexdigest()[:10]}"
