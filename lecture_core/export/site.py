"""The course, or one tour, as a folder of static files."""

import gzip
import os
import signal
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from contextlib import closing
from functools import partial
from itertools import chain
from multiprocessing import get_context, parent_process
from pathlib import Path
from threading import Thread
from typing import NamedTuple

import click
from threadpoolctl import threadpool_limits

from lecture_core import outline, tours
from lecture_core.export import page as shell
from lecture_core.export.folder import write_site
from lecture_core.export.links import Opening, distinct_links, packed_frames, reachable_pictures
from lecture_core.export.parts import LIVE_ONLY, serverless_part
from lecture_core.labs.review.page import situations
from lecture_core.render import libraries
from lecture_core.render.contract import ExportedPage, Link
from lecture_core.render.frames import to_json
from lecture_core.teaching.lesson import Lesson
from lecture_core.teaching.links import Picture
from lecture_core.tours.tour import Stop, Tour


class Pack(NamedTuple):
    lesson: Lesson
    file: str
    links: list[Link]


def export(folder: Path, tour: Tour | None = None, server: str = "") -> None:
    offered = {"given": tour} if tour else {name: tours.built_in(name) for name in tours.BUILT_IN}
    packs = planned_packs([stop for each in offered.values() for stop in each.stops])
    pages = partial(_pages, views=exported_views(offered.values()), server=server)
    with closing(_computed(packs)) as computed:
        write_site(folder, chain(_fixed_files(offered, packs), computed), pages)


def exported_views(offered: Iterable[Tour]) -> set[str]:
    """As "lesson.view": the tours' own, the start page's, and the pages of text."""
    stops = [*(stop for tour in offered for stop in tour.stops), tours.built_in("everything").stops[0]]
    named = {f"{stop.page.name}.{stop.view}" for stop in stops} | {"reference.", "tour.card"}
    return named - {f"{name}." for name in LIVE_ONLY}


def planned_packs(stops: Sequence[Stop]) -> list[Pack]:
    return [
        Pack(lesson, f"{lesson.name}-{place}.bin", links)
        for lesson in outline.lessons()
        for place, links in enumerate(distinct_links(lesson, _pictures(lesson, stops)))
    ]


def _pictures(lesson: Lesson, stops: Sequence[Stop]) -> Iterator[list[Picture]]:
    own = [stop for stop in stops if stop.page.name == lesson.name]
    for view in lesson.all_views:
        on_view = [stop for stop in own if stop.view == view.id]
        if on_view or (lesson.name, view) == ("start", lesson.views[0]):
            openings = [Opening(stop.picture, stop.controls) for stop in on_view if stop.picture]
            yield from reachable_pictures(lesson, view, openings, sweeps_text=True)
    questions = [question for question in lesson.questions if question.id in {stop.question for stop in own}]
    if any(stop.page.name == "review" for stop in stops):
        questions = [*lesson.questions, *(question for name, question in situations() if name == lesson.name)]
    yield from ([Picture(question.view, question.settings)] for question in questions)


def _fixed_files(offered: Mapping[str, Tour], packs: Sequence[Pack]) -> Iterator[tuple[str, bytes]]:
    yield "modules.js", shell.module_script(offered).encode()
    yield "plotly.bin", gzip.compress(libraries.plotly_script(), mtime=0)  # many hosts would not pack it
    styles = shell.style_sheet(str)
    yield "styles.css", styles.encode()
    yield from ((name, libraries.font(name)) for name in set(shell.FONT.findall(styles)))
    for entry in outline.entries():
        own = {pack.file: pack.links for pack in packs if pack.lesson.name == entry.name}
        # Not ".gz", which some hosts would unpack and others not.
        yield (
            f"{entry.name}.bin",
            gzip.compress(to_json(ExportedPage(part=serverless_part(entry), packs=own))),
        )


def _start_worker() -> None:
    threadpool_limits(1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)


def _computed(packs: Sequence[Pack]) -> Generator[tuple[str, bytes]]:
    pool = ProcessPoolExecutor(mp_context=get_context("spawn"), initializer=_start_worker)
    jobs = {pool.submit(packed_frames, pack.lesson.name, pack.links): pack for pack in packs}
    total = sum(len(pack.links) for pack in packs)
    try:
        with click.progressbar(length=total, label=f"Computing {total:,} pictures", show_eta=False) as bar:
            for job in as_completed(jobs):
                yield jobs[job].file, job.result()
                bar.update(len(jobs[job].links))
    finally:
        pool.shutdown(cancel_futures=True)


def _pages(subfolder: str, views: set[str], server: str) -> dict[str, str]:
    site = shell.site_data(f"./{subfolder}/plotly.bin", files=f"./{subfolder}", views=views, server=server)
    return {f"{entry.address or 'index'}.html": shell.page(entry, site) for entry in outline.entries()}
