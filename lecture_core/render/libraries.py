"""The browser's third-party files: plotly.js, KaTeX and the fonts.

They are read from the installed Plotly and Streamlit packages, which are not imported for it.
"""

import re
from functools import cache
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

#: The version in the name lets browsers keep the file for good.
PLOTLY_PATH = f"lab-assets/plotly-{metadata.version('plotly')}.min.js"
#: Streamlit's KaTeX is newer than its style sheet for it, which knows most classes without this prefix.
KATEX_PREFIX = "katex-(?!display|error|html|mathml)"


def _folder_of(package: str) -> Path:
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise RuntimeError(f"{package} is not installed. Install the versions in requirements.txt.")
    return Path(spec.origin).parent


def _static() -> Path:
    return _folder_of("streamlit") / "static" / "static"


def plotly_script() -> bytes:
    return (_folder_of("plotly") / "package_data" / "plotly.min.js").read_bytes()


@cache
def _katex() -> Path:
    (script,) = (_static() / "js").glob("katex.*")
    return script


@cache
def streamlit_code() -> dict[str, Path]:
    """Streamlit's scripts and style sheets, by their addresses."""
    paths = (path for kind in ("js", "css") for path in (_static() / kind).glob(f"*.{kind}"))
    return {path.relative_to(_static().parent).as_posix(): path for path in paths}


def text_fonts() -> list[str]:
    """The files' names. A page asks for them at once, so that its text does not move when they come."""
    starts = ("SourceSansVF-Upright", "SourceSerifVariable-Roman")
    return [path.name for start in starts for path in (_static() / "media").glob(f"{start}*.woff2")]


def katex_path() -> str:
    """Where Streamlit serves KaTeX. Its style sheet and fonts are already on every live page."""
    return f"static/js/{_katex().name}"


def katex_script() -> bytes:
    return _katex().read_bytes()


def with_fewer_fonts(css: str) -> str:
    """One of Streamlit's style sheets, changed so that a first visit loads 720 kB less.

    The browser slants the upright serif in place of the italic one. Streamlit loads the icons in advance
    by asking for the font of a space, so without that character they come only when one is shown.
    """
    css = re.sub(r"@font-face\{[^}]*SourceSerifVariable-Italic[^}]*\}", "", css)
    return css.replace(
        "@font-face{font-family:Material", "@font-face{unicode-range:U+21-10FFFF;font-family:Material"
    )


def type_styles() -> str:
    """The rules for the text fonts and for KaTeX. A font goes by the name that ``font`` takes."""
    (sheet,) = (_static() / "css").glob("index.*")
    css = re.sub(
        r"@font-face\{[^}]*font-family:Material[^}]*\}", "", with_fewer_fonts(sheet.read_text("utf-8"))
    )
    return re.sub(r",url\([^)]*\.(woff|ttf)\)\s*format\([^)]*\)", "", css).replace("../media/", "")


def font(name: str) -> bytes:
    return (_static() / "media" / name).read_bytes()
