"""Problems, derivations, the practice exam and the revision sheet."""

import json

from playwright.sync_api import expect

from lecture_core import outline
from lecture_core.labs.review.page import review_part
from lecture_core.teaching.problems import num
from tests.support.access import serious_faults
from tests.support.browser import button, visit

START = outline.lesson("start").exercises


def answer(section, typed):
    section.get_by_label("Your answer").fill(typed)
    section.get_by_role("button", name="Check").click()
    return section.get_by_role("status")


def option(box, answers, correct):
    """The options are shuffled, and may be formulas: their source text finds them."""
    wanted = next(each for each in answers if each.correct == correct).text.strip("$")
    texts = box.locator("div > button").evaluate_all(
        "(all) => all.map((b) => (b.querySelector('annotation') ?? b).textContent)"
    )
    formula = wanted.split("$")[1] if "$" in wanted else wanted
    return box.locator("div > button").nth(texts.index(formula))


def test_a_problem_opens_its_solution_after_an_attempt_and_has_ever_new_numbers(new_page, address):
    page = visit(new_page(), f"{address}/?view=exercises")
    work, kind = page.locator("[data-exercise=work]"), START.problems[0]
    work.get_by_text("Solution", exact=True).click()
    expect(answer(work, "many")).to_contain_text("Type one number")
    expect(work).to_contain_text("Check an answer of your own first")
    feedback, slip = next(iter(kind.variant(0).slips.items()))
    expect(answer(work, num(slip, 2))).to_contain_text(feedback)
    work.get_by_text("Solution", exact=True).click()
    expect(work.get_by_text("The survey is the source")).to_be_visible()
    expect(answer(work, num(kind.variant(0).answer, 2))).to_contain_text("solve another")
    expect(page.locator(".lab-passed")).to_have_count(0)
    for seed in range(1, 12):  # the page holds ten, and the server has the rest
        work.get_by_role("button", name="Another").click()
        expect(work).to_contain_text(kind.for_practice(seed).prompt)
    work.get_by_label("Your answer").fill("1/")
    visit(page, page.url)
    expect(work).to_contain_text(kind.for_practice(11).prompt)
    expect(work.get_by_label("Your answer")).to_have_value("1/")
    expect(answer(work, num(kind.variant(11).answer, 2).replace(".", ","))).to_have_text("Right.")
    expect(page.locator(".lab-passed")).to_have_count(1)


def test_a_derivation_goes_step_by_step_survives_a_reload_and_completes_the_exercises(new_page, address):
    page = visit(new_page(), f"{address}/?view=exercises")
    boxes = page.locator("[data-exercise=derive] .lab-question")
    choices = [answers for step in START.derivation.steps for answers in (step.lines, step.reasons)]
    for index, answers in enumerate(choices):
        expect(page.locator(".lab-math:not([data-set])")).to_have_count(0)
        option(boxes.nth(index), answers, correct=False).click()
        expect(boxes.nth(index)).to_contain_text("Not quite.")
        expect(boxes).to_have_count(index + 1)
        option(boxes.nth(index), answers, correct=True).dblclick()
        if index == 2:
            visit(page, page.url)
        expect(boxes).to_have_count(min(index + 2, len(choices)))
    expect(page.locator("[data-exercise=derive].lab-passed")).to_contain_text("this is the density ratio")
    answer(page.locator("[data-exercise=work]"), num(START.problems[0].variant(0).answer, 2))
    for situation in START.situations:
        button(page, situation.answers[0].text).click()
    expect(page.locator(".lab-views [aria-current]")).to_have_attribute("data-state", "done")
    assert not serious_faults(page)
    button(page, "Derive it again").click()
    expect(boxes).to_have_count(1)


def test_the_exam_keeps_its_answers_and_reports_by_topic(new_page, address):
    topics = review_part()["data"]["topics"]
    choices = [each["choice"] for topic in topics for each in topic["situations"]]
    choices += [
        choice for topic in topics for step in topic["derivation"]["steps"] for choice in step.values()
    ]
    right = {c["id"]: next(a["id"] for a in c["answers"] if a["correct"]) for c in choices}
    for topic in topics:
        for kind in topic["problems"]:
            for index, problem in enumerate(kind["variants"]):
                right[f"{topic['lesson']}.{kind['id']}.{index}"] = num(problem["answer"], problem["decimals"])

    page = visit(new_page(), f"{address}/review?view=exam")
    expect(page.locator("[data-section=exam]")).to_contain_text("about 60 minutes")
    button(page, "Start the exam").click()
    names = page.locator("[data-section=exam] input").evaluate_all(
        "(all) => [...new Set(all.map((e) => e.name))]"
    )
    page.locator(f"input[name='{names[0]}']:not([value='{right[names[0]]}'])").first.check()
    for name in names[1:]:
        field = page.locator(f"input[name='{name}']")
        if field.count() == 1:
            field.fill(right[name])
        else:
            page.locator(f"input[name='{name}'][value='{right[name]}']").check()
    expect(page.locator("[data-section=exam]")).not_to_contain_text("Right.")
    visit(page, page.url)
    assert not serious_faults(page)
    button(page, "Hand in").click()
    button(page, "Hand in and see the marks").click()
    expect(
        page.get_by_role("heading", name=f"You have {len(names) - 1} of {len(names)} marks")
    ).to_be_visible()
    expect(page.locator("[data-section=exam] table a")).to_have_count(1)
    expect(page.locator("[data-section=exam] input:enabled")).to_have_count(0)
    stored = json.loads(page.evaluate("localStorage['covariate-shift-lab.progress']"))
    assert stored["answers"][names[0]]["missedAt"] > 0
    visit(page, f"{address}/review")
    expect(page.locator("[data-ask='review.missed'] .lab-question")).to_have_count(1)


def test_the_revision_sheet_prints_every_method(new_page, address):
    page = visit(new_page(), f"{address}/reference?view=revision")
    button(page, "Print this sheet").click()
    methods = [lesson.exercises.method for lesson in outline.lessons() if lesson.exercises.method]
    expect(page.locator(".lab-handout .lab-method")).to_have_count(len(methods))
    expect(button(page, "Print")).to_be_enabled()
    assert len(methods) >= 7
    assert page.pdf().count(b"/Type /Page\n") in range(2, 7)
