"""Which pictures a copy holds. They come in *packs*, each one picture or the positions of one slider."""

import gzip
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from lecture_core import outline
from lecture_core.render.contract import FramePack, Link
from lecture_core.render.frames import frame, to_json
from lecture_core.render.prose import instructions
from lecture_core.teaching.controls import LONG_RUN, ListedSlider, Slider
from lecture_core.teaching.exercises import EXERCISES
from lecture_core.teaching.lesson import Lesson
from lecture_core.teaching.links import Picture, decode
from lecture_core.teaching.view import AnyView


class Opening(NamedTuple):
    """A picture that a view opens on: a tour's stop, or the one that was saved."""

    picture: Picture
    #: A stop's own controls, which come before the view's.
    controls: Sequence[str] = ()


def _sweep(picture: Picture, controls: Sequence[str]) -> list[Picture]:
    """The picture, and each position of its lead slider."""
    active = picture.settings.active_controls()
    for name in (*controls, *picture.view.shown):
        if isinstance(control := active.get(name), Slider | ListedSlider):
            # As in the browser, a move ends a long run unless it only reads the result.
            ended = {LONG_RUN: False} if LONG_RUN in active and name not in picture.view.picks else {}
            values = (
                ended | {name: control.parse(control.spell(position))} for position in control.positions
            )
            return [
                picture,
                *(replace(picture, settings=replace(picture.settings, **each)) for each in values),
            ]
    return [picture]


def reachable_pictures(
    lesson: Lesson, view: AnyView, openings: Sequence[Opening], *, sweeps_text: bool
) -> Iterator[list[Picture]]:
    """Every picture that a view can ask for without a server, in packs.

    The view's lead slider and each opening's own are live at the defaults. In a quick view they are also
    live at each preset and, with ``sweeps_text``, wherever the text leads.
    """
    if view.id == EXERCISES and lesson.exercises:
        from_text = [lesson.exercises.goal.solution]
    else:
        from_text = [each.settings for each in instructions(lesson.explanations[view.id], view)]
        from_text += [question.settings for question in lesson.questions_of(view)]
    starts = [(view.settings(), True)]
    starts += [(preset.settings, not view.slow) for preset in lesson.presets_of(view)]
    starts += [(settings, sweeps_text and not view.slow) for settings in from_text]
    leads = dict.fromkeys([(), *(tuple(opening.controls) for opening in openings)])

    for opening in openings:
        yield _sweep(opening.picture, opening.controls)
    for settings, swept in starts:
        picture = Picture(view, settings)
        if swept:
            yield from (_sweep(picture, controls) for controls in leads)
        else:
            yield [picture]


def distinct_links(lesson: Lesson, packs: Iterable[list[Picture]]) -> list[list[Link]]:
    """Each link once, in the first pack that has it, and spelled as its frame will spell it."""
    seen, found = set[str](), []
    for pack in packs:
        links = {str(link): link for link in (decode(lesson, picture.link).link for picture in pack)}
        if new := [link for key, link in links.items() if key not in seen]:
            found.append(new)
        seen |= links.keys()
    return found


def packed_frames(name: str, links: Sequence[Link]) -> bytes:
    """The app's own frames for these links, as a ``FramePack`` packed with gzip."""
    lesson = outline.lesson(name)
    assert lesson is not None, name
    frames = [frame(lesson, decode(lesson, link)) for link in links]
    if failed := next((each for each in frames if each.get("failed")), None):
        raise RuntimeError(f"A picture of “{name}” could not be computed: {failed['link']}")
    # gzip looks back only 32 kB, which is less than a frame. So each chart stands beside its own earlier
    # self.
    places = range(max(len(each["charts"]) for each in frames))
    charts = [
        [each["charts"][place] if place < len(each["charts"]) else None for each in frames]
        for place in places
    ]
    pack = FramePack(
        figures=[[chart["figure"] if chart else "" for chart in alike] for alike in charts],
        data=[[chart["data"] if chart else "" for chart in alike] for alike in charts],
        frames=[
            {**each, "charts": [{**chart, "figure": "", "data": ""} for chart in each["charts"]]}
            for each in frames
        ],
    )
    return gzip.compress(to_json(pack), 6, mtime=0)
