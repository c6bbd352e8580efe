"""Breast cancer: the SVM's error against its cost C, and what an SVM that underfits predicts."""

from lecture_core.charts import Axis, Chart, Role
from lecture_core.datasets import TABLES
from lecture_core.lessons.real_data import biopsies
from lecture_core.lessons.real_data.biopsies import COSTS, Biopsies, Means, experiment
from lecture_core.lessons.real_data.paired import add_curves, column, verdict
from lecture_core.teaching.display import Display
from lecture_core.teaching.view import View


def present(settings: Biopsies, means: Means) -> Display:
    pools, cost = (settings.pool_percent,), settings.svm_cost
    curves, flagged = biopsies.curves(settings.scaling, pools, COSTS, settings.seed, settings.draws)
    across = Axis("cost C", (0.007, 140), log=True)
    error_chart = Chart(
        f"Error: mean of {settings.draws} draws",
        across,
        biopsies.error_axis(),
        alt="The SVM's target error against C for five weightings. They differ mainly where C is small.",
    )
    flagged_chart = Chart(
        "Share classified as malignant",
        across,
        Axis("share of the target", (-0.03, 1), format=".0%"),
        alt="The share of the target that each SVM classifies as malignant, against C, beside "
        "the true share.",
    ).hline(TABLES["breast_cancer"].frame["malignant"].mean(), Role.TRUTH, series="True share")
    flagged_chart.label(100, 0.35, "true share", Role.TRUTH, xanchor="right", yshift=24)
    charts = [
        add_curves(chart.shade(cost / 1.15, cost * 1.15, Role.TRUTH), COSTS, scores)
        for chart, scores in ((error_chart, curves), (flagged_chart, flagged))
    ]
    errors, mean = column(curves, COSTS.index(cost)), means.errors
    sentence = (
        f"At C = {cost:g}, KMM **{verdict(errors['KMM'], errors['No weights'])}**: the error is "
        f"{mean['KMM']:.1%}, against "
        f"{mean['No weights']:.1%} with no weights. At its best C, the unweighted SVM gives "
        f"**{curves['No weights'].mean(axis=0).min():.1%}**."
    )
    return Display(charts, biopsies.readouts(means), sentence, biopsies.scaling_warnings(settings))


_SHOWN = ("cost", "pool", "scaling", "long_run")
VIEW = View("cost", "Breast cancer", Biopsies, _SHOWN, experiment, present, slow=True, picks=("cost",))
