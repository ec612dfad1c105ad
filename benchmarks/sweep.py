"""Every feature on a random shape, at the usual size and ten times that."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from streamlit.testing.v1 import AppTest

import algoverdict as av
from algoverdict.cli.shared import flags
from algoverdict.project.studies import Project
from benchmarks.command import COMMAND
from benchmarks.driver import ROOT
from benchmarks.measuring import RNG, duration, forget, process, seconds

SCALES = (1, 10)
_EXTRAS = ("effects", "per_instance", "robustness", "rope")


def results(scale: int, metrics: int = 1, decimals: int = 3, **sizes: int) -> pd.DataFrame:
    """A long table with about so many of each. The first of the sizes grows with the scale."""
    counts = {name: max(round(size * RNG.uniform(0.7, 1.3)), 2) for name, size in sizes.items()}
    counts[next(iter(counts))] *= scale
    keys = pd.MultiIndex.from_product([range(count) for count in counts.values()], names=list(counts))
    frame = keys.to_frame(index=False)
    for name in ("error", "time", "cost", "loss")[:metrics]:
        values = RNG.lognormal(frame["algorithm"] / 20, 0.3) * 100
        frame[name] = (values / np.sqrt(1 + frame.get("step", 0))).round(decimals)
    for column in {"problem", "algorithm"} & set(counts):
        frame[column] = column[0].upper() + frame[column].astype(str)
    return frame


def counts(scale: int) -> pd.DataFrame:
    frame = results(scale, problem=10, algorithm=4).drop(columns="error")
    return frame.assign(successes=RNG.binomial(25, 0.5, len(frame)), trials=25)


@dataclass(frozen=True)
class Feature:
    name: str
    data: Callable[[int], pd.DataFrame]
    options: Mapping[str, Any] = field(default_factory=dict)
    tab: str = "Pairs"


_TABLE = partial(results, problem=30, algorithm=8, decimals=0)
_RUNS = partial(results, problem=20, algorithm=6, run=25)
FEATURES = (
    Feature("A table with ties", _TABLE),
    Feature("Many algorithms", partial(results, algorithm=10, problem=30)),
    Feature("Step-down", partial(results, problem=9, algorithm=12), {"adjust": "step-down"}),
    Feature("Effects", _TABLE, {"effects": True}),
    Feature("The Bayesian test", partial(results, problem=30, algorithm=4), {"rope": 1}),
    Feature("Robustness", _TABLE, {"robustness": True}, "Robustness"),
    Feature("Runs, each instance tested", _RUNS, {"per_instance": True}, "Per instance"),
    Feature("Many runs on few instances", partial(results, run=30, problem=4, algorithm=6, decimals=0)),
    Feature("Scores under a cutoff", _RUNS, {"cutoff": 200}, "Scores"),
    Feature("Folds", partial(results, fold=10, algorithm=8), {"folds": 2}),
    Feature("Four metrics", partial(_RUNS, metrics=4), tab="Overview"),
    Feature(
        "Over time", partial(results, step=25, problem=8, algorithm=4, run=10), {"target": 30}, "Over time"
    ),
    Feature("Success counts", counts),
)


def _in_python(file: Path, feature: Feature, metrics: list[str]) -> Any:
    options = {name: value for name, value in feature.options.items() if name not in _EXTRAS}
    found: Any
    if not metrics:
        found = av.compare_rates(av.read(file))
    elif len(metrics) > 1:
        found = av.compare_all(file, dict.fromkeys(metrics, "lower"), **options)
    else:
        found = av.compare(av.read(file), "lower", **options)
    found.to_dict(**{name: value for name, value in feature.options.items() if name in _EXTRAS})
    return found


def _on_the_page(project: Project, page: str, tab: str) -> float:
    """The server's part of showing it."""
    app = AppTest.from_file(str(ROOT / "algoverdict" / "ui" / "main.py"), default_timeout=300).run()
    app.session_state["workspace"].open(project)
    app.session_state["compare-tab"] = tab
    forget()
    taken = seconds(app.switch_page(f"../../pages/{page}.py").run)
    if app.exception:
        raise RuntimeError(f"The page {page} failed.")
    return taken


def _timings(feature: Feature, scale: int, file: Path) -> list[float]:
    (frame := feature.data(scale)).to_csv(file, index=False)
    metrics = [name for name in ("error", "time", "cost", "loss") if name in frame]
    project = Project.of(_in_python(file, feature, metrics).study)
    forget()
    in_python = seconds(partial(_in_python, file, feature, metrics))
    sides = flags({"metric": tuple(f"{name}:lower" for name in metrics), **feature.options})
    return [
        in_python,
        process(*COMMAND, "compare" if metrics else "rates", file, *sides)[0],
        _on_the_page(project, "compare" if metrics else "rates", feature.tab),
        _on_the_page(project, "report", feature.tab),
    ]


def main(folder: Path) -> None:
    logging.disable(logging.WARNING)  # Streamlit's, on running without a server
    print("\n| Usual size / ten times that | Python | Command | Page | Report page |\n|---|--:|--:|--:|--:|")
    for feature in FEATURES:
        by_scale = [_timings(feature, scale, folder / "results.csv") for scale in SCALES]
        cells = (" / ".join(map(duration, times)) for times in zip(*by_scale, strict=True))
        print(f"| {feature.name} | {' | '.join(cells)} |", flush=True)
