"""The eight lab notebooks. Their text, tasks and questions come from the lessons."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lecture_core import outline
from lecture_core.notebook.checking import BUILDS
from lecture_core.notebook.lab_sheet import Sheet
from lecture_core.teaching.builds import Build
from lecture_core.teaching.exercises import Exercises
from lecture_core.teaching.lesson import Lesson, lesson_file
from lecture_core.teaching.scripts import standalone

_HOW = (
    "Run each cell in turn, with Shift+Enter. The notebook also runs before you have filled in any blank. "
    "The last section explains the terms and symbols."
)


class Lab(NamedTuple):
    name: str
    text: str


def labs(solutions: bool = False) -> Iterator[Lab]:
    """One for each lesson with a method to build, in the course's order, and then one for ``diagnose``."""
    sheets = {
        lesson.name: _method_lab(Sheet(lesson, solutions), build)
        for lesson in outline.lessons()
        if lesson.exercises and (build := lesson.exercises.build)
    }
    real_data = next(lesson for lesson in outline.lessons() if lesson.name == "real_data")
    sheets["diagnose"] = _diagnose_lab(Sheet(real_data, solutions))
    for number, (name, sheet) in enumerate(sheets.items(), 1):
        yield Lab(f"{number}_{name}{'_solutions' if solutions else ''}.ipynb", sheet.file())


def _exercises(lesson: Lesson) -> Exercises:
    assert lesson.exercises
    return lesson.exercises


def _opening(sheet: Sheet, page: outline.Entry, title: str, plan: str) -> None:
    sheet.text(
        f"# Lab: {title}{' (solutions)' if sheet.solutions else ''}",
        f"*{page.question}*",
        f"{plan} It takes about an hour. {_HOW}",
        "The **source** is the distribution that the training data come from. The **target** is the one on "
        "which the model will be used.",
    )


def _method_lab(sheet: Sheet, build: Build) -> Sheet:
    page, exercises = outline.entry(sheet.lesson.name), _exercises(sheet.lesson)
    key, method = next(key for key, each in BUILDS.items() if each is build), exercises.method
    assert method
    name = build.function.__name__
    _opening(
        sheet,
        page,
        page.title,
        "You will read how the method works, write it yourself, and test it against the others.",
    )
    sheet.code("""
        from functools import partial

        import numpy as np

        from lecture_core import scenarios
        from lecture_core.notebook import check, compare, plot, show
    """)
    sheet.text("## 1. The method (20 minutes)")
    sheet.explanation(sheet.lesson.view("weights"), withheld=name)

    sheet.text(
        "## 2. Build it (20 minutes)",
        f"**Objective.** {method.objective}",
        f"**Solution.** {method.solution}",
        f"**Your task.** {build.task}",
        "Write it as a function. `source` and `target` are arrays with one row for each point, and "
        "one column. "
        f"{build.meanings} Use these arguments and not fixed numbers, because the check also tries "
        "other values.",
    )
    steps = "".join(f"    {line}\n" for line in build.starter.splitlines() if line.startswith("#"))
    blank = (
        f"def my_weights({build.parameters}):\n{steps}    return np.ones(len(source))  # put your own "
        "in their place"
    )
    sheet.code(blank, standalone(build.function).replace(f"def {name}(", "def my_weights("))
    sheet.text(
        "`check` runs your function on several samples. If the weights are wrong, it says what the "
        "likely cause "
        "is. Change your function, run its cell again, and repeat until it passes."
    )
    sheet.code(f'check("{key}", my_weights)')

    sheet.text(
        "## 3. Use your weights (10 minutes)",
        "This problem is simulated, so we know the true ratio. The left chart shows your weights "
        "beside it. The "
        "right chart shows a straight line fitted with no weights, with yours, and with the true ones.",
    )
    varied, value = build.variations[0]
    settings = ", ".join(f"{argument}={each!r}" for argument, each in build.arguments.items())
    sheet.code(
        _imports([*build.arguments.values(), value])
        + f"mine = partial(my_weights, {settings})\nother = partial(mine, {varied}={value!r})\n\n"
        "scenario = scenarios.shimodaira()\nsample = scenario.draw(n_source=100, n_target=100, seed=0)\n"
        "points = sample.x_source, sample.x_target\n"
        f'plot(scenario, sample, weights={{"mine": mine(*points), "other {varied}": other(*points)}})'
    )
    sheet.question(
        f"Try several values of `{varied}` in `other`, and a few seeds. How do the weights and the "
        "target risk "
        "change? How could you choose the settings on real data, where the true ratio is unknown?",
        f"Part 1 shows the effect of the settings. What there is to choose, and how: {method.tuning}",
    )
    sheet.text(
        "One sample can mislead. `compare` scores your function beside the course's estimators, on "
        "six samples. "
        "Those estimators choose their own settings for each sample, while yours are fixed."
    )
    sheet.code(f'compare({{"mine": mine, "other {varied}": other}}, n_source=100, n_target=100)')
    sheet.text("Now try a problem in which half of the target lies where the source has no data.")
    sheet.code(
        "half_covered = scenarios.no_overlap(gap=-0.5)\n"
        f'compare({{"mine": mine}}, half_covered, methods=["{key}"], n_source=100, n_target=50)'
    )
    sheet.question(
        "Which assumption fails in the second problem, and can any estimator repair that? When "
        "else would you "
        "not trust this method?",
        "Overlap fails, so no density ratio exists. Weights only change how much each source "
        "point counts, "
        f"so no estimator can supply the missing data.\n\n- **The method assumes:** {method.assumptions}\n"
        f"- **It fails when:** {method.fails}",
    )
    _closing(sheet, 4)
    return sheet


def _imports(values: list[object]) -> str:
    """What it takes to write these arguments in a cell."""
    kinds = dict.fromkeys(type(value) for value in values if type(value).__module__ != "builtins")
    lines = [f"from {kind.__module__.partition('._')[0]} import {kind.__name__}\n" for kind in kinds]
    return "".join(lines) + "\n" * bool(lines)


def _closing(sheet: Sheet, part: int) -> None:
    exercises = _exercises(sheet.lesson)
    sheet.text(f"## {part}. New situations (10 minutes)")
    for situation in exercises.situations:
        sheet.choice(situation.prompt, situation.answers)
    sheet.text(f"## {part + 1}. If you have time: reach a goal")
    sheet.goal()
    sheet.text("## What to remember", "\n".join(f"- {line}" for line in exercises.summary))
    sheet.terms()


def _diagnose_lab(sheet: Sheet) -> Sheet:
    plan = (
        "You will see when weights help on real tables, and learn to read and check the report of `diagnose`."
    )
    _opening(sheet, outline.entry("your_data"), "Diagnose a shift in real data", plan)
    sheet.code("""
        import numpy as np
        from sklearn.ensemble import HistGradientBoostingRegressor

        from lecture_core import datasets
        from lecture_core.diagnosis import diagnose
        from lecture_core.notebook import show
    """)
    sheet.text("## 1. Real shifts (15 minutes)")
    sheet.explanation(sheet.lesson.view("natural"))

    steps = re.sub(r"\b[Tt]he page\b", "`diagnose`", lesson_file("your_data", "explanation.md"))
    sheet.text("## 2. What `diagnose` does (10 minutes)", steps.replace("under *Groups*", "as `groups`"))
    sheet.text(
        "## 3. Read a report, and check it (25 minutes)",
        "Start with the American cars as the source, and the others as the target. In practice the "
        "target has no "
        "outcomes, so we hide them.",
    )
    sheet.code("""
        cars = datasets.SPLITS["us_to_other"]
        source, target = cars.source[["horsepower", "mpg"]], cars.target[["horsepower", "mpg"]]
        report = diagnose(source=source, target=target.drop(columns="mpg"), outcome="mpg")
        report
    """)
    sheet.code("report.figure()")
    sheet.text(
        "`report.weights` has one weight $w_i$ for each source row. Compute two of the report's "
        "numbers from "
        r"them: the effective sample size, and the weighted mean of the outcome."
    )
    sheet.code(
        """
        def effective_size(weights):
            return len(weights)  # put your own formula in its place


        def weighted_mean(y, weights):
            return y.mean()  # put your own formula in its place
        """,
        """
        def effective_size(weights):
            return weights.sum() ** 2 / (weights**2).sum()


        def weighted_mean(y, weights):
            return (weights * y).sum() / weights.sum()
        """,
    )
    sheet.code("""
        for name, yours, reported in [
            ("effective sample size", effective_size(report.weights), report.effective_sample_size),
            ("weighted mean", weighted_mean(source["mpg"], report.weights), report.mean.weighted),
        ]:
            verdict = "Passed." if np.isclose(yours, reported, rtol=0.001) else "Not passed."
            print(f"{verdict} Your {name} is {yours:.4g}, and the report has {reported:.4g}.")
        print(f"The source's plain mean is {source['mpg'].mean():.4g}.")
        print(f"The target's true mean, which we hid, is {target['mpg'].mean():.4g}.")
    """)
    sheet.question(
        "Compare the weighted mean with the two means in the last lines. How much of the difference did the "
        "weights remove? What could cause the rest?",
        "They remove only a part of it. The weights match the horsepower, and nothing else. At the same "
        "horsepower, "
        "the target's cars are also lighter and use less fuel. So the distribution of mpg given "
        "horsepower differs, "
        "and covariate shift holds only roughly.",
    )
    sheet.text(
        "Next, go from earlier cars to later cars. Ask once without the target's outcomes, and "
        "once with them."
    )
    sheet.code("""
        years = datasets.SPLITS["early_to_late"]
        for known in (years.target.drop(columns="mpg"), years.target):
            found = diagnose(source=years.source, target=known, outcome="mpg")
            print(f"{found.headline}.", found.performance, sep="\\n", end="\\n\\n")
    """)
    sheet.question(
        "The two reports differ. What did the target's outcomes reveal, and why could no test on the "
        "inputs find it?",
        "At the same inputs, later cars have a higher mpg. This is concept shift: the distribution of "
        "$y$ given $x$ "
        "has changed. The inputs of the two tables hold no information about that distribution "
        "on the target.",
    )
    sheet.text(
        "`diagnose` also takes any scikit-learn model. Go back to the first two tables, and pass "
        "`model=HistGradientBoostingRegressor()` in place of the default linear model."
    )
    call = 'diagnose(source=source, target=target.drop(columns="mpg"), outcome="mpg"'
    sheet.code(f"{call})  # add the model", f"{call}, model=HistGradientBoostingRegressor())")
    sheet.question(
        "By how much do weights change the error of the trees, and of the straight line in the first "
        "report? Why might these differ? Is either gain certain?",
        "The estimated gain is much larger for the line, but with so few rows both margins include 0. A "
        "straight line cannot follow the curve everywhere, so the weights decide where it fits "
        "well. Trees "
        "can fit each range of horsepower separately. Weights then remove little bias, and they "
        "add variance.",
    )
    _closing(sheet, 4)
    return sheet
