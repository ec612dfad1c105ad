"""The slowest cases of success rates and planning, each in a process of its own."""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

from benchmarks.measuring import RNG, duration, process
from stats_core.types import Ints

_COMMAND = (sys.executable, "-m", "algoverdict")
# What the Plan page works out when it opens.
_PLAN_PAGE = """
from stats_core.options import Options
from stats_core.rates.planning import plan_trials
from stats_core.rates.stopping import plan_budget
plan_trials(0.8, 0.5, 0.8, Options())
plan_budget(0.8, 0.5)
"""


def _counts_file(path: Path, trials: Ints) -> Path:
    successes = RNG.binomial(trials, RNG.uniform(0.4, 0.6, trials.shape))
    cells = pd.DataFrame(successes).astype(str) + "/" + pd.DataFrame(trials).astype(str)
    cells.add_prefix("A").add_prefix("p", axis=0).to_csv(path, index_label="instance")
    return path


def _children_cpu() -> float:
    times = psutil.Process().cpu_times()
    return float(times.children_user + times.children_system)


def _measure(work: str, *command: object) -> None:
    before = _children_cpu()
    elapsed, megabytes = process(*command)
    # Only Linux reports the CPU time of children.
    print(f"| {work} | {duration(_children_cpu() - before or elapsed)} | {megabytes:.0f} MB |", flush=True)


def main() -> None:
    print("\n| Success rates, with start-up | CPU time | Memory |\n|---|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for work, trials in (
            ("20 × 10, about 1,000 unequal trials", RNG.integers(970, 1001, (20, 10))),
            ("500 × 10, 30 trials", np.full((500, 10), 30)),
            ("500 × 10, 20 to 40 trials", RNG.integers(20, 41, (500, 10))),
        ):
            _measure(f"`rates`, {work}", *_COMMAND, "rates", _counts_file(Path(folder, "counts.csv"), trials))
    _measure("`plan 0.55 0.48`", *_COMMAND, "plan", 0.55, 0.48)
    _measure("`plan 0.55 0.48 --test fisher`", *_COMMAND, "plan", 0.55, 0.48, "--test", "fisher")
    _measure("The Plan page's first answers: trials and budget", sys.executable, "-c", _PLAN_PAGE)


if __name__ == "__main__":
    main()
