"""The Stop early page, and its part of the Report page, run without a browser."""

import pytest

from algoverdict.project import saved
from algoverdict.project.experiment import Experiment
from algoverdict.project.studies import Project
from tests.ui.test_pages import App


def click(app, key):
    app.test.button(key=key).click()
    return app.run()


def set_up(side="two-sided", budget="20", alpha="0.05", names=("Ant", "Bee")):
    typed = {"stop-name-First": names[0], "stop-name-Second": names[1], "stop-budget": budget}
    app = App("stop_early").run(**typed, **{"stop-alpha": alpha})
    return click(app, f"stop-side-{side}")


def started(side="two-sided"):
    return set_up(side).press("Start")


def record(app, first, second):
    for pair in zip(first, second, strict=True):
        for algorithm, outcome in enumerate(pair):
            click(app, f"stop-{'success' if outcome == '1' else 'failure'}-{algorithm}")
    return app


def test_the_promised_straight_wins_end_it_and_the_crossing_stands():
    app = started()
    needed = app.workspace.logbook.current.rule.straight_wins(0, 0, 0, "second")
    assert f"{needed} straight wins for Bee" in app.text
    assert "Go on." in record(app, "0" * (needed - 1), "1" * (needed - 1)).text
    assert "1 straight win for Bee" in app.text
    assert "Stop: Bee is better." in record(app, "0", "1").text
    assert "tends to be larger" in app.text
    assert "Stop: Bee is better." in record(app, "111", "000").text
    assert "whatever the 3 later pairs showed" in app.text


def test_undo_takes_back_one_trial_and_at_last_the_start():
    app = record(started("less"), "1", "0").press("Undo")
    assert app.workspace.logbook.current.outcomes == ((1,), ())
    assert "Ant is 1 trial ahead of Bee" in app.text
    assert "May I stop testing now?" in app.press("Undo").press("Undo").text
    assert app.press("Start").workspace.logbook.current == Experiment(("Ant", "Bee"), 20, 0.05, "less")


def test_the_side_buttons_name_the_algorithm_that_can_win():
    app = set_up("greater")
    assert app.test.button(key="stop-side-greater").label == "Ant is better"
    record(app.press("Start"), "0" * 8, "1" * 8)
    assert "Stop: this budget is unlikely to show that Ant is better." in app.text
    assert "does not mean that the two are equal" in app.text


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"budget": "501"}, "from 1 to 500"),
        ({"budget": "2"}, "could never show a difference"),
        ({"budget": "20.5"}, "whole number"),
        ({"budget": "inf"}, "whole number"),
        ({"budget": ""}, "The budget"),
        ({"alpha": "5"}, "between 0 and 1"),
        ({"names": ("Ant", "Ant")}, "two algorithms are called"),
        ({"names": ("Ant", " ")}, "has no name"),
    ],
)
def test_a_bad_set_up_does_not_start(typed, message):
    app = set_up(**typed).press("Start")
    assert message in app.text
    assert app.workspace.logbook.untouched


def test_other_settings_take_a_new_start_which_can_be_cancelled_or_undone():
    app = record(started(), "11", "01")
    before = app.workspace.logbook.current
    assert "stop-budget" not in [field.key for field in app.test.text_input]
    assert "needs new trials" in app.press("New start").run(**{"stop-budget": "30"}).text
    assert app.press("Cancel").workspace.logbook.current == before
    app.press("New start").run(**{"stop-budget": "40"}).press("Start")
    assert app.workspace.logbook.current == Experiment(("Ant", "Bee"), 40)
    assert app.press("Undo").workspace.logbook.current == before


def test_a_rename_keeps_the_trials():
    app = record(started(), "1", "0").run(**{"stop-rename-Second": "Wasp"})
    assert app.workspace.logbook.current == Experiment(("Ant", "Wasp"), 20, outcomes=((1,), (0,)))


def test_uploaded_outcomes_keep_the_side_with_its_name():
    app = started("greater").upload("Bee,Ant\n" + "0,1\n" * 8)
    assert "Ant: 8 of 8 trials succeeded" in app.text
    assert not app.workspace.logbook.current.started
    assert "Stop: Ant is better." in app.press("Use these outcomes").text
    assert saved.loads(saved.dumps(app.workspace.project)).experiment.outcomes == ((1,) * 8, (0,) * 8)


def test_a_table_without_a_header_keeps_the_names():
    app = started().upload("1,0\n0,0\n1,\n").press("Use these outcomes")
    assert app.workspace.logbook.current == Experiment(("Ant", "Bee"), 20, outcomes=((1, 0, 1), (0, 0)))


@pytest.mark.parametrize(
    ("table", "message"),
    [("Ant,Bee\n1,0\n0,2\n1,1\n", "Trial 2 of “Bee”"), ("A,B,C\n1,0,1\n0,1,1\n1,1,0\n", "two")],
)
def test_a_bad_upload_replaces_nothing(table, message):
    app = record(started(), "1", "0").upload(table)
    assert message in app.workspace.message
    assert app.workspace.logbook.current.outcomes == ((1,), (0,))


def test_a_link_opens_the_trials_and_undo_cannot_lose_them():
    experiment = Experiment(("Ant", "Bee"), 20, outcomes=((0,) * 9, (1,) * 9))
    app = App("stop_early", share=saved.to_link(Project.of(experiment)))
    assert "Stop: Bee is better." in app.text
    assert next(button for button in app.test.button if button.label == "Undo").disabled
    assert "shows that Bee has the higher rate" in app.go("report").text
    address = app.run(**{"share-menu": True}).test.code[0].value
    page, link = address.split("?share=")
    assert page.endswith("/stop_early")
    assert saved.from_link(link) == Project.of(experiment)


def test_the_report_waits_for_a_pair_of_trials():
    assert "nothing to report" in App("report").run(**{"report-of": "Stop early"}).text


def test_the_side_can_be_given_to_the_other_column_if_the_names_are_new():
    app = started("greater").upload("base,ours\n" + "0,1\n" * 9)
    assert "to show that base is better" in app.text
    assert "to show that ours is better" in app.press("I set out to show the opposite").text
    assert "Stop: ours is better." in app.press("Use these outcomes").text
