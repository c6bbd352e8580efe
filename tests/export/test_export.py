"""What an export holds, and the command's options."""

import os
import sys

import pytest

from lecture_core import outline, tours
from lecture_core.export import site
from lecture_core.export.parts import serverless_part
from lecture_core.export.single_file import links_to_save
from lecture_core.shell import command, internals
from lecture_core.teaching.links import encode
from lecture_core.tours.tour import checked

TOUR = checked({"version": 1, "stops": ["primer?view=kernels"]})


def run(monkeypatch, *arguments):
    monkeypatch.setattr(sys, "argv", ["shiftlab", *map(str, arguments)])
    command.main()


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def lead_slider_links(view, settings, controls):
    lead = next(each for each in (*controls, *view.shown) if each in settings.active_controls())
    for position in getattr(view.settings.controls()[lead], "positions", ()):
        moved = view.settings(**vars(settings) | {lead: position})
        active = view.settings(**{each: getattr(moved, each) for each in moved.active_controls()})
        yield str(encode(view, active))


def test_the_lead_slider_is_whole_at_defaults_stops_and_the_presets_of_quick_views():
    stops = [stop for name in tours.BUILT_IN for stop in tours.built_in(name).stops]
    held = {(pack.lesson.name, str(link)) for pack in site.planned_packs(stops) for link in pack.links}
    pictures = [(s.page.name, s.picture.view, s.picture.settings, s.controls) for s in stops if s.picture]
    for lesson in outline.lessons():
        pictures += [
            (lesson.name, p.view, p.settings, ()) for p in lesson.presets.values() if not p.view.slow
        ]
    for name, view, settings, controls in pictures:
        assert {(name, link) for link in lead_slider_links(view, settings, controls)} <= held


@pytest.mark.parametrize("copy", ["export", "saved view"])
def test_a_stops_own_lead_slider_is_whole_at_each_preset(copy):
    (stop,) = checked({"version": 1, "stops": [{"link": "kmm?view=weights", "controls": ["n_target"]}]}).stops
    lesson = outline.lesson("kmm")
    view = stop.picture.view
    assert view.shown[0] != stop.controls[0]
    if copy == "export":
        links = [link for pack in site.planned_packs([stop]) if pack.lesson is lesson for link in pack.links]
    else:
        links = links_to_save(lesson, stop.picture, stop.controls)
    wanted = {
        link
        for preset in lesson.presets_of(view)
        for link in lead_slider_links(view, preset.settings, stop.controls)
    }
    assert wanted
    assert wanted <= set(map(str, links))


def test_the_homework_page_says_that_it_needs_the_live_app():
    part = serverless_part(outline.entry("homework"))
    assert "This page needs the live app" in part["html"]
    assert part["data"] is None


def test_every_page_points_at_the_exported_files(tmp_path, monkeypatch):
    monkeypatch.setattr(site, "_computed", lambda packs: (file for file in ()))
    site.export(tmp_path, TOUR)
    (subfolder,) = tmp_path.glob("lab-*")
    for entry in outline.entries():
        assert subfolder.name in (tmp_path / f"{entry.address or 'index'}.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("login", ["ann:hunter2", "ann:hunter2/#", "ann:[hunter2", "hunter2"])
def test_a_server_address_with_a_password_is_refused_and_not_repeated(tmp_path, monkeypatch, capsys, login):
    with pytest.raises(SystemExit):
        run(monkeypatch, "export", tmp_path, "--server", f"http://{login}@127.0.0.1")
    said = capsys.readouterr()
    assert "leave out the user name and password" in said.err
    assert "hunter2" not in said.out + said.err
    assert not contents(tmp_path)


def test_a_folder_that_is_not_an_export_is_left_alone(tmp_path, monkeypatch):
    (tmp_path / "index.html").write_text("Mine")
    for path in (tmp_path, tmp_path / "index.html"):
        with pytest.raises(SystemExit, match="left alone"):
            run(monkeypatch, "export", path)
    assert contents(tmp_path) == {tmp_path / "index.html": b"Mine"}


def test_streamlits_options_pass_through_and_help_lists_ours(monkeypatch, capsys, tmp_path):
    passed = []
    monkeypatch.setattr(internals, "run", passed.append)
    monkeypatch.setattr(os, "environ", dict(os.environ))
    (tmp_path / "t.toml").write_text('version = 1\nstops = ["kmm", "nowhere"]')
    run(monkeypatch, "--server.port", "9", "--tour", tmp_path / "t.toml", "--theme.base=dark", "--help")
    assert passed == [[str(command.app_path()), "--server.port", "9", "--theme.base=dark", "--help"]]
    assert tours.offered()["given"].stops[0].page.name == "kmm"
    said = capsys.readouterr()
    assert all(words in said.out for words in ("--tour FILE", "export FOLDER", "--server URL"))
    assert "Stop 2" in said.err
    with pytest.raises(SystemExit, match="No such file"):
        run(monkeypatch, "--tour", tmp_path / "missing.toml")
