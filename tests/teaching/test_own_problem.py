"""Any problem that a student can build, and the handles that build it."""

import math
import random
from dataclasses import replace

import numpy as np
import pytest
from scipy.integrate import quad

from lecture_core import outline, scenarios
from lecture_core.render.frames import frame
from lecture_core.teaching.links import decode, encode
from tests.support.displays import check_display, check_script
from tests.support.lessons import all_lessons

KMM = outline.lesson("kmm")
SHAPE = ("source_parts", "target_parts", "noise", "source_bumps", "target_bumps", "knots")


def offers(view, scenario):
    return scenario in getattr(view.settings.controls().get("scenario"), "options", ())


def views_with(scenario):
    pairs = ((lesson, view) for lesson in all_lessons() for view in lesson.views if offers(view, scenario))
    return pytest.mark.parametrize("view", [pytest.param(v, id=f"{each.name}-{v.id}") for each, v in pairs])


def any_problem(view, seed):
    """Each number is at one of its ends half the time."""
    generator, controls = random.Random(seed), view.settings.controls()

    def value(control):
        if hasattr(control, "parts"):
            return tuple(map(value, control.parts))
        return control.parse(str(generator.choice(generator.choice([control.positions, control.extremes()]))))

    return view.settings(scenario="own", **{name: value(controls[name]) for name in SHAPE})


def test_every_page_with_a_choice_of_scenarios_on_the_line_offers_it():
    for lesson in all_lessons():
        assert any(offers(v, "own") for v in lesson.views) == any(
            offers(v, "shimodaira") for v in lesson.views
        )


@views_with("own")
def test_any_problem_gives_a_picture(view):
    for seed in range(2 if view.slow else 8):
        check_display(view.display(any_problem(view, f"{view.title}{seed}")))


@views_with("gaussian")
def test_both_laws_can_be_moved_and_widened(view):
    charts = view.display(view.settings(scenario="gaussian")).charts
    tied = {handle.across.name for chart in charts for handle in chart.handles if handle.across}
    assert tied >= {"source_mean", "source_sd", "target_mean", "target_sd"}


@pytest.mark.parametrize(
    "link",
    ["kmm?scenario=gaussian", "kmm?scenario=own&target_parts=3", "histogram?view=ball", "kmm?view=hand"],
)
def test_a_handle_lands_where_it_was_dragged(link):
    page, _, query = link.partition("?")
    picture = decode(outline.lesson(page), dict(part.split("=") for part in query.split("&")))
    view, settings = picture.view, picture.settings

    def handles(settings):
        return [handle for chart in view.display(settings).charts for handle in chart.handles]

    assert handles(settings)
    for place, handle in enumerate(handles(settings)):
        for axis, binding in (
            (axis, binding) for axis, binding in enumerate((handle.across, handle.up)) if binding
        ):
            control, value, position = (
                settings.controls()[binding.name],
                getattr(settings, binding.name),
                len(binding.places) // 3,
            )
            if binding.part is None:
                value = control.positions[position]
            else:
                value = (
                    *value[: binding.part],
                    control.parts[binding.part].positions[position],
                    *value[binding.part + 1 :],
                )
            moved = handles(replace(settings, **{binding.name: value}))[place]
            assert moved[axis] == pytest.approx(binding.places[position], abs=1e-3)


@pytest.mark.parametrize("seed", range(6))
def test_its_ratio_and_risks_are_exact(seed):
    settings = any_problem(KMM.views[0], seed)
    scenario, line = settings.build_scenario(), settings.baseline().unweighted

    def density(side, x):
        bumps = settings.parts_of(side)
        return sum(math.exp(-((x - m) ** 2) / (2 * s * s)) / s for m, s in bumps) / len(bumps) / math.tau**0.5

    def error(x):
        return density("target", x) * (line.model.predict([x])[0] - scenario.regression([x])[0]) ** 2

    breaks = [*settings.knots[::2], *settings.target_bumps[::2]]
    risk = settings.noise**2 + quad(error, -14, 14, points=breaks, limit=200)[0]
    assert line.risk == pytest.approx(risk, rel=2e-3)
    x = settings.parts_of("source")[0][0]
    assert scenario.ratio([x])[0] == pytest.approx(density("target", x) / density("source", x))
    assert scenario.regression(np.array(settings.knots[::2])) == pytest.approx(settings.knots[1::2])


@pytest.mark.parametrize(("sd", "finite"), [(0.3, True), (0.55, True), (0.6, False), (1.5, False)])
def test_it_says_when_the_variance_is_infinite(sd, finite):
    """That is when some part of the target has more than twice the variance of the source's widest."""
    link = {"scenario": "own", "source_parts": "2", "source_bumps": "0,0.4,1,0.2,0,1", "target_parts": "2"}
    picture = decode(KMM, link | {"target_bumps": f"0.5,0.2,0,{sd},0,1"})
    scenario = picture.settings.build_scenario()
    assert ("infinite variance" not in frame(KMM, picture)["warnings"]) == finite
    if finite:
        x, (source,), (target,) = np.linspace(-40, 40, 80001), scenario.source, scenario.target
        moment = np.trapezoid(np.exp(2 * target.log_density(x) - source.log_density(x)), x)
        assert scenario.ratio_second_moment == pytest.approx(moment, rel=1e-3)


@pytest.mark.parametrize(
    "text", ["", "1,2", "__import__('os')", "1," * 9 + "nan", "1," * 100_000, "<b>"], ids=len
)
def test_a_malformed_problem_falls_back_with_a_note(text):
    picture = decode(KMM, {"scenario": "own", "knots": text, "noise": "0.5"})
    assert picture.settings == KMM.views[0].settings(scenario="own", noise=0.5)
    assert picture.notes == (
        "*Your curve* is at its default: this view does not offer the value that was asked for.",
    )


def test_its_link_and_its_script_reproduce_it():
    view = KMM.views[0]
    settings = any_problem(view, 1)
    assert decode(KMM, encode(view, settings)).settings == settings
    check_script(view.script(settings, view.display(settings)), view.display(settings))


def test_the_library_names_what_is_wrong_with_a_curve():
    with pytest.raises(ValueError, match="rising order"):
        scenarios.own(curve=[(1, 0), (0, 1)])


def test_where_no_fit_can_be_made_it_says_so_and_the_handles_stay():
    view = outline.lesson("adaptivity").view("model")
    apart = {"source_bumps": (-2.5, 0.15) * 3, "target_bumps": (2.5, 0.15) * 3}
    display = view.display(view.settings(scenario="own", degree=5, **apart))
    assert display.sentence.startswith("**No fit can be made")
    assert len(display.charts[0].handles) == 9
