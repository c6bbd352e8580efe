"""What a live view needs in the browser. It goes as messages, so no saved notebook holds a copy."""

import gzip
from functools import cache
from hashlib import sha256

from lecture_core import outline, tours
from lecture_core.export import page
from lecture_core.notebook.addresses import Address
from lecture_core.render import libraries
from lecture_core.render.contract import Part
from lecture_core.render.html import render
from lecture_core.render.lesson import stage_data

# The app has one column below 900 pixels. A cell is often narrower, but has no text beside the charts.
_ONE_COLUMN = "(max-width: 900px)", "(max-width: 600px)"


@cache
def packed_files() -> list[bytes]:
    """The style sheet, the modules and plotly.js, each packed with gzip."""
    styles = page.style_sheet(page.inline_font, "notebook").replace(*_ONE_COLUMN)
    modules = page.module_script({"core": tours.built_in("core")})
    files = styles.encode(), modules.encode(), libraries.plotly_script()
    return [gzip.compress(content, 1, mtime=0) for content in files]


@cache
def files_version() -> str:
    """Views with the same version share their files, even if they belong to different kernels."""
    return sha256(b"".join(packed_files())).hexdigest()[:16]


def stage_part(address: Address) -> Part:
    """A view's stage, with no text and no way to other views."""
    lesson, view = address.lesson, address.picture.view
    is_game = outline.lesson(lesson.name) is None
    html = render("notebook/stage.html", entry=outline.entry(lesson.name), view=view, is_game=is_game)
    return {"html": html, "data": stage_data(lesson, {view: ""}, is_game=is_game)}
