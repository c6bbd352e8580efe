"""One view as a single file. The browser fetches its frames as it does any others, and puts them in."""

import gzip
from collections.abc import Sequence
from functools import cache

from lecture_core import outline, tours
from lecture_core.export import page as shell
from lecture_core.export.links import Opening, distinct_links, reachable_pictures
from lecture_core.export.notices import notices
from lecture_core.render import libraries
from lecture_core.render.contract import Link
from lecture_core.teaching.lesson import Lesson
from lecture_core.teaching.links import Picture


@cache
def packed_page() -> bytes:
    html = shell.page(
        outline.entry("start"),
        shell.site_data(shell.inline("text/javascript", libraries.plotly_script())),
        styles=shell.style_sheet(shell.inline_font),
        modules=shell.module_script({"core": tours.built_in("core")}),
        notices=notices(),
    )
    return gzip.compress(html.encode(), 4)


def links_to_save(lesson: Lesson, picture: Picture, controls: Sequence[str]) -> list[Link]:
    """What a saved view holds. A tour's stop may lead with its own ``controls``."""
    packs = reachable_pictures(lesson, picture.view, [Opening(picture, controls)], sweeps_text=False)
    return [link for pack in distinct_links(lesson, packs) for link in pack]
