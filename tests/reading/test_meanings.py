"""Tables whose shape is plain, but whose numbers do not mean what they seem to."""

import pytest

import algoverdict as av
from algoverdict.project.studies import Study
from algoverdict.reading.choices import Choices
from algoverdict.reading.files import read_files
from stats_core.errors import Question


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


def trials_flagged(header):
    rows = (f"safe,{trial},{int(trial < 2)}\nrisky,{trial},{int(trial < 14)}\n" for trial in range(20))
    return f"policy,trial,{header}\n" + "".join(rows)


@pytest.mark.parametrize("header", ["collision", "error", "exit_code", "not_correct"])
def test_ones_are_not_taken_for_successes_unasked(header):
    text = trials_flagged(header)
    with pytest.raises(Question, match=f"Is a 1 in the column “{header}” a success"):
        verdict_on_rates(text)
    said = verdict_on_rates(text, roles={header: "failure"})
    assert said.startswith("safe (18 of 20) succeeds more often than risky (6 of 20)")
    assert f"A 1 in “{header}” is a failure" in said
    assert verdict_on_rates(text, roles={header: "status"}).startswith("risky (14 of 20) succeeds more")


@pytest.mark.parametrize(("header", "winner"), [("failed", "safe (18"), ("passed", "risky (14")])
def test_a_header_that_says_what_a_one_is_needs_no_question(header, winner):
    assert verdict_on_rates(trials_flagged(header)).startswith(winner)


def test_a_column_of_true_labels_is_no_algorithm():
    rows = "".join(f"{item},{item % 2},{item % 2},1\n" for item in range(12))
    with pytest.raises(Question, match="“y_true” may hold the true labels"):
        verdict_on_rates(f"id,y_true,svm,majority\n{rows}")


@pytest.mark.parametrize(
    "text",
    [
        "instance,A,B\n" + "".join(f"i{row},-1,{row + 2}.5\n" for row in range(9)),
        "instance,solver,time\n" + "".join(f"i{row},A,-1\ni{row},B,{row + 2}.5\n" for row in range(9)),
    ],
)
def test_minus_one_among_times_may_be_a_failure(text):
    with pytest.raises(Question, match="Does it mark a failure"):
        read(text)
    for meaning, winner in (("failed", "B"), ("value", "A")):
        assert av.compare(read(text, minus_one=meaning), "lower").pairs[0].winner == winner
    assert read(text.replace("-1", "-2", 1)).mapping.failing_at_minus_one == ()
