"""Bochner's theorem: a kernel is a sum of cosines with weights that are never negative."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.linalg import toeplitz

from lecture_core.charts import Axis, Chart, Role
from lecture_core.checks import Array
from lecture_core.lessons.characteristic_kernels.knobs import KernelSettings, kernel_choice
from lecture_core.teaching import scripts
from lecture_core.teaching.display import Display, Readout, number
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.settings import slider

DISTANCES = np.linspace(-3, 3, 241)
_TOP, _COSINES = 30.0, 600
_POINTS = np.arange(16, dtype=np.float64) * 0.237  # no two are exactly a reach apart, where the box jumps


@dataclass(frozen=True)
class Bochner(KernelSettings):
    kernel: str = kernel_choice("spline", box="Box (not a kernel)")
    highest: float = slider(
        r"Add cosines up to $\Omega$",
        0.5,
        _TOP,
        step=0.5,
        default=4.0,
        help="Higher frequencies are left out.",
    )


class Synthesis(NamedTuple):
    """The function and the sum of its cosines on ``DISTANCES``."""

    function: Array
    cosines: Array
    weight: float
    eigenvalue: float


def _pair(settings: Bochner) -> tuple[Callable[[Array], Array], Callable[[Array], Array]]:
    """The function of the distance, and its Fourier transform."""
    if settings.kernel == "box":
        h = settings.reach
        return lambda t: 1.0 * (np.abs(t) < h), lambda omega: h / np.pi * np.sinc(h * omega / np.pi)
    kernel = settings.build_kernel()
    return lambda t: kernel(t, 0).ravel(), kernel.spectrum


def _band(settings: Bochner) -> float:
    """Stopping at the sinc's cutoff keeps the jump in its spectrum out of the integral."""
    return min(settings.highest, settings.cutoff) if settings.kernel == "sinc" else settings.highest


def run(settings: Bochner) -> Synthesis:
    (function, spectrum), step = _pair(settings), _band(settings) / _COSINES
    omega = (np.arange(_COSINES) + 0.5) * step
    weights = 2 * step * spectrum(omega)
    return Synthesis(
        function(DISTANCES),
        np.cos(np.outer(DISTANCES, omega)) @ weights,
        float(weights.sum()),
        round(float(np.linalg.eigvalsh(toeplitz(function(_POINTS)))[0]), 12) + 0.0,
    )


def _spectrum_chart(settings: Bochner) -> Chart:
    omega = np.union1d(np.linspace(0, _TOP, 241), [settings.highest, settings.cutoff + 1e-3])
    spectrum, kept = _pair(settings)[1](omega), omega <= settings.highest
    chart = Chart(
        "The weight of each cosine",
        Axis("frequency ω", (0, _TOP)),
        Axis("spectrum λ(ω)", (-0.27 * spectrum[0], 1.08 * spectrum[0])),
        alt="The spectrum against frequency, shaded as far as the cosines that have been added.",
    )
    chart.line(omega, spectrum, Role.TRUTH, "Spectrum")
    chart.band(omega[kept], 0, spectrum[kept], Role.ESTIMATE, "Added", opacity=0.4)
    if spectrum.min() < 0:
        chart.band(omega, spectrum.clip(max=0), 0, Role.DANGER, "Negative", opacity=0.6)
    return chart


def present(settings: Bochner, synthesis: Synthesis) -> Display:
    chart = Chart(
        "A sum of cosines",
        Axis("t = x − x′", (-3, 3)),
        Axis("k(t)", (-0.3, 1.25)),
        alt="The kernel against the difference of its arguments, and the sum of its cosines so far.",
    )
    chart.line(DISTANCES, synthesis.cosines, Role.ESTIMATE, "Cosines so far", width=3.5)
    chart.line(DISTANCES, synthesis.function, Role.TRUTH, "Box" if settings.kernel == "box" else "Kernel")
    readouts = [
        Readout(
            "Weight added",
            synthesis.weight,
            "The sum at t = 0. All weights add to 1.",
            Role.ESTIMATE,
            percent=True,
        ),
        Readout(
            "Smallest eigenvalue",
            synthesis.eigenvalue,
            f"Of the matrix of k at {len(_POINTS)} evenly spaced points. For a kernel it is never negative.",
        ),
        Readout(
            "Spectrum's support",
            {"sinc": "Up to W", "box": "Not a spectrum"}.get(settings.kernel, "Every frequency"),
            "Isolated zeros do not count as gaps.",
        ),
    ]
    if settings.kernel == "box":
        sentence = (
            "The box needs **negative** weights, so it is no kernel: "
            f"one of its matrices has the eigenvalue **{number(synthesis.eigenvalue)}**."
        )
    elif _band(settings) == settings.cutoff and settings.kernel == "sinc":
        sentence = f"The sum is complete: this kernel has **no** frequency above {settings.cutoff:g}."
    else:
        share = "over 99.9%" if synthesis.weight > 0.999 else f"{synthesis.weight:.1%}"
        rest = f"stops at {settings.cutoff:g}" if settings.kernel == "sinc" else "goes on for ever"
        sentence = (
            f"Cosines up to frequency {settings.highest:g} carry **{share}** of the weight. The rest {rest}."
        )
    return Display([chart, _spectrum_chart(settings)], readouts, sentence)


def script(settings: Bochner) -> str:
    if settings.kernel == "box":
        setup = f"import numpy as np\n\nh = {settings.reach}"
        spectrum, matrix = "h / np.pi * np.sinc(h * omega / np.pi)", "1.0 * (np.abs(x[:, None] - x) < h)"
    else:
        setup = f"import numpy as np\n\nfrom lecture_core import kernels\n\n{settings.kernel_code()}"
        spectrum, matrix = "kernel.spectrum(omega)", "kernel(x)"
    return scripts.script(
        setup,
        f"""
        step = {_band(settings)} / {_COSINES}
        omega = (np.arange({_COSINES}) + 0.5) * step
        weights = 2 * step * {spectrum}  # k(t) is the sum of weights * cos(omega * t)
        print(f"Weight added: {{weights.sum():.4g}}")

        x = {_POINTS[1]} * np.arange({len(_POINTS)})
        matrix = {matrix}
        print(f"Smallest eigenvalue: {{np.linalg.eigvalsh(matrix)[0]:.4g}}")
        """,
    )


VIEW = View("bochner", "Bochner's theorem", Bochner, ("highest", "kernel"), run, present, script)
