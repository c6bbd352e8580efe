"""An assignment from its creation to the gradebook, with a lecturer and several students."""

import csv
import json
import re
import subprocess
import sys
from zipfile import ZipFile

import numpy as np
from playwright.sync_api import expect

from lecture_core.labs.homework.assignment import read_file
from lecture_core.labs.homework.students import Student
from lecture_core.labs.homework.variants import variant_for
from tests.support.access import serious_faults
from tests.support.browser import ROOT, button, move_to, visit, wait_until_drawn
from tests.support.homework import answers_to, assignment_of

HOSTILE = "Week 3 <img src=x onerror=alert(1)>"
PROBLEM, DERIVATION, QUESTION = "kmm.problem.kappa", "kmm.derivation", "kmm.question.low-bound"
BUILD = "histogram.build"


def saved(page, name, folder):
    with page.expect_download() as download:
        button(page, name).click()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def item(page, name):
    return page.locator(f'[data-exercise="{name}"]:visible')


def start(page, identifier, label="Start"):
    page.get_by_label("Your identifier").fill(identifier)
    button(page, label).click()
    expect(page.locator(".lab-who")).to_be_visible()
    wait_until_drawn(page)


def kappa_from_the_page(page):
    """Worked out from the words on the page, as a student would."""
    prompt = item(page, PROBLEM).evaluate(
        """(box) => { const copy = box.cloneNode(true);
        for (const formula of copy.querySelectorAll('.lab-math'))
            formula.replaceWith(formula.querySelector('annotation').textContent);
        return copy.textContent; }"""
    )
    point, bandwidth = (float(re.search(rf"{name} = (\d)", prompt)[1]) for name in ("x_i", "sigma"))
    target = np.array(re.search(r"(\d), (\d) and (\d)", prompt).groups(), float)
    return np.exp(-((point - target) ** 2) / (2 * bandwidth**2)).mean()


def ball_weights_from(path):
    source, target = np.genfromtxt(path, delimiter=",", skip_header=1).T
    near_source, near_target = (
        (abs(source[:, None] - x) <= 0.2505).mean(axis=1) for x in (source, target[~np.isnan(target)])
    )
    return np.where(near_source < 0.16, 0, near_target / near_source)


def choose(page, assignment, identifier, name, right=True):
    for field, id in answers_to(variant_for(assignment.id, Student.named(identifier), name), right).items():
        if not field.startswith("confirmed"):
            item(page, name).locator(f'[value="{id}"]').check()
        if field.startswith("reason") and field != "reason 5":
            expect(item(page, name).locator(".lab-step")).to_have_count(int(field[-1]))
            button(item(page, name), "Lock it, and go on").dblclick()


def make(page, folder):
    page.get_by_label("Title", exact=True).fill(HOSTILE)
    for lesson, names in (("Kernel mean matching", (QUESTION, PROBLEM, DERIVATION)), ("Histogram", [BUILD])):
        select = page.locator("[name=lesson]")
        select.select_option(select.locator("option", has_text=lesson).first.inner_text())
        for name in names:
            page.locator(f'.lab-offered [value="{name}"]').check()
    button(page, "Move item 1 down").click()
    page.get_by_label("Points for item 1").fill("2.5")
    page.reload()
    expect(page.locator(".lab-total")).to_have_text("4 items, 12.5 points")
    button(page, "Preview as a student").click()
    expect(page.locator(".lab-preview .lab-item")).to_have_count(4)
    button(page, "Back to the assignment").click()
    assert not serious_faults(page)
    file = saved(page, "Save to a file", folder)
    button(page, "Share as a link").click()
    expect(page.locator(".lab-qr")).to_be_visible()
    return file, page.locator("dialog > code").inner_text()


def test_an_assignment_is_made_done_handed_in_and_graded(new_page, address, tmp_path):
    lecturer = visit(new_page(), f"{address}/homework?view=make")
    file, link = make(lecturer, tmp_path)
    assignment = read_file(file.read_bytes())
    assert [name for name, _ in assignment.items] == [PROBLEM, QUESTION, DERIVATION, BUILD]

    page, received, addresses = new_page(), [], []
    page.on("request", lambda request: addresses.append(request.url))
    page.on("response", lambda response: "/lab-" in response.url and received.append(response))
    frames = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda data: frames.append(data)))
    visit(page, link)
    expect(page.get_by_role("heading", name=HOSTILE)).to_be_visible()
    start(page, " Ada-007 ")
    number = f"{kappa_from_the_page(page):.2f}".replace(".", ",")
    item(page, PROBLEM).locator("input").fill(number)
    expect(item(page, PROBLEM)).to_contain_text("Read as 0.")
    choose(page, assignment, "ada-007", QUESTION)
    choose(page, assignment, "ada-007", DERIVATION)
    weights = ball_weights_from(saved(page, "Your sample (CSV)", tmp_path))
    item(page, BUILD).locator("textarea").fill(str(weights[:-1].round(3)))
    expect(item(page, BUILD)).to_contain_text("This has 39")
    item(page, BUILD).locator("textarea").fill(str(weights.round(3)))
    expect(item(page, BUILD)).to_contain_text("Read as 40 weights")

    sent = b"".join([*(response.body() for response in received), *frames]).decode(errors="replace")
    assert "Rural customers" in sent
    assert not re.search("Their mean is|the bound stops them|It expands like|The threshold is missing", sent)
    assert not any("ada-007" in each.lower() for each in [*addresses, page.url])

    page.reload()
    expect(item(page, PROBLEM).locator("input")).to_have_value(number)
    expect(item(page, DERIVATION).locator("input:checked:disabled")).to_have_count(8)
    expect(page.get_by_text("4 of 4 answered")).to_be_visible()
    assert not serious_faults(page)
    ada = saved(page, "Hand in", tmp_path)
    expect(page.locator(".lab-homework .lab-right")).to_contain_text("nothing has been sent yet")

    # The next student at this computer begins with an empty paper, and copies only the weights.
    button(page, "Another student").click()
    start(page, "00123")
    expect(page.get_by_text("0 of 4 answered")).to_be_visible()
    item(page, BUILD).locator("textarea").fill(str(weights.round(3)))
    choose(page, assignment, "00123", QUESTION, right=False)
    other = saved(page, "Hand in", tmp_path)
    expect(page.locator(".lab-homework .lab-warning:visible").last).to_contain_text(
        "Not finished: items 1, 3"
    )

    # In another browser, the same identifier has the same numbers.
    move_to(lecturer, f"{address}/homework")
    lecturer.keyboard.press("Escape")
    lecturer.get_by_label("Load an assignment").set_input_files(file)
    start(lecturer, "ADA-007")
    assert f"{kappa_from_the_page(lecturer):.2f}" == number.replace(",", ".")
    button(lecturer, "Another student").click()
    lecturer.get_by_label("Continue from a saved file").set_input_files(file)
    expect(lecturer.get_by_text("is damaged, or is not saved homework")).to_be_visible()
    lecturer.get_by_label("Continue from a saved file").set_input_files(ada)
    expect(lecturer.get_by_text("4 of 4 answered")).to_be_visible()

    with ZipFile(tmp_path / "week3.zip", "w") as archive:
        archive.write(ada, "Ada Lovelace_41_assignsubmission_file_/homework.json")
        archive.write(other, "Bo Li_42_assignsubmission_file_/answers (1).txt")
        archive.writestr("Cy_43_assignsubmission_file_/essay.pdf", "%PDF")
    command = [sys.executable, "-c", "from lecture_core.shell.command import main; main()", "grade"]
    said = subprocess.run([*command, file, tmp_path / "week3.zip"], cwd=ROOT, capture_output=True, text=True)
    assert said.returncode == 0, said.stderr
    assert "essay.pdf" in said.stdout
    with (tmp_path / "week3-grades/gradebook.csv").open(encoding="utf-8-sig", newline="") as book:
        rows = [row[:7] for row in csv.reader(book)][1:]
    assert rows == [
        ["00123", "0", "12.5", "0", "0", "0", "0"],
        ["Ada-007", "12.5", "12.5", "2.5", "1", "4", "5"],
    ]
    page.goto((tmp_path / "week3-grades/mistakes.html").as_uri())
    page.get_by_role("link", name="Show “Histogram").click()
    wait_until_drawn(page)
    assert page.url.startswith(f"{address}/histogram?view=weights")


def test_work_outlasts_a_typo_a_second_tab_a_lost_server_and_an_edited_assignment(
    new_page, address, tmp_path
):
    assignment = assignment_of(PROBLEM, QUESTION)
    page = visit(new_page(), f"{address}/homework?a={assignment.as_packed()[:-9]}")
    expect(page.locator(".lab-homework .lab-failure")).to_contain_text("cut off")
    move_to(page, f"{address}/homework?a={assignment.as_packed()}")
    page.get_by_label("Your identifier").fill("  ")
    button(page, "Start").click()
    expect(page.locator(".lab-homework .lab-failure")).to_contain_text("at least one letter or digit")
    start(page, "s1243")
    item(page, PROBLEM).locator("input").fill("0.5")
    choose(page, assignment, "s1243", QUESTION)
    button(page, "Correct a typo").click()
    start(page, "s1234", "Correct it")
    expect(item(page, PROBLEM).locator("input")).to_have_value("0.5")
    expect(item(page, PROBLEM)).to_contain_text("typed for other numbers")
    expect(item(page, QUESTION).locator("input:checked")).to_have_count(1)

    edited = assignment_of(DERIVATION, PROBLEM, QUESTION)
    second = visit(page.context.new_page(), f"{address}/homework?a={edited.as_packed()}")
    button(second, "Continue as s1234").click()
    item(second, PROBLEM).locator("input").fill("1/4")
    expect(item(page, PROBLEM).locator("input")).to_have_value("1/4")
    expect(item(page, PROBLEM)).not_to_contain_text("typed for other numbers")

    # A gateway's page stands in for the lost server.
    second.route("**/lab-homework", lambda route: route.fulfill(body="down"))
    for group in item(second, DERIVATION).get_by_role("radiogroup").all():
        group.locator("input").first.check()
    button(second, "Lock it, and go on").click()
    expect(item(second, DERIVATION)).to_contain_text("Your answer is kept")
    items = json.loads(saved(second, "Hand in", tmp_path).read_text("utf-8"))["items"]
    assert [len(each["answers"]) for each in items.values()] == [3, 1, 1]
    second.unroute("**/lab-homework")
    button(second, "Lock it, and go on").click()
    expect(item(second, DERIVATION)).to_contain_text("Step 2 of 5")

    button(second, "Remove my work").click()
    button(second, "Remove it").click()
    expect(page.get_by_label("Your identifier")).to_be_visible()
    expect(page.get_by_role("button", name="Continue as")).to_have_text(["Continue as s1243"])
