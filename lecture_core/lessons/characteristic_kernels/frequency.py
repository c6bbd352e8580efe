"""Two laws that differ at one frequency, in space and in Fourier space."""

from typing import NamedTuple

import numpy as np

from lecture_core.charts import Axis, Chart, Role
from lecture_core.lessons.characteristic_kernels import ripple
from lecture_core.lessons.characteristic_kernels.knobs import RippleSettings
from lecture_core.teaching import scripts
from lecture_core.teaching.display import Display, Readout, number
from lecture_core.teaching.lesson import OldView as View


class Distances(NamedTuple):
    mmd_squared: float
    total_variation: float


def run(settings: RippleSettings) -> Distances:
    x = np.linspace(0, 60, 12_001)
    moved = np.trapezoid(ripple.source_density(x) * np.abs(np.sin(settings.frequency * x)), x)
    return Distances(ripple.mmd_squared(settings.build_kernel(), settings.frequency), float(moved))


def fourier_chart(settings: RippleSettings) -> Chart:
    omega, kernel = np.linspace(0, 15, 301), settings.build_kernel()
    gap, height = ripple.gap(omega, settings.frequency), kernel.spectrum(omega) / kernel.spectrum(0)
    chart = Chart(
        "In Fourier space",
        Axis("frequency ω", (0, 15)),
        Axis("size (spectrum scaled to 1)", (-0.03, 1.08)),
        alt="The gap between the characteristic functions, the kernel's spectrum, and the part that it sees.",
    )
    chart.line(omega, gap, Role.TARGET, "Gap between the laws", width=3)
    chart.line(omega, height, Role.ESTIMATE, "Kernel's spectrum", width=3)
    # Squared, this curve integrates to a multiple of MMD².
    return chart.band(omega, 0, gap * np.sqrt(height), Role.ESTIMATE, "Seen", opacity=0.35)


def exact_readout(mmd_squared: float) -> Readout:
    return Readout("Exact MMD²", mmd_squared, "Between the two laws, with no sampling error.", Role.TRUTH)


def present(settings: RippleSettings, distances: Distances) -> Display:
    x = np.linspace(-6, 6, 361)
    source = ripple.source_density(x)
    target = source * ripple.ratio(x, settings.frequency)
    space = Chart(
        "In space",
        Axis("x", (-6, 6)),
        Axis("density", (0, 0.5)),
        alt="A smooth source density, and a target density that ripples about it at the chosen frequency.",
    )
    space.band(x, 0, target, Role.TARGET).line(x, source, Role.SOURCE, "Source law", width=3)
    space.line(x, target, Role.TARGET, "Target law", width=2)
    readouts = [
        exact_readout(distances.mmd_squared),
        Readout(
            "Mass that differs",
            distances.total_variation,
            "The total variation distance: the share of the source's mass that must move to give the target.",
            percent=True,
        ),
        Readout(
            "Characteristic",
            "No" if settings.kernel == "sinc" else "Yes",
            "Does the kernel tell any two laws apart?",
        ),
    ]
    sentence = f"The laws differ in **{distances.total_variation:.0%}** of their mass"
    if settings.blind:
        sentence += (
            f", but only at frequencies above the cutoff of {settings.cutoff:g}. The MMD is **exactly 0**."
        )
    else:
        how = "barely reaches" if distances.mmd_squared < 0.002 else "reaches"
        sentence += f". The spectrum {how} the gap, and MMD² = **{number(distances.mmd_squared)}**."
    return Display([space, fourier_chart(settings)], readouts, sentence)


def script(settings: RippleSettings) -> str:
    return scripts.script(
        """
        import numpy as np

        from lecture_core import kernels
        """,
        settings.kernel_code(),
        ripple.mmd_code(settings.frequency),
        """
        x = np.linspace(-60, 60, 24_001)
        source = 3 / (4 * np.pi) * np.sinc(x / (2 * np.pi)) ** 4
        target = source * (1 + np.sin(frequency * x))
        print(f"Mass that differs: {np.trapezoid(np.abs(target - source), x) / 2:.4g}")
        """,
    )


VIEW = View("frequency", "One frequency", RippleSettings, ("frequency", "kernel"), run, present, script)
