"""Build it: pasted weights are read as people print them, and the usual slips are named."""

import json
from importlib import import_module

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from lecture_core import outline
from lecture_core.kernels import Gaussian
from lecture_core.service.builds import MAX_BYTES, judge
from lecture_core.teaching.builds import N_SOURCE, N_TARGET, sample_csv, samples
from lecture_core.teaching.pasted import read_weights
from tests.support.displays import run_script
from tests.support.routes import ask

METHODS = [entry.name for entry in outline.groups()["Estimating the ratio"]]
BUILDS = {name: import_module(f"lecture_core.lessons.{name}.build").BUILD for name in METHODS}
each_build = pytest.mark.parametrize("build", BUILDS.values(), ids=BUILDS)
X = samples()[0][:, 0]
W = np.r_[0, 2, 1.25e-5, np.random.default_rng(0).gamma(1, size=N_SOURCE - 3).round(4)]
TEXTS = [f"{w:g}" for w in W]
FRAME = pd.DataFrame({"x": X, "weight": W})


def rows(items, width=8):
    return [items[start : start + width] for start in range(0, len(items), width)]


def lines(parts, end="\n"):
    return "".join(f"{part}{end}" for part in parts)


def matlab(values, width, colon=""):
    def title(first, last):
        return f"Column {first}" if first == last else f"Columns {first} through {last}"

    return lines(
        f"  {title(k * width + 1, k * width + len(row))}{colon}\n\n"
        + "".join(f"{v:14.8f}" for v in row)
        + "\n"
        for k, row in enumerate(rows(values, width))
    )


LISTED = np.array2string(W, separator=", ")
FORMS = {
    "label": f"weights: {W.tolist()}",
    "label of several words": f"KLIEP weights (n = 40, sigma = 0.3): {W}",
    "label without brackets": "My weights: " + " ".join(TEXTS),
    "label without a colon": "result," + ",".join(TEXTS),
    "log around the list": f"Solving...\nobjective: 0.313\nalpha {W[:25]}\nweights {W}\nmean: 1.0",
    "the source, then the weights": f"{X}\n{W}",
    "json on one line": json.dumps({"weights": W.tolist()}, separators=(",", ":")),
    "json with more": json.dumps({"sigma": 0.3, "w": W.tolist(), "logs": (W + 1).tolist(), "x": X.tolist()}),
    "json with sorted keys": json.dumps({str(k): w for k, w in enumerate(W)}, sort_keys=True),
    "json records": FRAME.to_json(orient="records"),
    "json columns": FRAME.to_json(),
    "json rows": FRAME.to_json(orient="values"),
    "series json": pd.Series(W).to_json(),
    "dictionary": repr({"weights": W}),
    "pairs": str(list(zip(X.tolist(), W.tolist(), strict=True))),
    "a loop's printout": lines(f"w[{k}] = {text}" for k, text in enumerate(TEXTS)),
    "jax": f"Array({LISTED},      dtype=float32, weak_type=True)",
    "jax column": f"Array({W[:, None].tolist()}, dtype=float32)",
    "jax scalars": "[" + ", ".join(f"Array({text}, dtype=float32)" for text in TEXTS) + "]",
    "torch": f"tensor({LISTED}, device='cuda:0',\n       grad_fn=<MvBackward0>)",
    "tensorflow": f"<tf.Tensor: shape=(40,), dtype=float32, numpy=\narray({LISTED}, dtype=float32)>",
    "julia": "julia> w\n40-element Vector{Float64}:\n" + lines(f" {text}" for text in TEXTS),
    "matlab row": ">> w\n\nw =\n\n" + matlab(W, 13),
    "matlab row with a scale factor": "ans =\r\n\r\n   1.0e-03 *\r\n\r\n" + matlab(1000 * W, 8),
    "matlab column with a scale factor": "w =\n\n   1.0e+02 *\n\n" + lines(f"{w / 100:14.9f}" for w in W),
    "matlab literal": f"w = [{';'.join(TEXTS)}];",
    "octave row": "octave:2> w\nw =\n\n" + matlab(W, 8, colon=":"),
    "code fence": f"```text\n{lines(TEXTS)}```",
    "list": str(W.tolist()),
    "list of numpy floats": str(list(W)),
    "assignment": f"w = {W.tolist()}",
    "json": json.dumps(W.tolist(), indent=1),
    "numpy print": str(W),
    "numpy repr": repr(W.astype(np.float32)),
    "numpy column": str(W[:, None]),
    "prompt": f">>> w\n{W!r}",
    "notebook": f"In [3]: w\nOut[3]: {W!r}",
    "savetxt": lines(f"{w:.18e}" for w in W),
    "series": pd.Series(W, name="w").to_string(float_format="%g", name=True, dtype=True),
    "series csv": pd.Series(W).to_csv(),
    "frame": FRAME.to_string(float_format="%g"),
    "frame csv": FRAME.to_csv(),
    "bare pairs": FRAME.to_csv(index=False, header=False),
    "german csv": FRAME.to_csv(sep=";", decimal=",", index=False, lineterminator="\r\n"),
    "r print": "> w\n" + lines(f"{f'[{8 * k + 1}]':>4} {' '.join(row)}" for k, row in enumerate(rows(TEXTS))),
    "r markdown": lines(f"## [{8 * k + 1}] {' '.join(row)}" for k, row in enumerate(rows(TEXTS))),
    "r dput": "w <- c(" + ", \n".join(", ".join(row) for row in rows(TEXTS)) + ")",
    "r named": lines(
        f"{' '.join(map(str, names))} \n{' '.join(row)} "
        for names, row in zip(rows(range(1, N_SOURCE + 1)), rows(TEXTS), strict=True)
    ),
    "r matrix": "      [,1]\n" + lines(f"{f'[{k},]':>5} {text}" for k, text in enumerate(TEXTS, 1)),
    "r csv": '"","x"\n' + lines(f'"{k}",{text}' for k, text in enumerate(TEXTS, 1)),
    "column": lines(TEXTS, "\r\n"),
    "column with a title and gaps": "My weights\n\nWeight\n" + lines(TEXTS, "\n\n"),
    "column with decimal commas": lines(text.replace(".", ",").upper() for text in TEXTS),
    "quoted decimal commas": lines(f'"{text.replace(".", ",")}"' for text in TEXTS),
    "row": "\t".join(TEXTS),
    "row with decimal commas": ";".join(TEXTS).replace(".", ","),
    "commas alone": ",".join(TEXTS),
    "the sample with a column added": lines(
        f"{row},{cell}"
        for row, cell in zip(sample_csv(samples()).splitlines(), ["Mine", *TEXTS], strict=True)
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_weights_are_read_as_people_print_them(form):
    assert read_weights(FORMS[form], X) == pytest.approx(W, rel=1e-5)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no numbers"),
        ("import os; os.system('ls')", "no numbers"),
        ("[0.1 0.2 ... 0.3]", "cut short"),
        (lines(["nan", *TEXTS[1:]]), "“nan”"),
        (lines([*TEXTS[1:], "#DIV/0!"]), "#DIV/0!"),
        (lines([*TEXTS[1:], "high"]), "“high” is not a number"),
        (lines(f"{w},{2 * w + 1}" for w in W), "2 columns could be"),
        (
            "x,weight\n"
            + lines(f"{x},{'' if k == 4 else w}" for k, (x, w) in enumerate(zip(X, W, strict=True))),
            "row 5",
        ),
        (lines(TEXTS[:N_TARGET]), "number of target points"),
        (lines(TEXTS[1:]), "39 numbers"),
        (f"weights: {W[1:]}", "39 numbers"),
        (f"weights: {np.r_[np.nan, W[1:]]}", "“nan”"),
        (f"{W}\n{W + 1}", "2 lists could be"),
        (lines(["1e400", *TEXTS[1:]]), "above 10¹²"),
    ],
    ids=lambda value: value[:12],
)
def test_anything_else_gets_its_cause(text, cause):
    verdict = BUILDS["histogram"].judge(text)
    assert not verdict.passed
    assert cause in verdict.message


@given(
    st.text('0123456789.,;e-+ \t\n"[]()#wx')
    | st.text()
    | st.lists(st.floats(), min_size=40, max_size=40).map(str)
)
def test_no_text_breaks_the_judge(text):
    for name in ("kmm", "kullback_leibler"):
        assert judge(BUILDS[name], text.encode("utf-8", "replace")).message


@pytest.mark.parametrize(
    ("opening", "repeated"),
    [("", "1"), ("1.", "1"), ("1", " "), ("1", "\t"), ("", "a"), ("[", "1"), ("w:", "1"), ("", "(")],
)
def test_a_long_run_is_read_in_one_pass(opening, repeated):
    """At ten times the route's limit, a pattern that backtracks would not finish."""
    assert not BUILDS["histogram"].judge(opening + repeated * 10 * MAX_BYTES + "x").passed


def verdict_on(build, weights, decimals=4):
    return build.judge(str(np.round(weights, decimals).tolist()))


@each_build
def test_the_plain_form_passes_even_to_two_decimals_and_the_starter_does_not(build):
    assert verdict_on(build, build.weights, 2).passed
    started = build.judge(run_script(build.starter_script()))
    assert not started.passed
    assert len(started.chart.traces[1]["y"]) == N_SOURCE


@each_build
def test_the_usual_slips_are_named(build):
    w = build.weights
    for slipped, words in (
        (w / w.sum(), "add up to 1"),
        (w * N_TARGET / N_SOURCE, "n₁/n₀ is missing"),
        (w * (N_TARGET / N_SOURCE) ** 2, "sample sizes is upside down"),
        (1 / w.clip(1e-6), "These are upside down"),
        (np.sort(w), "another order"),
        (3 * w, "3 times"),
    ):
        verdict = verdict_on(build, slipped)
        assert not verdict.passed
        assert words in verdict.message
    for message, slip in build.slips.items():
        slipped = slip(*samples()) if callable(slip) else build.function(*samples(), **build.arguments | slip)
        assert verdict_on(build, slipped)[:2] == (False, message)


SOURCE, TARGET = samples()
POOLED = np.r_[SOURCE, TARGET]
IS_TARGET = np.repeat([0, 1], [N_SOURCE, N_TARGET])
BUMP = Gaussian(0.3)


def starts(size):
    generator = np.random.default_rng(0)
    return [np.ones(size), np.ones(size) / size, generator.random(size), 4 * generator.random(size)]


def kmm(start):
    gram, kappa = BUMP(SOURCE), BUMP(SOURCE, TARGET).mean(axis=1)
    return minimize(
        lambda w: w @ gram @ w / N_SOURCE**2 - 2 * kappa @ w / N_SOURCE,
        start,
        bounds=[(0, 4)] * N_SOURCE,
        constraints={"type": "eq", "fun": lambda w: w.mean() - 1},
    ).x


def kliep(start, under=SOURCE, over=TARGET, centres=TARGET):
    on_under, on_over = BUMP(under, centres), BUMP(over, centres)
    alpha = minimize(
        lambda alpha: -np.log(on_over @ alpha + 1e-12).mean(),
        start,
        bounds=[(0, None)] * len(centres),
        constraints={"type": "eq", "fun": lambda alpha: (on_under @ alpha).mean() - 1},
    ).x
    return BUMP(SOURCE, centres) @ alpha


def logistic(start):
    terms = POOLED ** np.arange(len(start))
    theta = minimize(lambda theta: np.logaddexp(0, (1 - 2 * IS_TARGET) * (terms @ theta)).mean(), start).x
    return np.exp(terms[:N_SOURCE] @ theta) * N_SOURCE / N_TARGET


def scikit_learn(degree):
    terms = POOLED ** np.arange(1, degree + 1)
    log_odds = LogisticRegression(C=1e6).fit(terms, IS_TARGET).decision_function(terms[:N_SOURCE])
    return np.exp(log_odds) * N_SOURCE / N_TARGET


def empirical_likelihood(start):
    """With the masses on the pooled points profiled out."""
    terms = POOLED ** np.arange(3)

    def loss(theta):
        log_g = terms @ theta
        return np.logaddexp(np.log(N_SOURCE), np.log(N_TARGET) + log_g).sum() - log_g[N_SOURCE:].sum()

    return np.exp(terms[:N_SOURCE] @ minimize(loss, start).x)


@pytest.mark.parametrize(
    ("name", "solver", "size"),
    [
        ("kmm", kmm, N_SOURCE),
        ("kullback_leibler", kliep, N_TARGET),
        ("discriminative", logistic, 2),
        ("semiparametric", logistic, 3),
        ("semiparametric", empirical_likelihood, 3),
    ],
)
def test_scipy_at_its_defaults_passes_from_any_start(name, solver, size):
    for start in starts(size):
        weights = solver(start)
        assert verdict_on(BUILDS[name], weights).passed
        assert verdict_on(BUILDS[name], weights, 2).passed


@pytest.mark.parametrize(("name", "degree"), [("discriminative", 1), ("semiparametric", 2)])
def test_scikit_learn_with_a_huge_c_passes(name, degree):
    assert verdict_on(BUILDS[name], scikit_learn(degree)).passed


def ulsif(under=SOURCE, over=TARGET, centres=TARGET):
    basis = BUMP(under, centres)
    system = basis.T @ basis / len(under) + 0.02 * np.eye(len(centres))
    return BUMP(SOURCE, centres) @ np.linalg.solve(system, BUMP(over, centres).mean(axis=0)).clip(0)


def ball(under=SOURCE, over=TARGET):
    below, above = ((abs(SOURCE - x.T) <= 0.2505).mean(axis=1) for x in (under, over))
    return np.divide(above, below, out=np.zeros(N_SOURCE), where=below >= 0.16)


def densities(under=SOURCE, over=TARGET):
    return Gaussian(0.2)(SOURCE, over).mean(axis=1) / 0.2 / (BUMP(SOURCE, under).mean(axis=1) / 0.3)


@pytest.mark.parametrize(
    ("name", "formula"), [("least_squares", ulsif), ("histogram", ball), ("separate_densities", densities)]
)
def test_a_formula_written_from_its_starter_passes(name, formula):
    assert verdict_on(BUILDS[name], formula()).passed


@each_build
def test_no_other_method_passes(build):
    assert [other for other in BUILDS.values() if verdict_on(build, other.weights).passed] == [build]


@pytest.mark.parametrize(
    ("name", "words"), [("kmm", "leave a squared MMD"), ("kullback_leibler", "mean of log ŵ is about")]
)
def test_weights_that_stop_halfway_are_told_their_objective(name, words):
    feasible = BUMP(SOURCE, TARGET).sum(axis=1)
    assert words in verdict_on(BUILDS[name], (BUILDS[name].weights + feasible / feasible.mean()) / 2).message


def test_a_broken_constraint_is_named():
    assert "above the bound" in verdict_on(BUILDS["kmm"], np.r_[N_SOURCE, np.zeros(N_SOURCE - 1)]).message
    build = BUILDS["kullback_leibler"]
    assert "one on every target point" in verdict_on(build, BUILDS["kmm"].weights).message
    assert "1.01 times" in verdict_on(build, 1.01 * build.weights).message


@pytest.mark.parametrize("bandwidth", [0.09, 0.25, 0.35, 0.3 * 2**0.5])
def test_kliep_with_another_bandwidth_does_not_pass(bandwidth):
    build = BUILDS["kullback_leibler"]
    assert not verdict_on(build, build.function(SOURCE, TARGET, bandwidth=bandwidth)).passed


@each_build
def test_swapping_the_arguments_is_named(build):
    assert (
        "swapped the source" in verdict_on(build, build.function(TARGET, SOURCE, **build.arguments)).message
    )


SWAPPED = [
    ("kullback_leibler", lambda: kliep(np.ones(N_SOURCE), TARGET, SOURCE, centres=SOURCE)),
    ("kullback_leibler", lambda: kliep(np.ones(N_TARGET), TARGET, SOURCE)),
    ("least_squares", lambda: ulsif(TARGET, SOURCE, centres=SOURCE)),
    ("least_squares", lambda: ulsif(TARGET, SOURCE)),
    ("histogram", lambda: ball(TARGET, SOURCE)),
    ("separate_densities", lambda: densities(TARGET, SOURCE)),
    ("discriminative", lambda: 1 / scikit_learn(1)),
    ("semiparametric", lambda: 1 / scikit_learn(2)),
]


@pytest.mark.parametrize(("name", "swapped"), SWAPPED)
def test_a_swapped_fit_evaluated_at_the_source_points_is_named(name, swapped):
    assert "swapped the source" in verdict_on(BUILDS[name], swapped()).message


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_route_reads_a_file_in_any_common_encoding(encoding):
    text = "Gewichte für KMM\n" + lines(BUILDS["kmm"].weights.round(4))
    answer = ask("/lab-builds/kmm", "POST", body=text.encode(encoding)).json
    assert answer["passed"]
    assert len(answer["charts"]) == 1


def test_the_route_refuses_what_is_too_long_or_not_text():
    assert "over the limit" in ask("/lab-builds/kmm", "POST", body=b"1 " * MAX_BYTES).json["message"]
    assert "workbook" in ask("/lab-builds/kmm", "POST", body=b"PK\x03\x04").json["message"]
    assert ask("/lab-builds/start", "POST").status == 404
