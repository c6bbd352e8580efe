"""The browser's files, as far as Python can check them. ``npm test`` runs their own tests."""

import re

from lecture_core import outline
from lecture_core.render import assets
from lecture_core.render.controls import drawings
from tests.support import contract


def test_the_browsers_types_are_those_of_the_contract():
    assert contract.PATH.read_text("utf-8") == contract.declarations(), "python -m tests.support.contract"


def test_plotlys_private_parts_are_not_used():
    private = re.compile(r"_fullLayout|_fullData|c2p|\._offset|\._length")
    assert [path for path, source in assets.scripts().items() if private.search(source)] == []


def test_stray_files_beside_the_modules_are_ignored(tmp_path, monkeypatch):
    (tmp_path / "core").mkdir()
    for name in (".DS_Store", "._app.js", "Thumbs.db"):
        (tmp_path / "core" / name).write_bytes(b"\xff\x00")
    monkeypatch.setattr(assets, "WEB", tmp_path)
    assert list(assets.modules({})) == ["outline.js"]


def test_the_stored_kinds_of_drawing_keep_their_names_and_parts():
    kmm = outline.lesson("kmm")
    parts = ("source_parts", "target_parts", "noise", "source_bumps", "target_bumps", "knots")
    assert drawings("kmm", kmm.view("weights")) == dict.fromkeys(parts, "scenario=own")
    assert drawings("kmm", kmm.view("hand")) == {"heights": "kmm.hand"}
