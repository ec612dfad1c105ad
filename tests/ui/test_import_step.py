"""The import step, run without a browser."""

import pytest

from stats_core.view import View
from tests.ui.test_pages import ERROR_AND_TIME, App

PLAIN = "Instance,GA,PSO,DE\n" + "".join(f"f{row},1.{row},2.{row},3.{row}\n" for row in range(9))
WITH_MEAN = PLAIN + "Mean,1.4,2.4,3.4\n"
UNNAMED = "x,kiwi,lime,plum\noak,0.81,0.75,0.77\nelm,0.72,0.85,0.79\n"


def algorithms(app):
    return list(app.workspace.compare.current.included.values())


def choose(app, words):
    """Presses the button beside the answer that has these words."""
    offers = [each.proto.body for each in app.test.get("html") if "av-option" in each.proto.body]
    buttons = [button for button in app.test.button if button.label == "Choose"]
    next(button for button, offer in zip(buttons, offers, strict=True) if words in offer).click()
    return app.run()


@pytest.mark.parametrize(("side", "winner"), [("Lower", "GA"), ("Higher", "DE")])
def test_a_plain_table_takes_one_click(side, winner):
    app = App().upload(PLAIN)
    assert "Is lower or higher better?" in app.text and "9 instances" in app.text and "2.4" in app.text
    assert app.workspace.compare.untouched and "ranks first" not in app.text
    assert f"{winner} ranks first" in app.press(side).text


def test_cancelling_brings_back_the_table_with_its_edits():
    app = App().edit({0: {"c1": "7"}}).upload(PLAIN).go("plan").go("compare").press("Cancel")
    assert app.workspace.compare.current.sheet.typed(View()) == {(0, 0): "7"}
    assert "Metaheuristic 4 ranks first" in app.text


def test_a_column_is_set_aside_and_taken_back():
    app = App().upload(PLAIN).run(**{"import-role-1": "ignore"})
    assert "Columns: GA" in app.text
    assert "PSO beats DE." in app.press("Lower").text
    app.press("Change the reading").run(**{"import-take-back": "GA"})
    assert "Columns: GA" not in app.text
    assert "GA ranks first" in app.press("Lower").text


def test_a_summary_row_is_taken_back():
    app = App().upload(WITH_MEAN)
    assert "9 instances" in app.text and "Summary rows" in app.text
    assert "10 instances" in app.press("Keep the summaries").text
    assert "9 instances" in app.press("Forget my corrections").text


def test_in_doubt_there_is_no_way_to_a_verdict_but_to_answer():
    app = App().upload(UNNAMED)
    assert not {"Lower", "Higher"} & {button.label for button in app.test.button}
    assert algorithms(choose(app, "rows are algorithms").press("Lower")) == ["oak", "elm"]
    choose(app.press("Change the reading"), "rows are instances")
    assert algorithms(app.press("Lower")) == ["kiwi", "lime", "plum"]


def test_a_doubtful_decimal_mark_is_asked():
    app = App().upload("Instance;GA;PSO\nf1;1.200;905\nf2;800;700\nf3;600;500\n")
    choose(app, "comma").press("Lower")
    assert app.workspace.compare.current.sample().table[0, 0] == 1200


def test_a_wrong_separator_is_a_problem_that_can_be_corrected():
    app = App().upload(PLAIN).run(**{"import-delimiter": "Semicolon"})
    assert "one column" in app.text and "--" not in app.text
    assert "GA ranks first" in app.run(**{"import-delimiter": "Comma"}).press("Lower").text


def test_the_direction_goes_to_the_metric_that_was_picked():
    app = App().upload(ERROR_AND_TIME).run(**{"reading-metric": "time"})
    assert "DE beats GA." in app.press("Lower").text
    assert "Is lower or higher better?" in app.run(**{"reading-metric": "error"}).text


def test_edits_outlast_the_same_reading_and_undo_has_them_after_another():
    app = App().upload(PLAIN).press("Lower").edit({0: {"c1": "7"}})

    def typed():
        return app.workspace.compare.current.sheet.typed(View())

    assert "DE ranks first" in app.press("Change the reading").press("Higher").text
    assert typed() == {(0, 0): "7"}
    assert "without your edits" in app.press("Change the reading").run(**{"import-role-3": "ignore"}).text
    app.press("Lower")
    assert not typed()
    app.press("Undo")
    assert typed() == {(0, 0): "7"}


def test_any_of_many_columns_can_be_reached():
    names = [f"Algorithm {column}" for column in range(50)]
    rows = [",".join([f"f{row}", *(f"{column + row}.5" for column in range(50))]) for row in range(60)]
    app = App().upload("\n".join([",".join(["Instance", *names]), *rows]))
    app.run(**{"import-part": range(40, 51)}).run(**{"import-role-50": "ignore"})
    assert algorithms(app.press("Lower")) == names[:-1]


def test_counts_are_confirmed_on_the_rates_page():
    app = App("rates").upload("Algorithm,Successes,Trials\nGA,19,20\nPSO,4,20\n")
    assert app.workspace.rates.untouched
    assert "GA (19 of 20) succeeds more often than PSO (4 of 20)." in app.press("Use these results").text
    assert "Successes" in app.press("Change the reading").text


def test_rates_wait_for_their_trials():
    app = App("rates").upload("Algorithm,Success rate\nGA,0.95\nPSO,0.2\n")
    assert "Use these results" not in [button.label for button in app.test.button]
    assert "GA (19 of 20)" in app.run(**{"import-trials": 20}).press("Use these results").text


def test_paired_trials_are_switched_on_in_the_step():
    app = App("rates").upload(
        "Instance,GA,PSO\n" + "".join(f"f{row},1,{int(row < 2)}\n" for row in range(12))
    )
    app.run(**{"import-paired": True}).press("Use these results")
    assert app.workspace.rates.current.paired and "GA (12 of 12) succeeds more often" in app.text


def test_a_setting_that_all_share_is_not_the_first_choice_of_metric():
    rows = "".join(
        f"GA,p{row},{row + 1},1.{row},3.{row}\nDE,p{row},{row + 1},2.{row},1.{row}\n" for row in range(8)
    )
    app = App().upload("algorithm,problem,min_length,MASE,WQL\n" + rows)
    assert "by MASE" in app.text and "GA beats DE" in app.press("Lower").text


def test_rates_without_trials_open_the_field_for_them_and_show_how_they_were_counted():
    app = App("rates").upload("Policy \\ Task,Cable,Ring,Door\nACT,40,50,70\nRNN,80,90,10\n")
    assert "number of trials" in app.text and app.test.expander[-1].proto.expanded
    app.test.number_input(key="import-trials").set_value(30)
    assert "the first is 12 of 30" in app.run().text
    app.test.selectbox(key="import-unit").set_value("Counts: 8")
    assert "40 successes in 30 trials (row 2 (ACT), column “Cable”)" in app.run().text
