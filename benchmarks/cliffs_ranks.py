"""Comparisons by ranks at the shapes where time or memory is likeliest to run away."""

import statistics
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import pandas as pd
import scikit_posthocs
from scipy import stats

import algoverdict as av
from benchmarks.measuring import RNG, accuracies, duration, forget, process

_COMPARE = (sys.executable, "-m", "algoverdict", "compare", "--better", "higher")
_MISSING_SHARE = 0.05
_REPEATS = 5


def _with_gaps(table: pd.DataFrame) -> pd.DataFrame:
    return table.mask(RNG.random(table.shape) < _MISSING_SHARE)


def _commands(folder: Path) -> None:
    wide, tall = accuracies(30, 200, 4), accuracies(100_000, 10, 6)
    cases = (
        ("`--rope`, 20 × 100", accuracies(20, 100, 4), "--rope 0.01"),
        ("`--effects`, 30 × 200", wide, "--effects"),
        ("`--effects --json`, 30 × 200", wide, "--effects --json"),
        ("`--effects`, 100,000 × 10", tall, "--effects"),
        ("`--effects --json`, 100,000 × 10", tall, "--effects --json"),
        ("200 × 200, rounded to three decimals", accuracies(200, 200, 3), ""),
        ("Skillings-Mack, 10,000 × 200 with gaps", _with_gaps(accuracies(10_000, 200, 6)), "--missing keep"),
    )
    for work, table, options in cases:
        table.to_csv(file := folder / "table.csv")
        taken, megabytes = process(*_COMPARE, file, *options.split())
        print(f"| {work} | {duration(taken)} | {megabytes:.0f} MB |", flush=True)


def _ours(table: pd.DataFrame) -> None:
    av.compare(table, better="higher").to_dict()


def _theirs(table: pd.DataFrame) -> None:
    stats.friedmanchisquare(*table.to_numpy().T)
    scikit_posthocs.posthoc_wilcoxon(table.to_numpy().T.tolist(), p_adjust="holm")


def _seconds(work: Callable[[pd.DataFrame], None], table: pd.DataFrame) -> float:
    forget()
    start = time.perf_counter()
    work(table)
    return time.perf_counter() - start


def _beside_peer() -> None:
    warnings.simplefilter("ignore")  # the peer's
    tables = [accuracies(128, 40, 3) for _ in range(_REPEATS)]
    for name, work in (("AlgoVerdict, exact", _ours), ("scikit-posthocs, approximate", _theirs)):
        taken = statistics.median(_seconds(work, table) for table in tables)
        print(f"| 128 × 40 with ties: {name} | {duration(taken)} | |", flush=True)


def main() -> None:
    print("\n| Ranks at awkward shapes | Time | Memory |\n|---|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        _commands(Path(folder))
    _beside_peer()


if __name__ == "__main__":
    main()
