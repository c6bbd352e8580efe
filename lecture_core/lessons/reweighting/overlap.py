"""Where the source stops short of the target, the weighted risk leaves that part out."""

from dataclasses import dataclass, replace

import numpy as np

from lecture_core.charts import Role
from lecture_core.lessons.reweighting import estimates
from lecture_core.scenarios import Uniform, shimodaira
from lecture_core.teaching import scripts
from lecture_core.teaching.display import Display, Readout, number
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.sample import source_size
from lecture_core.teaching.settings import Settings, random_seed, slider

LINE = (0.5, -0.25)


@dataclass(frozen=True)
class Coverage(Settings):
    missed: float = slider(
        "Share of target missed",
        0.0,
        1.0,
        step=0.02,
        default=0.3,
        help="The source's left edge moves right, and leaves this share of the target with no data.",
    )
    n_source: int = source_size()
    seed: int = random_seed()


def run(settings: Coverage) -> estimates.Estimates:
    source, target = Uniform(settings.missed - 0.5, 1.5), Uniform(-0.5, 0.5)
    scenario = replace(
        shimodaira(), source=(source,), target=(target,), x_range=(-0.7, 1.7), ratio_range=(0, 3)
    )
    return estimates.estimate_risk(scenario, LINE, settings.n_source, settings.seed)


def covered_risk(settings: Coverage, result: estimates.Estimates) -> float:
    """The part of the target risk that arises where the source has density."""
    edge = settings.missed - 0.5
    if edge >= 0.5:
        return 0.0
    covered = replace(result.scenario, target=(Uniform(edge, 0.5),))
    return (1 - settings.missed) * covered.risk(lambda x: np.polyval(LINE, x))


def present(settings: Coverage, result: estimates.Estimates) -> Display:
    covered, mean, risk = covered_risk(settings, result), number(result.weighted.mean()), number(result.risk)
    if settings.missed == 0:
        sentence = (
            f"The source covers the target: the estimates average **{mean}**, for a risk of **{risk}**."
        )
    else:
        sentence = (
            f"No ratio exists on {settings.missed:.0%} of the target, which holds "
            f"**{1 - covered / result.risk:.0%}** of the risk. The estimates average **{mean}**, for a risk "
            f"of **{risk}**. More source data cannot remove this bias."
        )
    readouts = [
        *estimates.mean_readouts(result),
        Readout(
            "Covered risk", covered, "The part of the target risk that arises within the source's reach."
        ),
        Readout(
            "Mean weight",
            float(result.scenario.ratio(result.sample.x_source).mean()),
            "In one draw. It estimates the share of the target that the source covers.",
            Role.TRUE_WEIGHTS,
        ),
    ]
    # The plain average crosses the target risk by coincidence here, which would only mislead.
    charts = [
        estimates.laws_chart(result),
        estimates.estimates_chart(result, top=0.5, tallest=1.02, unweighted=False),
    ]
    return Display(charts, readouts, sentence)


def script(settings: Coverage) -> str:
    return scripts.script(
        "import numpy as np\nfrom scipy.integrate import quad\nfrom lecture_core import scenarios",
        f"""
        edge = {settings.missed} - 0.5
        scenario = scenarios.Scenario(
            source=(scenarios.Uniform(edge, 1.5),),
            target=(scenarios.Uniform(-0.5, 0.5),),
            mean_function=lambda x: x[..., 0] ** 3 - x[..., 0],
        )
        """,
        estimates.estimates_code(LINE, settings.n_source, settings.seed),
        """
        # The target's density is 1.
        covered, _ = quad(lambda x: (h(x) - x**3 + x) ** 2 + 0.3**2, edge, 0.5)
        print(f"Covered risk: {covered:.4g}")
        print(f"Mean weight: {scenario.ratio(batch.x_source[0]).mean():.4g}")
        """,
    )


VIEW = View("overlap", "Overlap", Coverage, ("missed", "n_source"), run, present, script)
