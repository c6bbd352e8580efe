"""How often ``diagnose`` is right, on tables whose truth is known: ``python -m benchmarks.verdicts``."""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from lecture_core.diagnosis import diagnose
from tests.support import cases

GROUPS = {"No shift": cases.NO_SHIFT, "No overlap": cases.NO_OVERLAP, "A shift": cases.SHIFT}


def verdict(group: str, name: str, seed: int) -> tuple[bool, bool]:
    report = diagnose(**GROUPS[group][name](np.random.default_rng(seed)))
    return report.shift_found, report.reweight


def interval(name: str, seed: int) -> tuple[bool, float]:
    case, truth = cases.MEANS[name]
    mean = diagnose(**case(np.random.default_rng(seed))).mean
    low, high = mean.interval if mean else (np.nan, np.nan)
    return low <= truth <= high, (high - low) / 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=100)
    seeds = range(parser.parse_args().seeds)
    with ProcessPoolExecutor(initializer=threadpool_limits, initargs=(1,)) as pool:
        print(f"| Truth | Case | Shift found, of {len(seeds)} | “Reweight” |\n|---|---|---|---|")
        for group, made in GROUPS.items():
            for name in made:
                found, reweight = np.sum(list(pool.map(partial(verdict, group, name), seeds)), axis=0)
                print(f"| {group} | {name} | {found} | {reweight} |", flush=True)
        print(
            f"\n| Case | Intervals that hold the mean, of {len(seeds)} | Median half-width |\n|---|---|---|"
        )
        for name in cases.MEANS:
            holds, widths = zip(*pool.map(partial(interval, name), seeds), strict=True)
            print(f"| {name} | {sum(holds)} | {np.nanmedian(widths):.2g} |", flush=True)


if __name__ == "__main__":
    main()
