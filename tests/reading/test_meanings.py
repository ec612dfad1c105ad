"""Tables whose shape is plain, but whose numbers do not mean what they seem to."""

import pytest

import algoverdict as av
from algoverdict.project.studies import Study
from algoverdict.reading.choices import Choices
from algoverdict.reading.files import read_files


def read(text, **choices):
    return read_files([("results.csv", text)], Choices(**choices))


def verdict_on_rates(text, **choices):
    return str(av.Result.of(Study.of(read(text, counts=True, **choices)).as_rates()))


@pytest.mark.parametrize(("corner", "label"), [("", "Fold {}"), ("Resample", "Fold0{}")])
def test_rows_that_call_themselves_folds_are_folds(corner, label):
    rows = "".join(f"{label.format(k)},0.{k}5,0.{k}{6 + k % 2}\n" for k in range(1, 10))
    result = av.compare(read(f"{corner},RF,XGB\n{rows}"), "higher")
    assert (result.pair_method.key, result.data.folds, result.pairs[0].winner) == ("corrected-t", 9, "XGB")


def test_samples_of_one_task_are_its_runs():
    rows = (
        f"{model},T/{task},{sample},{model == 'ours' or task > 1}\n"
        for model in ("ours", "base")
        for task in range(8)
        for sample in range(10)
    )
    assert verdict_on_rates("model,task_id,sample,passed\n" + "".join(rows)).startswith(
        "On these 8 instances: ours"
    )
