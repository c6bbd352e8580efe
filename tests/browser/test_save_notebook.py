"""Save offers a view as a notebook."""

import nbformat

from lecture_core import outline
from lecture_core.teaching.links import decode
from tests.support.browser import button, move_to


def test_a_view_saved_as_a_notebook_holds_its_script_and_its_link(page, address):
    move_to(page, f"{address}/?power=0.5&seed=3")
    button(page, "Save").click()
    with page.expect_download() as download:
        button(page, "Notebook").click()
    page.keyboard.press("Escape")
    assert download.value.suggested_filename == "start-idea.ipynb"
    notebook = nbformat.read(download.value.path(), 4)
    nbformat.validate(notebook)
    *script, summary, live = (cell.source for cell in notebook.cells if cell.cell_type == "code")
    view = outline.lesson("start").views[0]
    settings = view.settings(power=0.5, seed=3)
    assert "\n\n\n".join(script) + "\n" == view.script(settings, view.display(settings))
    assert "result" in summary
    entry, asked = outline.page_and_query(live.split('"')[1])
    assert decode(outline.lesson(entry.name), asked).settings == settings
