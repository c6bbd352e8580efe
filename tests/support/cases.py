"""Pairs of tables whose truth is known, for the tests and the benchmark of ``diagnose``.

Each case takes a random generator and gives the arguments of ``diagnose``.
"""

import numpy as np
import pandas as pd
from scipy.special import expit


def table(rng, n=300, centre=0.0, spread=1.0):
    x, z = rng.normal(centre, spread, n), rng.normal(size=n)
    return pd.DataFrame({"x": x, "z": z, "y": x**2 + z + rng.normal(0, 0.5, n)})


def pair(source, target, **more):
    return {"source": source, "target": target, "outcome": "y", **more}


def both(make, **more):
    return lambda rng: pair(make(rng), make(rng), **more)


def copied(rng, centre=0.0):
    return table(rng, 100, centre).iloc[np.arange(100).repeat(rng.integers(1, 7, 100))]


def panel(rng, centre=0.0, name="person_id"):
    people = table(rng, 60, centre).iloc[np.arange(60).repeat(rng.integers(2, 13, 60))]
    return (people + rng.normal(0, 0.2, people.shape)).assign(**{name: people.index + rng.integers(10**9)})


def coarse(rng, centre=0.0):
    rows = table(rng, 300, centre)
    return rows.assign(x=rows.x.round().clip(-2, 2), z=1 * (rows.z > 1))


def gappy(rng, share=0.3):
    rows = table(rng)
    return rows.assign(z=rows.z.mask(rng.random(len(rows)) < share))


def with_jobs(rng):
    shares = 1 / np.arange(1, 301)
    return table(rng).assign(job=rng.choice([f"job {k}" for k in range(300)], 300, p=shares / shares.sum()))


def single_precision(rng):
    source, target = (table(rng, 600).assign(dose=rng.choice([0.1, 0.2, 0.7], 600)) for _ in range(2))
    return pair(source, target.assign(dose=target.dose.astype("float32").astype(float)))


def surveyed(rng, centre=0.0):
    """The target's survey favours large x, and its weights undo that."""
    population = table(rng, 900, centre)
    chances = 0.1 + 0.8 * expit(2 * population.x)
    target = population.assign(design=1 / chances)[rng.random(900) < chances]
    return pair(table(rng), target, target_weights="design")


def shifted(centre, spread=1.0, n=300):
    return lambda rng: pair(table(rng, n), table(rng, n, centre, spread))


def wide(rng, shifts):
    x = rng.normal(shifts, 1, (300, len(shifts)))
    return pd.DataFrame(x).add_prefix("x").assign(y=x[:, 0] ** 2 + rng.normal(0, 0.5, 300))


def turned(rng, correlation):
    rows = table(rng)
    return rows.assign(z=correlation * rows.x + np.sqrt(1 - correlation**2) * rows.z)


def with_towns(rng, shares, centre=0.0):
    return table(rng, centre=centre).assign(town=rng.choice(["Ayr", "Ely", "Rye"], 300, p=shares))


def hole(rng):
    source = table(rng, 900)
    return pair(source[source.x.abs() > 0.8], table(rng, spread=0.4))


def ring(rng):
    turn = rng.uniform(0, 2 * np.pi, 300)
    source = table(rng, spread=0.2).pipe(
        lambda t: t.assign(x=t.x + 3 * np.cos(turn), z=0.2 * t.z + 3 * np.sin(turn))
    )
    return pair(
        source.assign(y=source.x**2 + source.z), table(rng, spread=0.5).pipe(lambda t: t.assign(z=t.z / 2))
    )


def non_response(rng):
    """After Kang and Schafer (2007). The outcome is linear, and its mean over the target is 210."""
    z = pd.DataFrame(rng.normal(size=(1000, 4))).add_prefix("z")
    y = 210 + z @ [27.4, 13.7, 13.7, 13.7] + rng.normal(size=1000)
    return pair(z.assign(y=y)[rng.random(1000) < expit(z @ [-1, 0.5, -0.25, -0.1])], z)


NO_SHIFT = {
    "independent rows": both(table),
    "1 to 6 copies of each row": both(copied),
    "panel, `person_id` not named": both(panel),
    "panel, `groups` named": both(lambda rng: panel(rng, name="who"), groups="who"),
    "ties": both(coarse),
    "30% gaps": both(gappy),
    "300 categories": both(with_jobs),
    "float32 target": single_precision,
    "survey weights": surveyed,
}
NO_OVERLAP = {
    "x moved by 8 sd": shifted(8),
    "x moved by 3.5 sd": shifted(3.5),
    "ten columns moved by 1.5 sd": lambda rng: pair(wide(rng, [0] * 10), wide(rng, [1.5] * 10)),
    "a hole in the source": hole,
    "the target inside a ring": ring,
    "60% in a new category": lambda rng: pair(
        with_towns(rng, [0.5, 0.5, 0]), with_towns(rng, [0.2, 0.2, 0.6], 0.7)
    ),
    "20 rows a side, moved by 1.3 sd": shifted(1.3, n=20),
}
SHIFT = {
    "x moved by 0.3 sd": shifted(0.3),
    "x moved by 0.7 sd, and narrower": shifted(0.7, 0.5),
    "x wider by 40%": shifted(0, 1.4),
    "one of ten columns moved by 0.4 sd": lambda rng: pair(wide(rng, [0] * 10), wide(rng, [0.4] + [0] * 9)),
    "a correlation of 0.4": lambda rng: pair(turned(rng, 0), turned(rng, 0.4)),
    "a category from 30% to 45%": lambda rng: pair(
        with_towns(rng, [0.3, 0.4, 0.3]), with_towns(rng, [0.45, 0.3, 0.25])
    ),
    "ties, moved by 0.4 sd": lambda rng: pair(coarse(rng), coarse(rng, 0.4)),
    "gaps from 10% to 25%": lambda rng: pair(gappy(rng, 0.1), gappy(rng, 0.25)),
    "panel, moved by 1 sd": lambda rng: pair(panel(rng), panel(rng, 1)),
    "survey weights, moved by 0.5 sd": lambda rng: surveyed(rng, 0.5),
}
#: With the outcome's true mean over the target.
MEANS = {
    "non-response (Kang and Schafer)": (non_response, 210),
    "x moved by 0.7 sd, and narrower": (shifted(0.7, 0.5), 0.7**2 + 0.5**2),
    "x moved by 0.7 sd": (shifted(0.7), 0.7**2 + 1),
    "panel, moved by 0.5 sd": (lambda rng: pair(panel(rng), panel(rng, 0.5)), 0.5**2 + 1),
}
