"""A view as a saved notebook holds it. It needs no kernel and no JavaScript."""

from lecture_core import outline
from lecture_core.export.page import inline
from lecture_core.notebook.addresses import Address
from lecture_core.notebook.pictures import display_of
from lecture_core.notebook.svg import charts_svg
from lecture_core.render.html import render
from lecture_core.teaching.markup import plain


def title_of(address: Address) -> str:
    return f"{outline.entry(address.lesson.name).title} · {address.picture.view.title}"


def saved_picture(address: Address, name: str) -> dict[str, str]:
    """A MIME bundle. ``name`` is the class by which a live view hides it.

    The image is inside HTML, because JupyterLab shows no SVG output of a notebook that it does not trust.
    """
    display = display_of(address.picture)
    svg = charts_svg(display.charts).encode() if display.charts else b""
    html = render(
        "notebook/saved_picture.html",
        name=name,
        title=title_of(address),
        image=svg and inline("image/svg+xml", svg),
        alt=" ".join(chart.alt for chart in display.charts),
        display=display,
        warnings=[plain(warning) for warning in display.warnings],
        link=address.link,
    )
    lines = [address.link, *(f"{readout.label}: {readout.text}" for readout in display.readouts)]
    return {"text/html": str(html), "text/plain": "\n".join(lines)}
