"""The class's own samples and attempts, against fits that are made here from the same seeds."""

import json
from dataclasses import replace
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest

from lecture_core import outline, scenarios, tours
from lecture_core.render.frames import display_part
from lecture_core.teaching.activities import activity_of
from lecture_core.teaching.display import number
from lecture_core.teaching.links import Picture, decode
from lecture_core.votes.class_picture import class_attempts, class_samples
from lecture_core.votes.own_work import own_attempt, own_sample
from tests.support.routes import run_apart
from tests.support.votes import Presenter


def marks(picture, name):
    return next(
        trace for trace in json.loads(picture["charts"][0]["figure"])["data"] if trace["name"] == name
    )


async def class_of(link, answers):
    presenter = await Presenter.new()
    await presenter.open("a", {"link": link})
    own = [await presenter.answer(phone, "a", value) for phone, value in answers]
    return own, (await presenter.read("a", "picture")).json


def test_each_phone_has_one_sample_and_the_class_sees_the_lines_fitted_to_them():
    own, picture = run_apart(class_of("reweighting?view=fit&n_source=40", [(n, True) for n in (0, 1, 2, 0)]))
    seeds = [int(dict(parse_qsl(urlsplit(each.json["link"]).query))["seed"]) for each in own]
    assert (len(set(seeds)), seeds[3]) == (3, seeds[0])
    scenario = scenarios.shimodaira()
    for name, power in (("No weights", 0), ("Weights used", 1)):
        x, y = (np.array(marks(picture, name)[axis], float).reshape(3, -1)[:, :-1] for axis in "xy")
        for seed, along, drawn in zip(seeds, x, y, strict=False):
            sample = scenario.draw(40, 200, seed)
            weights = scenario.ratio(sample.x_source) ** power
            line = np.polyfit(sample.x_source[:, 0], sample.y_source, 1, w=np.sqrt(weights))
            np.testing.assert_allclose(drawn, np.polyval(line, along), atol=2e-3)


def test_a_phones_last_attempt_stands_beside_the_solver_which_no_phone_sees():
    first, last = [1] * 5, [3, 2, 1, 0, 99]
    own, picture = run_apart(
        class_of("least-squares?view=hand&reveal=true", [(0, first), (0, last), (1, [1]), (1, ["x"] * 5)])
    )
    assert [each.status for each in own] == [200, 200, 400, 400]
    assert "solver" not in str(own[1].json)
    x, y = (np.array(marks(picture, "The class")[axis][:-1]) for axis in "xy")
    bumps = np.exp(-((x[:, None] - np.array([-0.6, -0.2, 0.2, 0.6, 1.0])) ** 2) / (2 * 0.25**2))
    np.testing.assert_allclose(y, bumps @ [3, 2, 1, 0, 4], atol=1e-3)
    assert marks(picture, "The solver's")["mode"] == "lines"


@pytest.mark.parametrize("name", ["kmm", "kullback_leibler", "least_squares"])
def test_the_solvers_own_heights_meet_the_goal_and_doing_nothing_does_not(name):
    page, picture = outline.entry(name), decode(outline.lesson(name), {"view": "hand"})
    best = picture.view.run(replace(picture.settings, reveal=True)).solver.heights
    works = [own_attempt(page, picture, heights)[0] for heights in (tuple(best), None, (0.0,) * len(best))]
    assert class_attempts(picture, works).sentence.endswith("**1** of **3**.")


def offered():
    for lesson in outline.lessons():
        for view in (view for view in lesson.views if view.keeps_draws):
            for settings in (view.settings(), *(preset.settings for preset in lesson.presets_of(view))):
                if kind := activity_of(view, view.display(settings)):
                    yield outline.entry(lesson.name), Picture(view, settings), kind


@pytest.mark.slow
def test_every_picture_that_offers_an_activity_draws_it_for_a_class_of_any_size():
    pages = set()
    for page, picture, kind in offered():
        pages.add(page.name)
        if kind == "samples":
            draw, works = class_samples, [own_sample(page, picture, seed)[0] for seed in range(2)]
        else:
            draw, works = class_attempts, [own_attempt(page, picture, None)[0]]
        for some in ([], works[:1], works * 10):
            assert len(display_part(draw(picture, some))["charts"]) == 2
    assert pages >= {"start", "covariate_shift", "reweighting", *outline.GROUPS["Estimating the ratio"]}


@pytest.mark.slow
def test_the_lectures_class_samples_show_that_weights_add_variance():
    (stop,) = (stop for stop in tours.built_in("lecture").stops if stop.vote and stop.view == "fit")
    works = [own_sample(stop.page, stop.picture, seed)[0] for seed in range(300)]
    plain, weighted = np.array([list(work.scores.values())[:2] for work in works]).T
    for size in (30, 100):
        for one, other in zip(plain.reshape(-1, size), weighted.reshape(-1, size), strict=True):
            assert np.median(other) > np.median(one)
    assert np.ptp(np.quantile(weighted, [0.05, 0.95])) > 1.5 * np.ptp(np.quantile(plain, [0.05, 0.95]))
    display = class_samples(stop.picture, works)
    assert f"**{np.sum(weighted < plain)}** of **300**" in display.sentence
    assert display.readouts[1].text.startswith(number(float(np.median(weighted))))
