"""Try many more control positions than the tests have time for: ``python -m benchmarks.sweep [PAGE ...]``.

Each view runs at every single extreme and at random positions. Failures and the slowest run are printed.
"""

import argparse
import sys
import time
import warnings

from threadpoolctl import threadpool_limits

from lecture_core.teaching.view import AnyView
from tests.support.displays import check_display, check_script
from tests.support.lessons import all_lessons, random_positions, single_extremes


def sweep(view: AnyView, count: int, seed: int, scripts: bool) -> tuple[int, str]:
    """The number of failures, and a summary."""
    failures, times = 0, []
    for values in ({}, *single_extremes(view), *random_positions(view, count, seed)):
        settings, started = view.settings(**values), time.process_time()
        try:
            display = view.display(settings)
            times.append((time.process_time() - started, values))
            check_display(display)
            if scripts:
                check_script(view.script(settings, display), display)
        except Exception as error:
            failures += 1
            print(f"  FAILED {view.id} {values}: {error!r:.300}")
    worst, where = max(times, key=lambda run: run[0])
    return (
        failures,
        f"{len(times)} runs; CPU seconds: default {times[0][0]:.2f}, worst {worst:.2f} at {where}",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="*")
    parser.add_argument("--view", help="only the views of this name")
    parser.add_argument("--count", type=int, default=20, help="random positions for each view")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--scripts", action="store_true", help="also run each position's script")
    options = parser.parse_args()
    warnings.simplefilter("error", RuntimeWarning)
    total = 0
    for lesson in all_lessons():
        for view in lesson.views if lesson.name in (options.pages or [lesson.name]) else ():
            if options.view in (None, view.id):
                with threadpool_limits(1):
                    failures, summary = sweep(view, options.count, options.seed, options.scripts)
                print(f"{lesson.name}/{view.id}: {failures} failed of {summary}", flush=True)
                total += failures
    sys.exit(total > 0)


if __name__ == "__main__":
    main()
